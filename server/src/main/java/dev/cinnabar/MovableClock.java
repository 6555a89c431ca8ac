package dev.cinnabar;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.concurrent.atomic.AtomicLong;

/** The system's time, plus a lead that only grows. Thread-safe. */
final class MovableClock implements InstantSource {
    /** Far enough for any test, and far from overflowing a time in microseconds. */
    private static final Duration LONGEST_LEAD = Duration.ofDays(365_250);

    private final AtomicLong leadMillis = new AtomicLong();

    synchronized void advance(Duration step) {
        if (step.isNegative() || step.compareTo(LONGEST_LEAD.minusMillis(leadMillis.get())) > 0) {
            throw new IllegalArgumentException(
                    "The clock moves only forward, by 1,000 years in all, so not by " + step);
        }
        leadMillis.addAndGet(step.toMillis());
    }

    @Override
    public long millis() {
        return System.currentTimeMillis() + leadMillis.get();
    }

    @Override
    public Instant instant() {
        return Instant.now().plusMillis(leadMillis.get());
    }
}
