package dev.cinnabar.app.bench;

import dev.cinnabar.app.client.Flag;
import dev.cinnabar.app.client.Flags;
import dev.cinnabar.app.client.UsageException;
import java.time.Duration;
import java.util.List;

/** How hard and how long to load the servers. A count of zero leaves the choice to each workload. */
record Plan(int connections, int threads, int pipeline, int keys, int valueBytes, int rate, Timing timing) {
    record Timing(Duration warmUp, Duration round, int rounds) {}

    static final Flag PIPELINE = new Flag("-P --pipeline <n>", "Commands sent at once (default: the workload's).");
    private static final Flag CONNECTIONS = new Flag("-c --connections <n>", "Connections (default 50).");
    private static final Flag THREADS = new Flag("--threads <n>", "Threads that share them (default 1).");
    private static final Flag KEYS = new Flag("--keys <n>", "Keys or elements (default: the workload's).");
    private static final Flag VALUE_SIZE = new Flag("-d --value-size <bytes>", "A value's size (default: likewise).");
    private static final Flag RATE = new Flag("--rate <n>", "Send n requests a second, and show their latency.");
    private static final Flag WARM_UP = new Flag("--warm-up <seconds>", "Load that does not count (default 3).");
    private static final Flag SECONDS = new Flag("--seconds <seconds>", "The length of a round (default 1).");
    private static final Flag ROUNDS = new Flag("--rounds <n>", "Rounds for each server (default 3).");

    static final List<Flag> FLAGS =
            List.of(CONNECTIONS, THREADS, PIPELINE, KEYS, VALUE_SIZE, RATE, WARM_UP, SECONDS, ROUNDS);

    private static final int MOST_CONNECTIONS = 10_000;
    private static final int MOST_PIPELINE = 10_000;
    private static final int LARGEST_VALUE_BYTES = 512 << 20;
    private static final long MOST_DEFAULT_BYTES = 1 << 30;

    static Plan of(Flags flags) {
        int connections = flags.number(CONNECTIONS, 1, MOST_CONNECTIONS, 50);
        Timing timing = new Timing(
                flags.seconds(WARM_UP, Duration.ofSeconds(3)),
                flags.seconds(SECONDS, Duration.ofSeconds(1)),
                flags.number(ROUNDS, 1, 1000, 3));
        UsageException.require(timing.round.isPositive(), SECONDS + " must be more than 0");
        UsageException.require(!flags.has(RATE) || !flags.has(THREADS), RATE + " chooses its own threads");
        return new Plan(
                connections,
                flags.number(THREADS, 1, connections, 1),
                flags.number(PIPELINE, 1, MOST_PIPELINE, flags.has(RATE) ? 1 : 0),
                flags.number(KEYS, 1, Integer.MAX_VALUE, 0),
                flags.number(VALUE_SIZE, 1, LARGEST_VALUE_BYTES, 0),
                flags.number(RATE, 1, Integer.MAX_VALUE, 0),
                timing);
    }

    /** Larger values come with fewer keys, unless those are given too, so that the data stays within about a gigabyte. */
    Workload adapt(Workload workload) {
        Workload.Data data = workload.data();
        int bytes = valueBytes > 0 && data.valueBytes() > 0 ? valueBytes : data.valueBytes();
        long bytesOfElement = (long) bytes * Math.max(1, data.fill().split("&value", -1).length - 1);
        long elements = keys > 0 ? keys : Math.clamp(MOST_DEFAULT_BYTES / (bytesOfElement + 1), 1, data.elements());
        return new Workload(
                workload.name(),
                new Workload.Data(elements, bytes, data.fill()),
                pipeline > 0 ? pipeline : workload.pipeline(),
                workload.commands());
    }
}
