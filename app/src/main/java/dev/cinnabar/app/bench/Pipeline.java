package dev.cinnabar.app.bench;

import static java.util.stream.Collectors.joining;

import dev.cinnabar.app.client.Address;
import dev.cinnabar.app.client.Connection;
import dev.cinnabar.app.client.Reply;
import dev.cinnabar.app.client.ServerInfo;
import dev.cinnabar.app.client.Target;
import dev.cinnabar.app.client.ToolException;
import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A connection under load. It counts what is unanswered, and skims replies to keep up. Any refusal is thrown. */
public final class Pipeline implements Requests, AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private final Connection connection;
    private long unanswered;

    public Pipeline(Target target) {
        connection = target.connect();
        connection.setPatience(PATIENCE);
    }

    Address address() {
        return connection.address();
    }

    @Override
    public void beginCommand(int words) {
        connection.beginCommand(words);
        unanswered++;
    }

    @Override
    public void putWord(byte[] bytes, int length) {
        connection.putWord(bytes, length);
    }

    void flush() {
        connection.flush();
    }

    /** Sends what was put, and reads replies until only {@code inFlight} are due. After an error it reads them all. */
    public void exchange(long inFlight) {
        flush();
        Reply refusal = null;
        for (; unanswered > (refusal == null ? inFlight : 0); unanswered--) {
            Reply found = connection.skim();
            refusal = refusal == null ? found : refusal;
        }
        accept(refusal);
    }

    /** Sends what was put, and tells which of the replies are null. */
    public BitSet exchangeForNulls() {
        flush();
        BitSet nulls = new BitSet();
        for (int index = 0; unanswered > 0; index++, unanswered--) {
            Reply reply = connection.receive();
            accept(reply);
            nulls.set(index, reply instanceof Reply.Nil);
        }
        return nulls;
    }

    /** For a thread that only receives, and keeps its own count. */
    void skimOne() {
        accept(connection.skim());
    }

    /** Reads and drops all that arrives from now on, on another thread, until the connection closes. */
    public void ignoreInput() {
        connection.setPatience(Duration.ZERO);
        Thread.startVirtualThread(() -> {
            try {
                while (true) {
                    skimOne();
                }
            } catch (ToolException closed) {
                // Whether the server still counts it as a subscriber is for a gauge to check.
            }
        });
    }

    /** Runs a command. The reply has one character for each byte, and the elements of an array are joined by blanks. */
    public String ask(String command) {
        return askAll(List.of(command)).getFirst();
    }

    public List<String> askAll(List<String> commands) {
        List<Reply> replies = connection.attemptAll(commands.stream()
                .map(command -> List.of(command.split(" +", -1)))
                .toList());
        replies.forEach(this::accept);
        return replies.stream().map(Pipeline::flatten).toList();
    }

    /** A number that INFO must have. */
    public double figure(ServerInfo info, String name) {
        ToolException.require(!Double.isNaN(info.number(name)), "INFO on " + address() + " has no " + name);
        return info.number(name);
    }

    /** Closes the connection unless the server says that it holds no key. */
    public void requireEmptyServer() {
        try {
            ServerInfo info = new ServerInfo(ask("INFO"));
            ToolException.require(info.number("loading") != 1, address() + " is still loading its data");
            ToolException.require(info.hasSection("Keyspace"), address() + " does not tell whether it holds keys");
            ToolException.require(info.keys() == 0, address() + " holds keys, which this benchmark would delete");
        } catch (ToolException e) {
            close();
            throw e;
        }
    }

    @Override
    public void close() {
        connection.close();
    }

    private void accept(@Nullable Reply reply) {
        if (reply instanceof Reply.Refusal) {
            throw new ToolException(address() + " replied " + reply.text());
        }
    }

    private static String flatten(Reply reply) {
        return reply instanceof Reply.Array
                ? reply.items().stream().map(Pipeline::flatten).collect(joining(" "))
                : reply.bytes().toString();
    }
}
