package dev.cinnabar.app.cli;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.cinnabar.app.client.Connection;
import dev.cinnabar.app.client.Streams;
import dev.cinnabar.app.client.ToolException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * {@code --pipe}. One thread copies standard input to the server without parsing it, and ends with an ECHO of a random
 * word. The other counts replies until that word comes back.
 */
final class BulkLoad {
    private static final int CHUNK_BYTES = 1 << 17;

    /** Replies gather meanwhile. A reader that waited on the socket would cost the server a wake-up with each write. */
    private static final long NAP_NANOS = 500_000;

    private static final Duration LOOK = Duration.ofMillis(100);

    private final Connection connection;
    private final Streams streams;
    private final Duration timeout;
    private final String marker = Long.toHexString(ThreadLocalRandom.current().nextLong() | Long.MIN_VALUE);
    private volatile boolean isAllSent;
    private volatile @Nullable UncheckedIOException failure;

    /** The timeout is for silence once all has been sent; zero for none. */
    BulkLoad(Connection connection, Streams streams, Duration timeout) {
        this.connection = connection;
        this.streams = streams;
        this.timeout = timeout;
    }

    /** Tells whether every command was accepted. */
    boolean run() {
        Thread.ofPlatform().daemon().start(this::send);
        long replies = 0;
        long errors = 0;
        for (; ; replies++) {
            if (!connection.hasInput()) {
                awaitReply(replies);
            }
            if (connection.nextType() == '-') {
                streams.remark(connection.receive().text());
                errors++;
            } else if (connection.nextType() != '$' || !isAllSent) {
                connection.skim();
            } else if (connection.receive().text().equals(marker)) {
                break;
            }
        }
        streams.say("Last reply received from server.\nerrors: " + errors + ", replies: " + replies);
        return errors == 0;
    }

    private void awaitReply(long replies) {
        LockSupport.parkNanos(NAP_NANOS);
        Duration silence = Duration.ZERO;
        while (!connection.awaitInput(LOOK)) {
            if (failure != null) {
                throw failure;
            }
            silence = isAllSent ? silence.plus(LOOK) : silence;
            ToolException.require(
                    timeout.isZero() || silence.compareTo(timeout) < 0,
                    "the server is silent after " + replies + " replies; does the input end within a command?");
        }
    }

    /** If the server stops taking it, the other thread learns why. */
    private void send() {
        try {
            byte[] chunk = new byte[CHUNK_BYTES];
            for (int length; (length = streams.input().read(chunk)) >= 0; ) {
                if (!connection.trySendEncoded(chunk, length)) {
                    return;
                }
            }
            streams.say("All data transferred. Waiting for the last reply...");
            isAllSent = true;
            // The first line's end is for an inline command that lacks one.
            byte[] echo = ("\r\n*2\r\n$4\r\nECHO\r\n$" + marker.length() + "\r\n" + marker + "\r\n").getBytes(US_ASCII);
            connection.trySendEncoded(echo, echo.length);
        } catch (IOException e) {
            failure = new UncheckedIOException("cannot read standard input", e);
        } catch (UncheckedIOException e) {
            failure = e;
        }
    }
}
