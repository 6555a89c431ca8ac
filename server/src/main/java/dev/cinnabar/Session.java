package dev.cinnabar;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cinnabar.commands.Command;
import dev.cinnabar.commands.CommandTable;
import dev.cinnabar.engine.LocalClient;
import dev.cinnabar.resp.Arguments;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * A connection to a server in this JVM, with no socket. Like any connection it has its own database, transaction and watched
 * keys. It needs no password and may run every command, until it logs in as a user with {@code AUTH}.
 *
 * {@snippet :
 * try (Session session = redis.openSession()) {
 *     session.call("MULTI");
 *     session.call("INCR", "visits");
 *     session.call("EXPIRE", "visits", 60);
 *     long visits = session.call("EXEC").list().getFirst().integer();
 * }
 * }
 *
 * <p>One thread at a time may call it, and any thread may close it.
 */
public final class Session implements AutoCloseable {
    /** After these, a connection no longer gets one reply for each request. */
    private static final Set<String> STREAMING = Set.of(
            "subscribe",
            "psubscribe",
            "ssubscribe",
            "unsubscribe",
            "punsubscribe",
            "sunsubscribe",
            "monitor",
            "sync",
            "psync",
            "replconf",
            "cluster|syncslots",
            "client|reply",
            "client|tracking");

    private final LocalClient client;
    private final CommandTable commands;
    private final ReplyDecoder replies;
    private final Set<String> needOwnSession;
    private final Arguments words = new Arguments();
    private final AtomicBoolean calling = new AtomicBoolean();

    Session(LocalClient client, CommandTable commands, Set<String> needOwnSession) {
        this.client = client;
        this.commands = commands;
        this.needOwnSession = needOwnSession;
        replies = new ReplyDecoder(client);
    }

    /**
     * Runs a command and returns its reply. A blocking command blocks the calling thread.
     *
     * @param command the command's name alone, such as {@code "SET"}
     * @param arguments each a {@code byte[]}, a {@link Number}, or a {@link CharSequence}, which is sent as UTF-8
     * @return the reply, which is never an error
     * @throws CinnabarException if the server answers with an error
     * @throws IllegalArgumentException for an argument of another type, and for commands that only make sense on a socket:
     *     subscriptions, {@code MONITOR}, {@code CLIENT TRACKING}, {@code CLIENT REPLY} and those that a replica sends
     * @throws CancellationException if the thread is interrupted. The session is then closed, and the command may have run.
     * @throws IllegalStateException if the session or the server is closed, or another thread is calling
     */
    public Reply call(String command, Object... arguments) {
        if (!client.isOpen()) {
            throw new IllegalStateException("The session or its server is closed");
        }
        if (!calling.compareAndSet(false, true)) {
            throw new IllegalStateException("Another thread is using this session; give each its own");
        }
        try {
            Reply reply = exchange(prepare(command, arguments));
            if (reply.isError()) {
                throw new CinnabarException(reply.toString());
            }
            return reply;
        } finally {
            words.release();
            calling.setRelease(false);
        }
    }

    /** Discards an open transaction, and ends a call that is blocked. */
    @Override
    public void close() {
        client.close();
    }

    boolean isOpen() {
        return client.isOpen();
    }

    private @Nullable Command prepare(String name, Object[] arguments) {
        add(name);
        for (Object argument : arguments) {
            add(argument);
        }
        Command command = commands.find(words);
        if (command != null && STREAMING.contains(command.name())) {
            throw new IllegalArgumentException("'" + command.name() + "' needs a client on a socket");
        }
        if (command != null && needOwnSession.contains(command.name())) {
            throw new IllegalArgumentException(
                    "'" + command.name() + "' changes its connection, so it needs a session: see openSession()");
        }
        return command;
    }

    private void add(@Nullable Object word) {
        byte[] bytes = switch (word) {
            case String text -> text.getBytes(UTF_8);
            case byte[] given -> given;
            case Number _, CharSequence _ -> String.valueOf(word).getBytes(UTF_8);
            case null, default ->
                throw new IllegalArgumentException(
                        "Word %d of the command is %s, but must be text, a number or a byte[]"
                                .formatted(
                                        words.count() + 1,
                                        word == null
                                                ? "null"
                                                : "a " + word.getClass().getTypeName()));
        };
        words.add(bytes, 0, bytes.length);
    }

    private Reply exchange(@Nullable Command command) {
        boolean answered = false;
        try {
            client.send(command, words);
            Reply reply = replies.next();
            answered = true;
            return reply;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException("Interrupted during a call");
        } finally {
            if (!answered) {
                close(); // The next call would get this one's reply.
            }
        }
    }
}
