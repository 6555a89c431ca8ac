package dev.cinnabar.app.proxy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.net.Requests;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketException;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A blocking RESP2 and RESP3 client that shows replies as text: a bulk string bare, an aggregate as its marker and items in
 * brackets, a null as {@code nil}, and anything else as its line.
 */
public final class Talk implements AutoCloseable {
    private final Socket socket;
    private final InputStream input;

    public Talk(int port) {
        this(open(port));
    }

    public Talk(Socket socket) {
        this.socket = socket;
        try {
            socket.setSoTimeout(30_000);
            socket.setTcpNoDelay(true);
            input = new BufferedInputStream(socket.getInputStream());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public Socket socket() {
        return socket;
    }

    /** The words are separated by spaces. */
    public String call(String command) {
        return send(command).read();
    }

    public String callWords(String... words) {
        return sendRaw(Requests.of(words)).read();
    }

    /** Sends them in one piece, and returns their replies. */
    public List<String> pipeline(String... commands) {
        return send(commands).read(commands.length);
    }

    public Talk send(String... commands) {
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        Stream.of(commands).forEach(command -> all.writeBytes(Requests.of(command.split(" ", -1))));
        return sendRaw(all.toByteArray());
    }

    public Talk sendRaw(byte[] bytes) {
        try {
            socket.getOutputStream().write(bytes);
            return this;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public List<String> read(int count) {
        return IntStream.range(0, count).mapToObj(_ -> read()).toList();
    }

    public String read() {
        try {
            String line = line();
            char marker = line.charAt(0);
            if (line.equals("_") || line.equals("$-1") || line.equals("*-1")) {
                return "nil";
            }
            if (marker == '$' || marker == '=') {
                String text = new String(input.readNBytes(Integer.parseInt(line.substring(1))), ISO_8859_1);
                assertThat(line()).isEmpty();
                return text;
            }
            if ("*~>%".indexOf(marker) >= 0) {
                int count = Integer.parseInt(line.substring(1)) * (marker == '%' ? 2 : 1);
                return (marker == '*' ? "" : String.valueOf(marker)) + read(count);
            }
            return line;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Waits for the next byte, or the end. */
    public boolean isClosed() {
        try {
            return input.read() < 0;
        } catch (SocketException reset) {
            return true;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        try {
            socket.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private String line() throws IOException {
        StringBuilder line = new StringBuilder();
        for (int next; (next = input.read()) != '\n'; line.append((char) next)) {
            if (next < 0) {
                throw new EOFException("after '" + line + "'");
            }
        }
        return line.substring(0, line.length() - 1);
    }

    private static Socket open(int port) {
        try {
            return new Socket(InetAddress.getLoopbackAddress(), port);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
