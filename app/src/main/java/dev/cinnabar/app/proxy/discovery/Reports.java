package dev.cinnabar.app.proxy.discovery;

import static java.util.Objects.requireNonNull;

import dev.cinnabar.app.proxy.settings.Endpoint;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The last reports of a pool's Sentinels, and which of them counts for each group. Not thread-safe.
 *
 * <p>The highest configuration epoch counts, so a Sentinel that missed a failover cannot undo it. A tie goes to the
 * first Sentinel that still answers, or else to the last that fell silent.
 *
 * <p>A group that is monitored afresh starts again at epoch 0, so a silent Sentinel's report must not last for ever. It
 * is dropped once a majority answers for the group that has at some time reported that epoch or a later one, and so has
 * not missed the failover. A minority will not do, as one Sentinel may have restarted from an old file.
 */
final class Reports {
    /** The heirs are the replicas that could be promoted, or just have been. */
    record Group(long epoch, Endpoint primary, List<Endpoint> replicas, int heirs) {}

    /** Both maps are by the group's name, and are never changed. */
    private record Report(Map<String, Group> groups, Map<String, Long> highestEpochs, long silentSinceNanos) {
        static final long NEVER = Long.MAX_VALUE;
        static final Report NONE = new Report(Map.of(), Map.of(), Long.MIN_VALUE);

        Group on(String name) {
            return requireNonNull(groups.get(name));
        }

        boolean answers() {
            return silentSinceNanos == NEVER;
        }

        boolean supersedes(String name, long epoch) {
            return answers() && groups.containsKey(name) && highestEpochs.getOrDefault(name, 0L) >= epoch;
        }
    }

    /** In the file's order. */
    private final Map<Endpoint, Report> bySentinel = new LinkedHashMap<>();

    Reports(List<Endpoint> sentinels) {
        sentinels.forEach(sentinel -> bySentinel.put(sentinel, Report.NONE));
    }

    /** Takes over those of the Sentinels that both have. */
    void remember(Reports earlier) {
        bySentinel.replaceAll(earlier.bySentinel::getOrDefault);
    }

    boolean hasSentinels() {
        return !bySentinel.isEmpty();
    }

    boolean anyAnswers() {
        return bySentinel.values().stream().anyMatch(Report::answers);
    }

    Optional<Group> group(String name) {
        return bySentinel.values().stream()
                .filter(report -> report.groups.containsKey(name))
                .max(Comparator.comparingLong((Report report) -> report.on(name).epoch)
                        .thenComparingLong(Report::silentSinceNanos))
                .map(report -> report.on(name));
    }

    /** Returns whether that is news. */
    boolean answered(Endpoint sentinel, Map<String, Group> groups) {
        Map<String, Long> highest = new HashMap<>(last(sentinel).highestEpochs);
        groups.forEach((name, group) -> highest.merge(name, group.epoch, Math::max));
        return file(sentinel, new Report(groups, highest, Report.NEVER));
    }

    /** Returns whether that is news. */
    boolean failed(Endpoint sentinel, long nowNanos) {
        Report last = last(sentinel);
        return last.answers() && file(sentinel, new Report(last.groups, last.highestEpochs, nowNanos));
    }

    private Report last(Endpoint sentinel) {
        return bySentinel.getOrDefault(sentinel, Report.NONE);
    }

    private boolean file(Endpoint sentinel, Report latest) {
        Map<Endpoint, Report> before = Map.copyOf(bySentinel);
        bySentinel.put(sentinel, latest);
        bySentinel.replaceAll((_, report) -> report.answers() ? report : withoutSuperseded(report));
        return !bySentinel.equals(before);
    }

    private Report withoutSuperseded(Report silent) {
        Map<String, Group> kept = new HashMap<>(silent.groups);
        kept.entrySet().removeIf(group -> isSuperseded(group.getKey(), group.getValue().epoch));
        return new Report(kept, silent.highestEpochs, silent.silentSinceNanos);
    }

    private boolean isSuperseded(String name, long epoch) {
        long votes = bySentinel.values().stream()
                .filter(report -> report.supersedes(name, epoch))
                .count();
        return votes > bySentinel.size() / 2;
    }
}
