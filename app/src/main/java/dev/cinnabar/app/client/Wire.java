package dev.cinnabar.app.client;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.Socket;

/** Blocking streams to a server. One thread may read while another writes, and any may close them. */
interface Wire extends Closeable {
    InputStream input() throws IOException;

    OutputStream output() throws IOException;

    /** A read that waits longer throws {@link java.net.SocketTimeoutException}; zero for no limit. */
    void setTimeout(int millis) throws IOException;

    /** What the host's name was resolved to. */
    String ip();

    /** With or without TLS. */
    record Tcp(Socket socket) implements Wire {
        @Override
        public InputStream input() throws IOException {
            return socket.getInputStream();
        }

        @Override
        public OutputStream output() throws IOException {
            return socket.getOutputStream();
        }

        @Override
        public void setTimeout(int millis) throws IOException {
            socket.setSoTimeout(millis);
        }

        @Override
        public String ip() {
            return socket.getInetAddress().getHostAddress();
        }

        @Override
        public void close() throws IOException {
            socket.close();
        }
    }
}
