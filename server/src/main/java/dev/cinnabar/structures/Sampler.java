package dev.cinnabar.structures;

import dev.cinnabar.memory.Allocator;
import dev.cinnabar.memory.Memory;
import java.util.function.BooleanSupplier;
import java.util.function.LongConsumer;
import java.util.random.RandomGenerator;

/**
 * Draws uniform samples from a {@link Population}; one thread's tool. The time taken is proportional to the sample if the
 * population is {@link Population.Direct direct}, and otherwise to the sample plus one walk.
 */
public final class Sampler {
    /** A step of a walk costs about this many times less than a direct pick. */
    private static final int STEPS_PER_PICK = 8;

    /** A sample up to this size is always picked directly, which also leaves it in random order. */
    private static final int SMALL_SAMPLE = 32;

    private static final long GOLDEN_RATIO = 0x9e3779b97f4a7c15L;

    private final Allocator allocator;
    private final Memory memory;
    private final RandomGenerator random;
    private final LongList handles = new LongList();
    private final Selection selection = new Selection();

    public Sampler(Allocator allocator, RandomGenerator random) {
        this.allocator = allocator;
        this.memory = allocator.memory();
        this.random = random;
    }

    /** How many elements {@link #sample} visits. */
    public static long sampleSize(long populationSize, long count) {
        return count < 0 && populationSize > 0 ? -count : Math.clamp(count, 0, populationSize);
    }

    /** The population must not be empty. */
    public long one(Population population) {
        return population.random(random);
    }

    /**
     * Visits {@code count} different elements, or if it is negative {@code -count} that may repeat. Nothing bounds the
     * latter, so it ends early once {@code abandoned} says so.
     */
    public void sample(Population population, long count, LongConsumer visitor, BooleanSupplier abandoned) {
        if (count >= 0) {
            distinct(population, count, visitor);
        } else if (population.size() > 0) {
            withRepeats(population, -count, visitor, abandoned);
        }
    }

    /** Visits {@code count} different elements, or all. Unless the population is direct, they keep its order. */
    public void distinct(Population population, long count, LongConsumer visitor) {
        long size = population.size();
        if (count >= size) {
            population.forEach(visitor);
        } else if (population instanceof Population.Direct direct
                && count <= Math.max(SMALL_SAMPLE, size / STEPS_PER_PICK)) {
            pickDistinct(direct, count, visitor);
        } else {
            population.forEach(selection.of(count, size, visitor));
        }
    }

    private void withRepeats(Population population, long count, LongConsumer visitor, BooleanSupplier abandoned) {
        Population.Direct direct = population instanceof Population.Direct it ? it : null;
        if (direct == null) {
            list(population);
        }
        for (long left = count; left > 0 && !abandoned.getAsBoolean(); left--) {
            visitor.accept(direct == null ? anyListed() : direct.random(random));
        }
    }

    private void list(Population population) {
        handles.clear();
        population.forEach(handles);
    }

    private long anyListed() {
        return handles.get(random.nextInt(handles.size()));
    }

    /** Picks again after a repeat. The handles seen are kept off the heap, in an open-addressed table at most half full. */
    private void pickDistinct(Population.Direct population, long count, LongConsumer visitor) {
        int bits = Long.SIZE - Long.numberOfLeadingZeros(count) + 1;
        long bytes = (long) Long.BYTES << bits;
        long seen = allocator.allocate(bytes);
        try {
            memory.fill(seen, bytes, 0);
            for (long left = count; left > 0; ) {
                long handle = population.random(random);
                if (markSeen(seen, bits, handle)) {
                    visitor.accept(handle);
                    left--;
                }
            }
        } finally {
            allocator.free(seen, bytes);
        }
    }

    /** False if it was seen before. */
    private boolean markSeen(long seen, int bits, long handle) {
        long mask = (1L << bits) - 1;
        for (long index = (handle * GOLDEN_RATIO) >>> (Long.SIZE - bits); ; index = (index + 1) & mask) {
            long slot = seen + index * Long.BYTES;
            long occupant = memory.getLong(slot);
            if (occupant == 0 || occupant == ~handle) {
                memory.putLong(slot, ~handle);
                return occupant == 0;
            }
        }
    }

    /** Knuth's Algorithm S: each element of a walk is taken with the chance of those wanted to those left. */
    private final class Selection implements LongConsumer {
        private long wanted;
        private long left;
        private LongConsumer visitor = handles;

        Selection of(long count, long size, LongConsumer newVisitor) {
            wanted = count;
            left = size;
            visitor = newVisitor;
            return this;
        }

        @Override
        public void accept(long handle) {
            // Scaling a random fraction avoids a division. Its bias, below 2^-31, is too small to measure.
            if (Math.unsignedMultiplyHigh(random.nextLong(), left--) < wanted) {
                wanted--;
                visitor.accept(handle);
            }
        }
    }
}
