package dev.cinnabar.app.proxy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;

/** A client of no particular protocol. Its text has one character for each byte. */
public final class TextClient implements AutoCloseable {
    private final SocketChannel channel;
    private final InputStream input;

    private TextClient(SocketAddress address) throws IOException {
        channel = SocketChannel.open(address);
        input = new BufferedInputStream(Channels.newInputStream(channel));
    }

    public static TextClient to(Path socket) throws IOException {
        return new TextClient(UnixDomainSocketAddress.of(socket));
    }

    public static TextClient to(int port) throws IOException {
        return new TextClient(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
    }

    public TextClient send(String text) throws IOException {
        Channels.newOutputStream(channel).write(text.getBytes(ISO_8859_1));
        return this;
    }

    public String read(int bytes) throws IOException {
        return new String(input.readNBytes(bytes), ISO_8859_1);
    }

    /** Includes the ending, unless the connection closes first. */
    public String readThrough(String ending) throws IOException {
        StringBuilder text = new StringBuilder();
        for (int next; text.indexOf(ending, text.length() - ending.length()) < 0 && (next = input.read()) >= 0; ) {
            text.append((char) next);
        }
        return text.toString();
    }

    public String readAll() throws IOException {
        return read(Integer.MAX_VALUE);
    }

    /** Sends one line and reads one. */
    public String ask(String line) throws IOException {
        return send(line + "\r\n").readThrough("\r\n").strip();
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }
}
