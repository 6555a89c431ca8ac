package dev.cinnabar.bench;

import dev.cinnabar.app.client.ToolException;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Compares the outages after a primary is killed, with Cinnabar and with Redis in turn. */
final class Outages {
    private static final int ROUNDS = 5;

    /** Each round kills at another point of the second in which the periodic work repeats. */
    private static final Duration PHASE_STEP = Duration.ofSeconds(1).dividedBy(ROUNDS);

    interface Trial {
        /** Starts servers, lets them settle, waits for the delay, and kills one. */
        Duration outage(Servers servers, Duration delay) throws IOException, InterruptedException;
    }

    private Outages() {}

    /** Returns the exit status: 1 if Cinnabar takes more than half of Redis's time, not counting the detection. */
    static int compare(String subject, Duration detection, Trial cinnabar, Trial redis) throws InterruptedException {
        List<Long> ours = new ArrayList<>();
        List<Long> theirs = new ArrayList<>();
        try {
            for (int round = 0; round < ROUNDS; round++) {
                ours.add(outageMillis(cinnabar, round));
                theirs.add(outageMillis(redis, round));
            }
        } catch (ToolException | IOException e) {
            System.err.println("Cannot measure: " + e.getMessage());
            return 2;
        }
        System.out.println("| " + subject + " | Outages, ms | Median | Less the detection |\n|---|---|--:|--:|");
        double share = (double) printRow("Cinnabar", ours, detection) / printRow("Redis", theirs, detection);
        System.out.printf("%nCinnabar takes %.2f of Redis's time after the detection.%n", share);
        return share <= 0.5 ? 0 : 1;
    }

    private static long outageMillis(Trial trial, int round) throws IOException, InterruptedException {
        try (Servers servers = new Servers()) {
            return trial.outage(servers, PHASE_STEP.multipliedBy(round)).toMillis();
        }
    }

    /** Returns the last column. */
    private static long printRow(String name, List<Long> outages, Duration detection) {
        long median = outages.stream().sorted().toList().get(ROUNDS / 2);
        long rest = median - detection.toMillis();
        System.out.printf("| %s | %s | %d | %d |%n", name, outages, median, rest);
        return rest;
    }
}
