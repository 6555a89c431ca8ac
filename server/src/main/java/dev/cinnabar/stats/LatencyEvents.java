package dev.cinnabar.stats;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.cinnabar.config.Config;
import dev.cinnabar.config.Settings;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The delays that reached {@code latency-monitor-threshold}, by the name of their cause. Thread-safe. */
public final class LatencyEvents {
    private static final int MOST_SPIKES = 160;

    /** The longest delay within one second. */
    public record Spike(long unixSeconds, long millis) {}

    /** The latest spikes of one event, oldest first, and the longest there has been. */
    public record History(List<Spike> spikes, long longestMillis) {
        private History with(Spike spike) {
            List<Spike> next = new ArrayList<>(spikes);
            if (!next.isEmpty() && next.getLast().unixSeconds == spike.unixSeconds) {
                next.add(new Spike(spike.unixSeconds, Math.max(spike.millis, next.removeLast().millis)));
            } else {
                next.add(spike);
            }
            return new History(
                    List.copyOf(next.subList(Math.max(0, next.size() - MOST_SPIKES), next.size())),
                    Math.max(longestMillis, spike.millis));
        }
    }

    private final Config config;
    private final InstantSource clock;
    private final SortedMap<String, History> byEvent = new TreeMap<>();

    public LatencyEvents(Config config, InstantSource clock) {
        this.config = config;
        this.clock = clock;
    }

    /** Below the threshold this takes no lock and allocates nothing. The event is one of a fixed set of names. */
    public void report(String event, long nanos) {
        long threshold = config.get(Settings.LATENCY_MONITOR_THRESHOLD);
        if (threshold > 0 && NANOSECONDS.toMillis(nanos) >= threshold) {
            add(event, new Spike(clock.millis() / 1000, NANOSECONDS.toMillis(nanos)));
        }
    }

    public synchronized SortedMap<String, History> all() {
        return new TreeMap<>(byEvent);
    }

    public synchronized @Nullable History find(String event) {
        return byEvent.get(event);
    }

    /** Tells whether there was such an event. */
    public synchronized boolean forget(String event) {
        return byEvent.remove(event) != null;
    }

    private synchronized void add(String event, Spike spike) {
        byEvent.put(
                event, byEvent.getOrDefault(event, new History(List.of(), 0)).with(spike));
    }
}
