package dev.cinnabar.app.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * A blocking connection, for one thread. A word of a command is a {@link Reply.Bulk}, which goes back byte for byte, or
 * anything else, which goes as its text. All failures are {@link ToolException}s that name the server.
 */
public final class Connection implements AutoCloseable {
    /** Commands sent before their replies are read. The bound keeps both sides from waiting to write. */
    private static final int WINDOW = 512;

    private static final byte[] LINE_END = {'\r', '\n'};

    private final Address address;
    private final Socket socket;
    private final OutputStream output;
    private final ReplyReader input;

    Connection(Address address, Socket socket) throws IOException {
        this.address = address;
        this.socket = socket;
        output = new BufferedOutputStream(socket.getOutputStream());
        input = new ReplyReader(socket.getInputStream());
    }

    public Address address() {
        return address;
    }

    /** What the host's name was resolved to. */
    public String ip() {
        return socket.getInetAddress().getHostAddress();
    }

    /** How long the server may be silent when a reply is due; zero for no limit. */
    public void setPatience(Duration patience) {
        try {
            socket.setSoTimeout(Math.toIntExact(patience.toMillis()));
        } catch (IOException e) {
            throw broken(e);
        }
    }

    /** Throws if the server refuses. */
    public Reply call(Object... words) {
        return callAll(List.of(List.of(words))).getFirst();
    }

    /** Returns a refusal like any other reply. */
    public Reply attempt(Object... words) {
        return attemptAll(List.of(List.of(words))).getFirst();
    }

    /** Pipelines the commands. Once all have run, throws if any was refused. */
    public List<Reply> callAll(List<? extends List<?>> commands) {
        List<Reply> replies = attemptAll(commands);
        for (int index = 0; index < replies.size(); index++) {
            accept(commands.get(index).getFirst(), replies.get(index));
        }
        return replies;
    }

    public List<Reply> attemptAll(List<? extends List<?>> commands) {
        List<Reply> replies = new ArrayList<>();
        try {
            while (replies.size() < commands.size()) {
                int end = Math.min(replies.size() + WINDOW, commands.size());
                for (List<?> command : commands.subList(replies.size(), end)) {
                    write(command);
                }
                output.flush();
                while (replies.size() < end) {
                    replies.add(input.read());
                }
            }
        } catch (IOException e) {
            throw broken(e);
        }
        return replies;
    }

    /** Throws if the reply is a refusal. Only the command's name is quoted, as its arguments may be secret. */
    public void accept(Object commandName, Reply reply) {
        if (reply instanceof Reply.Refusal(String why)) {
            throw new ToolException(address + " refused " + commandName + ": " + why);
        }
    }

    @Override
    public void close() {
        try {
            socket.close();
        } catch (IOException ignored) {
            // Every reply has been read, or its loss reported.
        }
    }

    private void write(List<?> command) throws IOException {
        writeHeader('*', command.size());
        for (Object word : command) {
            byte[] bytes = word instanceof Reply.Bulk bulk
                    ? bulk.bytes().toByteArray()
                    : word.toString().getBytes(UTF_8);
            writeHeader('$', bytes.length);
            output.write(bytes);
            output.write(LINE_END);
        }
    }

    private void writeHeader(char type, int count) throws IOException {
        output.write(type);
        output.write(Integer.toString(count).getBytes(UTF_8));
        output.write(LINE_END);
    }

    /** A reply that came late would be taken for the next one, so the connection is not used again. */
    private ToolException broken(IOException cause) {
        close();
        return new ToolException("no reply from " + address, cause);
    }
}
