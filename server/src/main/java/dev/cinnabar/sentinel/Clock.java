package dev.cinnabar.sentinel;

/**
 * The sentinel's time, which never runs backwards, and its TILT mode. After a stall or a jump of the system's clock every
 * timeout would seem to have passed, so for a while the sentinel only watches, and decides nothing.
 */
final class Clock {
    private final Sentinel sentinel;
    private long systemMillis;
    private long now;
    private long tiltedAt;
    private long tilts;

    Clock(Sentinel sentinel) {
        this.sentinel = sentinel;
        systemMillis = sentinel.environment.millis();
        now = systemMillis;
    }

    /** Called before any input is handled, as it is not always a tick that comes first after a stall. */
    void read() {
        long reading = sentinel.environment.millis();
        long step = reading - systemMillis;
        systemMillis = reading;
        now += Math.max(0, step);
        if (step < -Sentinel.TICK_MILLIS || step > sentinel.period(Option.TILT_TRIGGER)) {
            tiltedAt = now;
            tilts++;
            sentinel.warn("+tilt", "#tilt mode entered");
        } else if (isTilted() && since(tiltedAt) >= sentinel.period(Option.TILT_PERIOD)) {
            tiltedAt = 0;
            sentinel.warn("-tilt", "#tilt mode exited");
        }
    }

    /** Goes on as if no time had passed since the last reading. */
    void skipPause() {
        systemMillis = sentinel.environment.millis();
    }

    /** Far above 0, which therefore stands for "never". */
    long now() {
        return now;
    }

    long since(long time) {
        return now - time;
    }

    /** Like {@link #since}, but 0 for "never". */
    long age(long time) {
        return time == 0 ? 0 : since(time);
    }

    boolean isTilted() {
        return tiltedAt != 0;
    }

    long tiltedAt() {
        return tiltedAt;
    }

    long tilts() {
        return tilts;
    }
}
