package dev.cinnabar.engine;

import dev.cinnabar.log.Durability;
import dev.cinnabar.log.Log;
import java.util.ArrayList;
import java.util.List;

/**
 * Sends one loop's replies and pushes, but none before the log is safe up to where it stood when they were complete. So no
 * client sees a write that a crash can lose, and one write to the file serves them all.
 *
 * <p>A connection that must wait is held: it runs nothing and collects no pushes, so what it waits for stays the same.
 */
final class Replies {
    private final EventLoop loop;
    private final Log log;
    private final Durability durability;
    private final List<Connection> complete = new ArrayList<>();
    private final List<Connection> held = new ArrayList<>();
    private boolean awaitsReport;

    Replies(EventLoop loop, Log log) {
        this.loop = loop;
        this.log = log;
        durability = log.durability();
    }

    void add(Connection connection) {
        complete.add(connection);
    }

    /** Hands the log over, also if there is nothing to send. */
    void send() {
        long seen = log.file().position();
        log.drain();
        durability.hasten(seen);
        for (int i = 0; i < complete.size(); i++) {
            Connection connection = complete.get(i);
            if (durability.allows(seen, connection.client.filePosition())) {
                connection.flush();
            } else if (!connection.isHeld()) {
                connection.heldUntil = seen;
                held.add(connection);
            }
        }
        complete.clear();
        if (!held.isEmpty() && !awaitsReport) {
            awaitReport();
        }
    }

    private void awaitReport() {
        awaitsReport = true;
        durability.whenReported(() -> loop.execute(() -> {
            awaitsReport = false;
            held.removeIf(this::tryToRelease);
        }));
        held.removeIf(this::tryToRelease);
    }

    private boolean tryToRelease(Connection connection) {
        boolean free =
                !connection.isOpen() || durability.allows(connection.heldUntil, connection.client.filePosition());
        if (free) {
            connection.heldUntil = Connection.NOT_HELD;
            connection.flush();
            loop.flushLater(connection);
            loop.serveLater(connection);
        }
        return free;
    }
}
