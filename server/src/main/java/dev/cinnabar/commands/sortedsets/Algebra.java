package dev.cinnabar.commands.sortedsets;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.structures.sorted.Draft;
import java.util.Arrays;
import java.util.Comparator;

/**
 * Unions, intersections and differences of sets and sorted sets. One thread's tool.
 *
 * <p>Sources are merged smallest first, as in Redis: the order decides the last digits of a sum.
 */
final class Algebra {
    private static final Comparator<Source> SMALLEST_FIRST = Comparator.comparingLong(Source::size);

    private final SourceView walked;
    private final SourceView probed;
    private long found;

    Algebra(Workspace workspace) {
        walked = new SourceView(workspace);
        probed = new SourceView(workspace);
    }

    /** Throws WRONGTYPE for anything but a set, a sorted set or a missing key. */
    Source source(Slice key) {
        return walked.read(key);
    }

    void union(Source[] sources, Aggregate aggregate, Draft result) {
        Arrays.sort(sources, SMALLEST_FIRST);
        result.reserve(sources[sources.length - 1].size());
        for (Source source : sources) {
            walked.walk(source, (member, score) -> {
                result.accumulate(member, Aggregate.orZero(aggregate.weigh(score, source.weight())), aggregate);
                return true;
            });
        }
        result.sort();
    }

    void intersection(Source[] sources, Aggregate aggregate, Draft result) {
        Arrays.sort(sources, SMALLEST_FIRST);
        walked.walk(sources[0], (member, score) -> {
            double total = scoreInAll(sources, aggregate, member, score);
            if (!Double.isNaN(total)) {
                result.add(member, total);
            }
            return true;
        });
    }

    long intersectionSize(Source[] sources, long limit) {
        Arrays.sort(sources, SMALLEST_FIRST);
        found = 0;
        walked.walk(
                sources[0],
                (member, score) -> Double.isNaN(scoreInAll(sources, Aggregate.SUM, member, score)) || ++found < limit);
        return found;
    }

    /** Looks each member of the first source up in the others, unless walking those is less work. */
    void difference(Source[] sources, Draft result) {
        long allMembers = 0;
        for (Source source : sources) {
            allMembers += source.size();
        }
        boolean looksUp = sources[0].size() * sources.length / 2 <= allMembers;
        walked.walk(sources[0], (member, score) -> {
            if (!looksUp || !isInOthers(sources, member)) {
                result.add(member, score);
            }
            return true;
        });
        for (int i = 1; !looksUp && i < sources.length; i++) {
            walked.walk(sources[i], (member, _) -> {
                result.view().remove(member);
                return true;
            });
        }
    }

    /** NaN if one of the sources lacks the member. */
    private double scoreInAll(Source[] sources, Aggregate aggregate, Slice member, double firstScore) {
        double total = Aggregate.orZero(aggregate.weigh(firstScore, sources[0].weight()));
        for (int i = 1; i < sources.length; i++) {
            double score = probed.score(sources[i], member);
            if (Double.isNaN(score)) {
                return score;
            }
            total = aggregate.applyAsDouble(total, aggregate.weigh(score, sources[i].weight()));
        }
        return total;
    }

    private boolean isInOthers(Source[] sources, Slice member) {
        for (int i = 1; i < sources.length; i++) {
            if (!Double.isNaN(probed.score(sources[i], member))) {
                return true;
            }
        }
        return false;
    }
}
