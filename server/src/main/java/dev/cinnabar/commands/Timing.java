package dev.cinnabar.commands;

import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.cinnabar.config.Config;
import dev.cinnabar.config.Settings;
import dev.cinnabar.stats.Histogram;
import dev.cinnabar.stats.Pulse;
import dev.cinnabar.stats.SlowLog;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/** What the {@link Stopwatch stopwatches} of all loops share, and what they have found. Thread-safe. */
public final class Timing {
    private static final long LONGEST_PERIOD_NANOS = MILLISECONDS.toNanos(5);

    final List<CommandObserver> observers = new CopyOnWriteArrayList<>();
    private final Config config;
    private final Pulse pulse = new Pulse(this::periodNanos);
    private final SlowLog slowLog;

    /** For each loop, by the command's id. A loop makes a histogram when it first needs it. */
    private final List<AtomicReferenceArray<@Nullable Histogram>> histograms = new CopyOnWriteArrayList<>();

    private Timing(Server server) {
        config = server.config();
        slowLog = new SlowLog(config, server.store().clock());
        config.onChange(Settings.SLOWLOG_LOG_SLOWER_THAN, _ -> pulse.stop());
        config.onChange(Settings.LATENCY_MONITOR_THRESHOLD, _ -> pulse.stop());
    }

    public static Timing of(Server server) {
        return server.feature(Timing.class, Timing::new);
    }

    public Pulse pulse() {
        return pulse;
    }

    public SlowLog slowLog() {
        return slowLog;
    }

    /** While there is an observer, every command is timed. */
    public void add(CommandObserver observer) {
        observers.add(observer);
        pulse.stop();
    }

    public void remove(CommandObserver observer) {
        observers.remove(observer);
    }

    /** The command's durations on all loops, or null if none has been recorded. */
    public @Nullable Histogram histogram(Command command) {
        Histogram sum = null;
        for (AtomicReferenceArray<@Nullable Histogram> ofLoop : histograms) {
            Histogram part = ofLoop.get(command.id());
            if (part != null) {
                sum = sum == null ? new Histogram() : sum;
                sum.addAll(part);
            }
        }
        return sum == null || sum.count() == 0 ? null : sum;
    }

    public void resetStatistics() {
        pulse.stop();
        slowLog.resetTotals();
        for (AtomicReferenceArray<@Nullable Histogram> ofLoop : histograms) {
            for (int id = 0; id < ofLoop.length(); id++) {
                ofLoop.set(id, null);
            }
        }
    }

    AtomicReferenceArray<@Nullable Histogram> newHistograms(int commands) {
        AtomicReferenceArray<@Nullable Histogram> ofLoop = new AtomicReferenceArray<>(commands);
        histograms.add(ofLoop);
        return ofLoop;
    }

    /** Half of the shortest duration that must not be missed. The other half is for the pulse's thread to get a core. */
    long periodNanos() {
        long slowMicros = config.get(Settings.SLOWLOG_LOG_SLOWER_THAN);
        long spikeMillis = config.get(Settings.LATENCY_MONITOR_THRESHOLD);
        long shortest = Math.min(
                slowMicros < 0 ? Long.MAX_VALUE : MICROSECONDS.toNanos(slowMicros),
                spikeMillis == 0 ? Long.MAX_VALUE : MILLISECONDS.toNanos(spikeMillis));
        return observers.isEmpty() ? Math.min(shortest / 2, LONGEST_PERIOD_NANOS) : 0;
    }
}
