package dev.cinnabar.app.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cinnabar.bytes.Slice;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A blocking connection. One thread may send while another receives, and any may close it. A word of a command is a
 * {@link Slice} or a {@link Reply.Bulk}, which go byte for byte, or anything else, which goes as its text. All failures
 * are {@link ToolException}s that name the server.
 */
public final class Connection implements AutoCloseable {
    /** Commands sent before their replies are read. The bound keeps both sides from waiting to write. */
    private static final int WINDOW = 512;

    private final Address address;
    private final Wire wire;
    private final RequestWriter output;
    private final ReplyReader input;
    private Duration patience = Duration.ZERO;

    Connection(Address address, Wire wire) throws IOException {
        this.address = address;
        this.wire = wire;
        output = new RequestWriter(wire.output());
        input = new ReplyReader(wire.input());
    }

    public Address address() {
        return address;
    }

    /** What the host's name was resolved to. */
    public String ip() {
        return wire.ip();
    }

    /** How long the server may be silent when a reply is due; zero for no limit. */
    public void setPatience(Duration patience) {
        this.patience = patience;
        try {
            wire.setTimeout(Math.toIntExact(patience.toMillis()));
        } catch (IOException e) {
            throw broken(e);
        }
    }

    /** Throws if the server refuses. */
    public Reply call(Object... words) {
        return callAll(List.of(List.of(words))).getFirst();
    }

    /** For a command that a new connection is of no use without: it is closed if the server refuses. */
    public Connection begin(Object... words) {
        try {
            call(words);
            return this;
        } catch (ToolException e) {
            close();
            throw e;
        }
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
        while (replies.size() < commands.size()) {
            int end = Math.min(replies.size() + WINDOW, commands.size());
            for (List<?> command : commands.subList(replies.size(), end)) {
                put(command);
            }
            flush();
            while (replies.size() < end) {
                replies.add(receive());
            }
        }
        return replies;
    }

    /** Throws if the reply is a refusal. Only the command's name is quoted, as its arguments may be secret. */
    public void accept(Object commandName, Reply reply) {
        if (reply instanceof Reply.Refusal) {
            throw new ToolException(address + " refused " + commandName + ": " + reply.text());
        }
    }

    /** What is put may wait in a buffer until {@link #flush}. */
    public void put(List<?> command) {
        beginCommand(command.size());
        for (Object word : command) {
            Object plain = word instanceof Reply.Bulk bulk ? bulk.bytes() : word;
            byte[] bytes = plain instanceof Slice slice
                    ? slice.toByteArray()
                    : plain.toString().getBytes(UTF_8);
            putWord(bytes, bytes.length);
        }
    }

    /** With {@link #putWord}, a way to put a command that allocates nothing. */
    public void beginCommand(int words) {
        try {
            output.begin(words);
        } catch (IOException e) {
            throw broken(e);
        }
    }

    public void putWord(byte[] bytes, int length) {
        try {
            output.word(bytes, length);
        } catch (IOException e) {
            throw broken(e);
        }
    }

    public void flush() {
        try {
            output.flush();
        } catch (IOException e) {
            throw broken(e);
        }
    }

    /** Sends bytes as they are, and tells whether it could. If not, the server's last words can still be received. */
    public boolean trySendEncoded(byte[] bytes, int length) {
        try {
            output.encoded(bytes, length);
            return true;
        } catch (IOException e) {
            return false;
        }
    }

    public Reply receive() {
        try {
            return input.read();
        } catch (IOException e) {
            throw broken(e);
        }
    }

    /** Passes over a reply, much faster than {@link #receive}. Returns a refusal that it is or holds. */
    public @Nullable Reply skim() {
        try {
            return input.skim();
        } catch (IOException e) {
            throw broken(e);
        }
    }

    /** Waits for a reply, and returns the character that marks its type. */
    public char nextType() {
        try {
            return (char) input.peek();
        } catch (IOException e) {
            throw broken(e);
        }
    }

    /** Whether the start of a reply has been taken from the socket already. */
    public boolean hasInput() {
        return input.hasBuffered();
    }

    /** Tells whether a reply began within the time, which is at least a millisecond. */
    public boolean awaitInput(Duration longest) {
        if (input.hasBuffered()) {
            return true;
        }
        Duration usual = patience;
        setPatience(longest);
        try {
            input.peek();
        } catch (SocketTimeoutException silence) {
            // The buffer is still empty.
        } catch (IOException e) {
            throw broken(e);
        }
        setPatience(usual);
        return input.hasBuffered();
    }

    @Override
    public void close() {
        try {
            wire.close();
        } catch (IOException ignored) {
            // Every reply has been read, or its loss reported.
        }
    }

    /** A reply that came late would be taken for the next one, so the connection is not used again. */
    private ToolException broken(IOException cause) {
        close();
        return new ToolException("no reply from " + address, cause);
    }
}
