package dev.cinnabar.persistence.aof;

import java.security.SecureRandom;
import java.util.function.LongSupplier;

/**
 * The {@link Position} of the data in memory. While the log is on it advances by the bytes appended, so that the files'
 * position is their base's plus the sizes of their increments. Otherwise it advances by the count of changes. Thread-safe.
 */
final class Timeline {
    private Position mark = new Position(new SecureRandom().nextLong(), 0);
    private LongSupplier meter;
    private long readingAtMark;

    Timeline(LongSupplier meter) {
        this.meter = meter;
    }

    synchronized Position now() {
        return mark.plus(meter.getAsLong() - readingAtMark);
    }

    synchronized void moveTo(Position position) {
        mark = position;
        readingAtMark = meter.getAsLong();
    }

    synchronized void follow(LongSupplier next) {
        Position position = now();
        meter = next;
        moveTo(position);
    }
}
