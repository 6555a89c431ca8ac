package dev.cinnabar.bench;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A pipelining RESP2 client for a server on loopback. It skims replies, so that it keeps up with the server. */
final class Connection implements AutoCloseable {
    private static final int TIMEOUT_MILLIS = 120_000;
    private static final int LONGEST_BUFFERED_WORD = 2048;

    private final Socket socket;
    private final ByteBuffer output = ByteBuffer.allocate(1 << 20);
    private final byte[] input = new byte[1 << 18];
    private int position;
    private int limit;
    private long unanswered;

    Connection(int port) throws IOException {
        socket = new Socket(InetAddress.getLoopbackAddress(), port);
        socket.setTcpNoDelay(true);
        socket.setSoTimeout(TIMEOUT_MILLIS);
    }

    int port() {
        return socket.getPort();
    }

    void beginCommand(int words) {
        putHeader('*', words);
        unanswered++;
    }

    void putWord(byte[] bytes, int length) throws IOException {
        putHeader('$', length);
        if (length > LONGEST_BUFFERED_WORD) {
            flush();
            socket.getOutputStream().write(bytes, 0, length);
        } else {
            output.put(bytes, 0, length);
        }
        output.put((byte) '\r').put((byte) '\n');
    }

    /** Reads and drops all that arrives from now on, on another thread, until the connection closes. */
    void ignoreInput() throws IOException {
        socket.setSoTimeout(0);
        Thread.startVirtualThread(() -> {
            try {
                while (true) {
                    refill();
                }
            } catch (IOException closed) {
                // Whether the server still counts it as a subscriber is for a gauge to check.
            }
        });
    }

    /** Sends what was put, and reads replies until only {@code inFlight} are due. After an error it reads them all. */
    void exchange(long inFlight) throws IOException {
        flush();
        String error = "";
        while (unanswered > (error.isEmpty() ? inFlight : 0)) {
            String found = skipReply();
            error = error.isEmpty() ? found : error;
            unanswered--;
        }
        if (!error.isEmpty()) {
            throw refusal(error);
        }
    }

    /** Sends what was put, which must all be answered with strings, and tells which of those are null. */
    BitSet exchangeForNulls() throws IOException {
        flush();
        BitSet nulls = new BitSet();
        for (int index = 0; unanswered > 0; index++, unanswered--) {
            if (read() != '$') {
                throw refusal(readLine());
            }
            long length = readNumber();
            nulls.set(index, length < 0);
            skip(length < 0 ? 0 : length + 2);
        }
        return nulls;
    }

    /** Closes the connection if the server holds any key. */
    void requireEmptyServer() throws IOException {
        if (ask("INFO keyspace").contains("keys=")) {
            close();
            throw new BenchException("the server on port " + port() + " holds keys, which the benchmark would delete");
        }
    }

    /** A number in a reply to INFO. */
    double field(String info, String name) {
        Matcher line = Pattern.compile("(?m)^" + name + ":(\\S+)").matcher(info);
        if (!line.find()) {
            throw new BenchException("INFO on port " + port() + " has no " + name);
        }
        return Double.parseDouble(line.group(1));
    }

    /** Runs a command, and gives its reply as text. The elements of an array are joined by blanks. */
    String ask(String command) throws IOException {
        put(command);
        flush();
        return readText();
    }

    /** The same for many short commands at once. */
    List<String> askAll(List<String> commands) throws IOException {
        for (String command : commands) {
            put(command);
        }
        flush();
        List<String> replies = new ArrayList<>();
        while (replies.size() < commands.size()) {
            replies.add(readText());
        }
        return replies;
    }

    private void put(String command) throws IOException {
        String[] words = command.split(" +", -1);
        putHeader('*', words.length);
        for (String word : words) {
            putWord(word.getBytes(ISO_8859_1), word.length());
        }
    }

    private String readText() throws IOException {
        int type = read();
        if (type == '*') {
            StringJoiner elements = new StringJoiner(" ");
            for (long left = readNumber(); left > 0; left--) {
                elements.add(readText());
            }
            return elements.toString();
        }
        if (type == '-') {
            throw refusal(readLine());
        }
        if (type != '$') {
            return readLine();
        }
        StringBuilder text = new StringBuilder();
        long length = readNumber();
        while (text.length() < length) {
            text.append((char) read());
        }
        skip(length < 0 ? 0 : 2);
        return text.toString();
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }

    private BenchException refusal(String error) {
        return new BenchException("port " + port() + " replied " + error);
    }

    private void putHeader(char type, int number) {
        output.put((byte) type);
        output.position(Template.writeNumber(number, output.array(), output.position()));
        output.put((byte) '\r').put((byte) '\n');
    }

    private void flush() throws IOException {
        socket.getOutputStream().write(output.array(), 0, output.position());
        output.clear();
    }

    /** Returns an error that the reply is or holds, or an empty string. */
    private String skipReply() throws IOException {
        String error = "";
        for (long due = 1; due > 0; due--) {
            switch (read()) {
                case '*' -> due += Math.max(readNumber(), 0);
                case '$' -> {
                    long length = readNumber();
                    skip(length < 0 ? 0 : length + 2);
                }
                case '-' -> error = readLine();
                default -> skipLine();
            }
        }
        return error;
    }

    /** Any negative number reads as -1, the only one that a length can be. */
    private long readNumber() throws IOException {
        long number = 0;
        for (int next = read(); next != '\r'; next = read()) {
            number = next == '-' || number < 0 ? -1 : 10 * number + next - '0';
        }
        skip(1);
        return number;
    }

    private String readLine() throws IOException {
        StringBuilder line = new StringBuilder();
        for (int next = read(); next != '\r'; next = read()) {
            line.append((char) next);
        }
        skip(1);
        return line.toString();
    }

    private void skipLine() throws IOException {
        int next;
        do {
            next = read();
        } while (next != '\n');
    }

    private void skip(long bytes) throws IOException {
        long left = bytes;
        while (left > limit - position) {
            left -= limit - position;
            refill();
        }
        position += (int) left;
    }

    private int read() throws IOException {
        if (position == limit) {
            refill();
        }
        return Byte.toUnsignedInt(input[position++]);
    }

    private void refill() throws IOException {
        position = 0;
        limit = socket.getInputStream().read(input);
        if (limit < 0) {
            throw new EOFException("the server on port " + port() + " closed the connection");
        }
    }
}
