package dev.cinnabar.commands.sortedsets;

import dev.cinnabar.keyspace.Entry;
import org.jspecify.annotations.Nullable;

/** One operand of {@link Algebra}: a set, a sorted set, or with no entry a missing key. */
record Source(@Nullable Entry entry, long size, double weight) {
    Source weighted(double newWeight) {
        return new Source(entry, size, newWeight);
    }
}
