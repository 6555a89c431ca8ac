package dev.cinnabar.keyspace;

import dev.cinnabar.config.EvictionPolicy.Order;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;

/**
 * One loop's tool for the 24 bits in which each key records its use. The eviction policy decides what they mean:
 *
 * <pre>
 * LFU     minute of the last use:16 | frequency:8
 * LRM     second of the last change:24
 * others  second of the last use:24
 * </pre>
 *
 * <p>The frequency is a logarithmic counter: the higher it is, the less likely a use is to raise it. It falls while the
 * key lies idle. After a change of policy, each key's bits are misread until its next use, as in Redis.
 */
public final class Usage {
    /** In place of an idle time or a frequency. */
    public static final int UNSTATED = -1;

    public static final int GREATEST_FREQUENCY = 255;

    /** A new key starts above zero, or it would be evicted before it had a chance to be used. */
    private static final int FIRST_FREQUENCY = 5;

    private static final int SECONDS_MASK = (1 << 24) - 1;
    private static final int MINUTES_MASK = (1 << 16) - 1;

    /** An idle key's frequency falls by one every {@code decayMinutes}, or never if that is 0. */
    public record Rules(Order order, int logFactor, int decayMinutes) {}

    private final Store store;
    private final RandomGenerator random = new SplittableRandom();
    private long nowSeconds;

    Usage(Store store) {
        this.store = store;
    }

    /** If so, keys have a {@link #frequency}, and otherwise {@link #idleSeconds}. */
    public boolean countsFrequency() {
        return store.usageRules().order == Order.FREQUENCY;
    }

    public long idleSeconds(Entry entry) {
        long seconds = (nowSeconds - entry.use()) & SECONDS_MASK;
        return seconds == SECONDS_MASK ? 0 : seconds; // Another loop may have read the clock a moment later.
    }

    public int frequency(Entry entry) {
        int decayMinutes = store.usageRules().decayMinutes;
        int recorded = entry.use() & GREATEST_FREQUENCY;
        return decayMinutes == 0 ? recorded : Math.max(0, recorded - idleMinutes(entry) / decayMinutes);
    }

    /** What a snapshot keeps, which is only what the policy goes by. */
    public long savedIdleSeconds(Entry entry) {
        Order order = store.usageRules().order;
        return order == Order.LAST_USE || order == Order.LAST_CHANGE ? idleSeconds(entry) : UNSTATED;
    }

    public int savedFrequency(Entry entry) {
        return countsFrequency() ? frequency(entry) : UNSTATED;
    }

    /** Gives the key a past. Where the figure that counts under the present policy is unstated, it is that of a new key. */
    public void restore(Entry entry, long idleSeconds, int frequency) {
        if (countsFrequency()) {
            setFrequency(entry, frequency == UNSTATED ? FIRST_FREQUENCY : frequency);
        } else {
            entry.setUse((int) (nowSeconds - Math.clamp(idleSeconds, 0, SECONDS_MASK - 1)));
        }
    }

    void setTime(long nowMillis) {
        nowSeconds = nowMillis / 1000;
    }

    boolean followsChanges() {
        return store.usageRules().order == Order.LAST_CHANGE;
    }

    /** For a new key, and under LRM for one that has changed. */
    void startAfresh(Entry entry) {
        restore(entry, 0, UNSTATED);
    }

    void noteUse(Entry entry) {
        Rules rules = store.usageRules();
        if (rules.order == Order.FREQUENCY) {
            count(entry, rules.logFactor);
        } else if (rules.order != Order.LAST_CHANGE) {
            entry.setUse((int) nowSeconds);
        }
    }

    /**
     * The lower, the sooner the key should go. It rises only when the key is used. Of two equal frequencies, one that has
     * decayed has more uses behind it, and counts for more.
     */
    long worth(Entry entry) {
        if (!countsFrequency()) {
            return nowSeconds + SECONDS_MASK - idleSeconds(entry);
        }
        long frequencies = ((long) frequency(entry) << Byte.SIZE) | (entry.use() & GREATEST_FREQUENCY);
        return (frequencies << Character.SIZE) | (MINUTES_MASK - idleMinutes(entry));
    }

    private void count(Entry entry, int logFactor) {
        int frequency = frequency(entry);
        long odds = (long) Math.max(0, frequency - FIRST_FREQUENCY) * logFactor + 1;
        boolean rises = frequency < GREATEST_FREQUENCY && random.nextDouble() * (double) odds < 1;
        setFrequency(entry, rises ? frequency + 1 : frequency);
    }

    private void setFrequency(Entry entry, int frequency) {
        entry.setUse(((int) (nowSeconds / 60) << Byte.SIZE) | frequency);
    }

    private int idleMinutes(Entry entry) {
        int minutes = ((int) (nowSeconds / 60) - (entry.use() >>> Byte.SIZE)) & MINUTES_MASK;
        return minutes == MINUTES_MASK ? 0 : minutes;
    }
}
