package dev.cinnabar.app.bench;

import java.util.Collection;
import java.util.List;

/** Of samples, of which there is at least one. */
public final class Averages {
    private Averages() {}

    public static double median(Collection<Double> samples) {
        List<Double> sorted = samples.stream().sorted().toList();
        return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
    }

    public static double geometricMean(Collection<Double> samples) {
        return Math.exp(samples.stream().mapToDouble(Math::log).average().orElseThrow());
    }
}
