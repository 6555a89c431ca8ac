package dev.cinnabar.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import javax.net.SocketFactory;

/**
 * A blocking client for a server on loopback. An argument is a byte array, or anything else as its text with one byte
 * for each character. Error replies are returned, not thrown.
 */
public final class RespClient implements AutoCloseable {
    private static final int TIMEOUT_MILLIS = 30_000;

    private final Socket socket;
    private final InputStream in;
    private final OutputStream out;

    public RespClient(int port) {
        this(port, SocketFactory.getDefault());
    }

    public RespClient(int port, SocketFactory sockets) {
        try {
            socket = sockets.createSocket(InetAddress.getLoopbackAddress(), port);
            socket.setTcpNoDelay(true);
            socket.setSoTimeout(TIMEOUT_MILLIS);
            in = new BufferedInputStream(socket.getInputStream());
            out = new BufferedOutputStream(socket.getOutputStream(), 1 << 16);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public Socket socket() {
        return socket;
    }

    public Reply call(Object... command) {
        queue(command);
        return read();
    }

    /** Calls a command whose arguments are separated by single spaces, and gives the reply's compact text. */
    public String ask(String line) {
        return call((Object[]) line.split(" ", -1)).toString();
    }

    /** Checks a dialogue of lines like {@code GET k -> nil}, each as {@link #ask} takes and gives them. */
    public void expect(String dialogue) {
        dialogue.lines().forEach(line -> {
            String[] sides = line.split(" -> ?", 2);
            assertThat(ask(sides[0])).as(sides[0]).isEqualTo(sides[1]);
        });
    }

    /** Sends at once, without waiting for the reply. */
    public void send(Object... command) {
        queue(command);
        flush();
    }

    /** Adds to a pipeline, which goes out no later than the next send, read or flush. */
    public void queue(Object... command) {
        write(bytes("*" + command.length + "\r\n"));
        for (Object argument : command) {
            byte[] bytes = bytes(argument);
            write(bytes("$" + bytes.length + "\r\n"));
            write(bytes);
            write(bytes("\r\n"));
        }
    }

    /** Sends bytes or text with no framing. */
    public void sendRaw(Object data) {
        write(bytes(data));
        flush();
    }

    public void flush() {
        unchecked(() -> {
            out.flush();
            return null;
        });
    }

    public Reply read() {
        flush();
        return unchecked(this::parse);
    }

    /** Waits for the next byte, and tells whether the server closed the connection instead. */
    public boolean isClosedByServer() {
        return unchecked(() -> {
            in.mark(1);
            boolean closed = in.read() < 0;
            in.reset();
            return closed;
        });
    }

    @Override
    public void close() {
        unchecked(() -> {
            socket.close();
            return null;
        });
    }

    private Reply parse() throws IOException {
        String line = readLine();
        char type = line.charAt(0);
        String rest = line.substring(1);
        if ("+-:,#_(".indexOf(type) >= 0) {
            return new Reply(type, rest, null);
        }
        int count = Integer.parseInt(rest);
        if (count < 0) {
            return new Reply(type, null, null);
        }
        if ("$=!".indexOf(type) >= 0) {
            String text = new String(in.readNBytes(count), ISO_8859_1);
            if (!readLine().isEmpty()) {
                throw new IOException("A string runs past its announced length of " + count);
            }
            return new Reply(type, text, null);
        }
        List<Reply> items = new ArrayList<>();
        for (int i = type == '%' || type == '|' ? 2 * count : count; i > 0; i--) {
            items.add(parse());
        }
        return new Reply(type, null, Collections.unmodifiableList(items));
    }

    private String readLine() throws IOException {
        StringBuilder line = new StringBuilder();
        for (int next = in.read(); next != '\r'; next = in.read()) {
            if (next < 0) {
                throw new EOFException("The server closed the connection");
            }
            line.append((char) next);
        }
        if (in.read() != '\n') {
            throw new IOException("No line feed after " + line);
        }
        return line.toString();
    }

    private void write(byte[] bytes) {
        unchecked(() -> {
            out.write(bytes);
            return null;
        });
    }

    private static byte[] bytes(Object argument) {
        return argument instanceof byte[] bytes ? bytes : argument.toString().getBytes(ISO_8859_1);
    }

    private static <T> T unchecked(Io<T> action) {
        try {
            return action.run();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private interface Io<T> {
        T run() throws IOException;
    }
}
