package dev.cinnabar.bench;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The soak's conditions. Each finding becomes a row of a Markdown table, and may fail. */
final class SoakReport {
    private static final double LONGEST_PAUSE_MILLIS = 5;
    private static final double MOST_GROWTH = 0.03;
    private static final int PERIODS = 6;
    private static final int EXAMPLES = 5;

    private final List<String> rows = new ArrayList<>(List.of("| What | Found | Holds |", "|---|---|---|"));
    private boolean passed = true;

    boolean passed() {
        return passed;
    }

    void note(String what, String found) {
        rows.add("| %s | %s | |".formatted(what, found));
    }

    /** A soak in which this never happened shows nothing about it. */
    void happened(String what, double times) {
        judge(what, "%,.0f".formatted(times), times > 0);
    }

    /** The samples are evenly spread over the run. Its first third is for filling up and warming up. */
    void levelsOff(String what, List<Double> megabytes) {
        double growth = median(megabytes, 2, 3) / median(megabytes, 1, 3) - 1;
        double peak = megabytes.stream().mapToDouble(x -> x).max().orElseThrow();
        String found = "%s; peak %.0f; last third %+.1f%%".formatted(course(megabytes), peak, 100 * growth);
        judge(what, found, growth <= MOST_GROWTH);
    }

    /** A log without pauses was not understood, as this load cannot run without any. */
    void pausesAreShort(String what, GcLog log) {
        List<GcLog.Pause> tooLong = log.over(LONGEST_PAUSE_MILLIS);
        String found = "%s; %d over %.0f ms".formatted(log.summary(), tooLong.size(), LONGEST_PAUSE_MILLIS);
        String when = tooLong.isEmpty()
                ? ""
                : ", the last after %d s".formatted(tooLong.getLast().second());
        judge(what, found + when, tooLong.isEmpty() && !log.pauses().isEmpty());
    }

    void noErrors(Map<String, Long> errors) {
        String examples = errors.entrySet().stream()
                .limit(EXAMPLES)
                .map(error -> "%,d of `%s`".formatted(error.getValue(), error.getKey()))
                .collect(joining("; "));
        judge("Unexpected errors", errors.isEmpty() ? "0" : examples, errors.isEmpty());
    }

    void equal(String what, Contents copy, Contents original) {
        List<String> keys = copy.keysThatDiffer(original);
        String difference = keys.isEmpty()
                ? ""
                : "; %,d differ, such as %s".formatted(keys.size(), keys.subList(0, Math.min(EXAMPLES, keys.size())));
        judge(
                what,
                copy.digest() + difference,
                keys.isEmpty() && !original.checksums().isEmpty());
    }

    /** The median of each sixth of the run. */
    static String course(List<Double> samples) {
        return IntStream.range(0, PERIODS)
                .mapToObj(period -> "%.0f".formatted(median(samples, period, PERIODS)))
                .collect(joining(", "));
    }

    @Override
    public String toString() {
        return String.join("\n", rows);
    }

    private void judge(String what, String found, boolean holds) {
        rows.add("| %s | %s | %s |".formatted(what, found, holds ? "yes" : "**NO**"));
        passed &= holds;
    }

    private static double median(List<Double> samples, int part, int parts) {
        List<Double> sorted =
                samples.subList(samples.size() * part / parts, samples.size() * (part + 1) / parts).stream()
                        .sorted()
                        .toList();
        return sorted.get(sorted.size() / 2);
    }
}
