package dev.cinnabar.commands;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The encoded messages that wait for a client's loop to send them. The lock of the server's {@link Post} guards it. */
public final class Inbox {
    private static final int MOST_EXPECTED_MESSAGES = 1024;
    private volatile @Nullable List<byte[]> messages;
    private volatile boolean overflowed;
    private long bytes;

    /** As many as last time, which spares a busy subscriber's list its growth. */
    private int expectedMessages = 1;

    /** Needs no lock. */
    public boolean isEmpty() {
        return messages == null;
    }

    /** Whether it reached the client's output limit, and has dropped everything since. Needs no lock. */
    public boolean hasOverflowed() {
        return overflowed;
    }

    /** Returns true if the client's loop must be told. A limit of zero is none. */
    boolean add(byte[] message, long limitBytes) {
        if (overflowed) {
            return false;
        }
        bytes += message.length;
        if (limitBytes > 0 && bytes >= limitBytes) {
            overflowed = true;
            messages = null;
            return true;
        }
        List<byte[]> waiting = messages;
        if (waiting == null) {
            waiting = new ArrayList<>(expectedMessages);
            messages = waiting;
        }
        waiting.add(message);
        return waiting.size() == 1;
    }

    List<byte[]> take() {
        List<byte[]> taken = messages;
        messages = null;
        bytes = 0;
        if (taken == null) {
            return List.of();
        }
        expectedMessages = Math.min(taken.size(), MOST_EXPECTED_MESSAGES);
        return taken;
    }
}
