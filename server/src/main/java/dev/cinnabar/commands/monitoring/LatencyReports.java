package dev.cinnabar.commands.monitoring;

import dev.cinnabar.stats.LatencyEvents.History;
import dev.cinnabar.stats.LatencyEvents.Spike;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;

/** The texts of LATENCY GRAPH and LATENCY DOCTOR. */
final class LatencyReports {
    private static final int RULE_WIDTH = 80;
    private static final int LONGEST_BAR = 56;

    private LatencyReports() {}

    /** Programs read the first line, so it is Redis's. Then comes a bar for each spike, oldest first. */
    static String graph(String event, History history, long nowSeconds) {
        LongSummaryStatistics millis = millis(history);
        StringBuilder text = new StringBuilder(event + " - high " + millis.getMax() + " ms, low " + millis.getMin()
                + " ms (all time high " + history.longestMillis() + " ms)\n" + "-".repeat(RULE_WIDTH) + "\n");
        for (Spike spike : history.spikes()) {
            String bar = "#".repeat((int) Math.ceilDiv(spike.millis() * LONGEST_BAR, millis.getMax()));
            text.append("%4s ago |%s %s ms\n".formatted(age(nowSeconds - spike.unixSeconds()), bar, spike.millis()));
        }
        return text.toString();
    }

    static String diagnosis(Map<String, History> events, long thresholdMillis) {
        if (events.isEmpty()) {
            return thresholdMillis == 0
                    ? "Latency monitoring is disabled. CONFIG SET latency-monitor-threshold <milliseconds> enables it.\n"
                    : "No delay has reached " + thresholdMillis + " ms.\n";
        }
        StringBuilder text = new StringBuilder();
        events.forEach((event, history) -> {
            List<Spike> spikes = history.spikes();
            long seconds = spikes.getLast().unixSeconds() - spikes.getFirst().unixSeconds() + 1;
            text.append(event + ": " + spikes.size() + " spike(s) in " + age(seconds) + ", "
                    + Math.round(millis(history).getAverage()) + " ms on average, " + history.longestMillis()
                    + " ms at worst.\n    " + advice(event) + "\n");
        });
        return text.toString();
    }

    private static String advice(String event) {
        if (event.equals("command")) {
            return "SLOWLOG GET shows which. Prefer commands that walk a large value or the keyspace in steps.";
        } else if (event.startsWith("aof-") || event.startsWith("rdb-")) {
            return "The disk was slow. See what else uses it, and whether appendfsync need be as strict.";
        }
        return "This work comes in short steps, so the process was probably held up: look for too few cores, a CPU"
                + " quota or swapping.";
    }

    private static LongSummaryStatistics millis(History history) {
        return history.spikes().stream().mapToLong(Spike::millis).summaryStatistics();
    }

    private static String age(long seconds) {
        if (seconds < 120) {
            return seconds + "s";
        } else if (seconds < 120 * 60) {
            return seconds / 60 + "m";
        }
        return seconds < 48 * 3600 ? seconds / 3600 + "h" : seconds / (24 * 3600) + "d";
    }
}
