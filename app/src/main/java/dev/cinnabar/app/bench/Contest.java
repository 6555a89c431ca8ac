package dev.cinnabar.app.bench;

import dev.cinnabar.app.client.StopSignal;
import dev.cinnabar.app.client.ToolException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * Measures rows on some servers in turn.
 *
 * <p>Each pass goes through all of a family's rows, so that the samples of one row are seconds apart: a compiler that is
 * still at work, or a noisy neighbour, spoils one and not all. The best counts.
 */
final class Contest {
    private static final int PASSES = 3;

    /** Rows that are behind or close get as many passes again, on all servers, to settle the matter. */
    private static final double CLOSE_RATIO = 1.2;

    /** A row whose single run is long is not repeated once it has had this many samples' worth of time. */
    private static final int MOST_SAMPLE_TIMES = 10;

    private final List<Contender> contenders;
    private final Duration sampleTime;
    private final StopSignal stop;
    private final List<Result> results = new ArrayList<>();
    private final List<String> failures = new ArrayList<>();

    Contest(List<Contender> contenders, Duration sampleTime, StopSignal stop) {
        this.contenders = contenders;
        this.stop = stop;
        this.sampleTime = sampleTime;
    }

    void run(Family family, long size) {
        List<Result> running = new ArrayList<>();
        family.rows().forEach(row -> running.add(new Result(family.name(), row, size, contenders.size())));
        try {
            load(family, size);
            for (int pass = 0; pass < 2 * PASSES; pass++) {
                for (Contender contender : contenders) {
                    contender.settle();
                }
                for (Result result : List.copyOf(running)) {
                    stop.check();
                    if ((pass < PASSES || result.ratio() < CLOSE_RATIO) && !sample(result, pass, size)) {
                        running.remove(result);
                        load(family, size);
                    }
                }
            }
            results.addAll(running);
        } catch (ToolException e) {
            stop.check();
            failures.add("loading %s (%d elements): %s".formatted(family.name(), size, e.getMessage()));
        }
    }

    /** Worst first. */
    List<Result> results() {
        return results.stream()
                .sorted(Comparator.comparingDouble(Result::ratio))
                .toList();
    }

    List<String> failures() {
        return failures;
    }

    private void load(Family family, long size) {
        for (Contender contender : contenders) {
            contender.load(family, size);
        }
    }

    /** Tells whether the row ran as it should. */
    private boolean sample(Result result, int pass, long size) {
        double allowedSeconds = sampleTime.toNanos() / 1e9 * MOST_SAMPLE_TIMES * (pass < PASSES ? 1 : 2);
        try {
            for (int server = 0; server < contenders.size(); server++) {
                if (result.cpuSeconds(server) < allowedSeconds) {
                    result.add(server, contenders.get(server).measure(result.row(), sampleTime));
                }
            }
            return true;
        } catch (ToolException e) {
            failures.add("%s (%d elements): %s".formatted(result.row(), size, e.getMessage()));
            return false;
        }
    }
}
