package dev.cinnabar.commands.monitoring;

import dev.cinnabar.bytes.HashSlots;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.CommandException;
import java.util.BitSet;
import java.util.EnumSet;
import java.util.Set;

/**
 * The arguments of HOTKEYS START.
 *
 * @param seconds 0 to go on until HOTKEYS STOP
 * @param sampleRatio one command in so many is looked at
 * @param slots the only slots to look at, or none for all
 */
record HotkeysRequest(Set<Metric> metrics, int count, long seconds, int sampleRatio, BitSet slots) {
    private static final int FIRST_METRIC = 4;
    private static final int DEFAULT_COUNT = 10;

    enum Metric {
        CPU,
        NET
    }

    static HotkeysRequest parse(Arguments args, boolean isCluster) {
        if (args.count() < FIRST_METRIC || !args.is(2, "METRICS")) {
            throw new CommandException("ERR METRICS parameter is required");
        }
        int end = FIRST_METRIC + (int) args.integer(3, 1, 2, "ERR METRICS count must be > 0 and <= 2");
        Set<Metric> metrics = metrics(args, end);
        int count = DEFAULT_COUNT;
        long seconds = 0;
        int sampleRatio = 1;
        BitSet slots = new BitSet();
        for (int i = end; i < args.count(); i += 2) {
            if (i + 1 == args.count()) {
                throw CommandException.syntax();
            } else if (args.is(i, "COUNT")) {
                count = (int) args.integer(i + 1, 1, 64, "ERR COUNT must be between 1 and 64");
            } else if (args.is(i, "DURATION")) {
                seconds = args.integer(i + 1, 1, 1_000_000, "ERR DURATION must be between 1 and 1000000");
            } else if (args.is(i, "SAMPLE")) {
                sampleRatio = (int) args.integer(i + 1, 1, Integer.MAX_VALUE, "ERR SAMPLE ratio must be positive");
            } else if (args.is(i, "SLOTS") && isCluster) {
                i += readSlots(args, i + 1, slots);
            } else if (args.is(i, "SLOTS")) {
                throw new CommandException("ERR SLOTS parameter cannot be used in non-cluster mode");
            } else {
                throw CommandException.syntax();
            }
        }
        return new HotkeysRequest(metrics, count, seconds, sampleRatio, slots);
    }

    /** Returns how many there are. */
    private static int readSlots(Arguments args, int countIndex, BitSet slots) {
        int count = (int) args.integer(countIndex, 1, HashSlots.COUNT, "ERR SLOTS count must be between 1 and 16384");
        if (countIndex + count >= args.count()) {
            throw new CommandException("ERR not enough slot numbers provided");
        }
        for (int i = 1; i <= count; i++) {
            slots.set((int) args.integer(countIndex + i, 0, HashSlots.COUNT - 1, "ERR Invalid or out of range slot"));
        }
        return count;
    }

    /** Redis passes over an unknown metric beside a known one. */
    private static Set<Metric> metrics(Arguments args, int end) {
        if (end > args.count()) {
            throw new CommandException("ERR METRICS count does not match number of metric types provided");
        }
        Set<Metric> metrics = EnumSet.noneOf(Metric.class);
        for (int i = FIRST_METRIC; i < end; i++) {
            for (Metric metric : Metric.values()) {
                if (args.is(i, metric.name()) && !metrics.add(metric)) {
                    throw new CommandException("ERR METRICS " + metric + " defined more than once!");
                }
            }
        }
        if (metrics.isEmpty()) {
            throw new CommandException("ERR METRICS no valid metrics passed. Supported: CPU|NET");
        }
        return metrics;
    }
}
