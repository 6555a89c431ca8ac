package dev.cinnabar.structures.hyperloglog;

import dev.cinnabar.bytes.Scratch;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.memory.Allocator;
import dev.cinnabar.structures.LoosePayload;
import org.jspecify.annotations.Nullable;

/** PFSELFTEST: counts distinct elements in both forms, which must agree with each other and come near the truth. */
public final class SelfTest {
    private static final int ELEMENTS = 1_000_000;

    /** Six standard errors. */
    private static final double TOLERANCE = 6 * 1.04 / Math.sqrt(Registers.COUNT);

    private SelfTest() {}

    /** What went wrong, or null. */
    public static @Nullable String run(Allocator allocator, long maxSparseBytes) {
        var counters = new HyperLogLogs(allocator.memory());
        var dense = new LoosePayload(allocator);
        var growing = new LoosePayload(allocator);
        var scratch = new Scratch();
        try {
            counters.initialize(growing);
            counters.initialize(dense);
            counters.makeDense(dense);
            int added = 0;
            for (int checkpoint = 1; checkpoint <= ELEMENTS; checkpoint *= 10) {
                while (added < checkpoint) {
                    Slice element = scratch.text(added++);
                    counters.add(dense, element, maxSparseBytes);
                    counters.add(growing, element, maxSparseBytes);
                }
                long count = counters.count(dense);
                if (count != counters.count(growing)) {
                    return "the sparse and dense forms disagree after " + added + " elements";
                }
                if (Math.abs(count - added) > Math.ceil(TOLERANCE * added)) {
                    return added + " elements were counted as " + count;
                }
            }
            return null;
        } finally {
            dense.resize(0);
            growing.resize(0);
        }
    }
}
