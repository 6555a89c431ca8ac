package dev.cinnabar.structures.hyperloglog;

import dev.cinnabar.bytes.Murmur;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.memory.Memory;
import dev.cinnabar.structures.Payload;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * One thread's tools for HyperLogLog values, with room for one union of them.
 *
 * <pre>
 * "HYLL" | form: 0 dense, 1 sparse | 3 unused bytes | cached count, top bit set when stale (8) | registers
 * </pre>
 *
 * The dense form packs 16,384 six-bit registers from the low bits up; {@link SparseRuns} has the other. A value is any
 * string that a client wrote, so it must pass {@link #isValid} before any other method sees it.
 */
public final class HyperLogLogs {
    public static final int REGISTERS = Registers.COUNT;
    public static final long CORRUPT = -1;

    static final int HEADER_BYTES = 16;
    public static final int EMPTY_BYTES = HEADER_BYTES + SparseRuns.EMPTY_BYTES;
    private static final int DENSE_BYTES = HEADER_BYTES + Registers.DENSE_BYTES;

    private static final int MAGIC = 0x4C4C5948;
    private static final int FORM = 4;
    private static final int CACHE = 8;
    private static final int DENSE = 0;
    private static final int SPARSE = 1;
    private static final long SEED = 0xadc83b19L;

    public enum Outcome {
        UNCHANGED,
        RAISED,
        /** The sparse form cannot take the change. Never leaves this package. */
        OUTGROWN,
        CORRUPT
    }

    private final Memory memory;
    private final SparseRuns runs;
    private final Registers union = new Registers();
    private final Estimator estimator = new Estimator();
    private final SparseRuns.Visitor tallyRun = (_, length, rank, _) -> estimator.add(rank, length);
    private final SparseRuns.Visitor absorbRun = (first, length, rank, _) -> {
        for (int i = 0; rank > 0 && i < length; i++) {
            union.raise(first + i, rank);
        }
    };
    private boolean unionHasDense;

    public HyperLogLogs(Memory memory) {
        this.memory = memory;
        runs = new SparseRuns(memory);
    }

    public void initialize(Payload value) {
        value.resize(EMPTY_BYTES);
        memory.putInt(value.address(), MAGIC);
        memory.putInt(value.address() + FORM, SPARSE);
        memory.putLong(value.address() + CACHE, Long.MIN_VALUE);
        runs.writeEmpty(value.address() + HEADER_BYTES);
    }

    /** Checks the header and the length. Faults among sparse runs are found by whatever walks them. */
    public boolean isValid(Payload value) {
        if (value.length() < HEADER_BYTES || memory.getInt(value.address()) != MAGIC) {
            return false;
        }
        int form = memory.getByte(value.address() + FORM);
        return form == SPARSE || (form == DENSE && value.length() == DENSE_BYTES);
    }

    public boolean isDense(Payload value) {
        return memory.getByte(value.address() + FORM) == DENSE;
    }

    /** Where a dense value has the element's register. */
    public static long denseOffsetOf(Slice element) {
        return HEADER_BYTES + (Murmur.hash(element, SEED) & (REGISTERS - 1)) * Registers.BITS / Byte.SIZE;
    }

    /** May overwrite the union. */
    public Outcome add(Payload value, Slice element, long maxSparseBytes) {
        long hash = Murmur.hash(element, SEED);
        int index = (int) hash & (REGISTERS - 1);
        int rank = 1 + Math.min(Long.numberOfTrailingZeros(hash >>> Registers.INDEX_BITS), Estimator.MAX_RANK - 1);
        Outcome outcome = isDense(value)
                ? raiseDense(value, index, rank)
                : runs.rewind().raise(value, index, rank, maxSparseBytes);
        if (outcome == Outcome.OUTGROWN) {
            outcome = makeDense(value) ? raiseDense(value, index, rank) : Outcome.CORRUPT;
        }
        if (outcome == Outcome.RAISED) {
            markStale(value);
        }
        return outcome;
    }

    private Outcome raiseDense(Payload value, int index, int rank) {
        // Two bytes that end with the register's last bit: for the first register they begin in the header.
        int end = (index + 1) * Registers.BITS - 1;
        long at = value.address() + HEADER_BYTES + (end >>> 3) - 1;
        int shift = Byte.SIZE + (end & 7) - (Registers.BITS - 1);
        int pair = memory.getShort(at);
        int increase = rank - ((pair >>> shift) & Registers.MASK);
        if (increase <= 0) {
            return Outcome.UNCHANGED;
        }
        memory.putShort(at, pair + (increase << shift));
        return Outcome.RAISED;
    }

    public boolean isStale(Payload value) {
        return memory.getLong(value.address() + CACHE) < 0;
    }

    /** The estimate, or {@link #CORRUPT}. This writes to a stale value, to cache the result. */
    public long count(Payload value) {
        if (isStale(value)) {
            estimator.clear();
            if (isDense(value)) {
                clearUnion();
                addToUnion(value);
                union.tally(estimator);
            } else if (!runs.forEach(value, tallyRun)) {
                return CORRUPT;
            }
            memory.putLong(value.address() + CACHE, estimator.estimate());
        }
        return memory.getLong(value.address() + CACHE);
    }

    /** Tells whether the value was sound. Overwrites the union. */
    public boolean makeDense(Payload value) {
        clearUnion();
        boolean sound = addToUnion(value);
        if (sound) {
            writeDense(value);
        }
        return sound;
    }

    public void clearUnion() {
        union.clear();
        unionHasDense = false;
    }

    /** Tells whether the value was sound. */
    public boolean addToUnion(Payload value) {
        if (!isDense(value)) {
            return runs.forEach(value, absorbRun);
        }
        union.absorbDense(memory, value.address() + HEADER_BYTES);
        unionHasDense = true;
        return true;
    }

    public long countUnion() {
        estimator.clear();
        union.tally(estimator);
        return estimator.estimate();
    }

    public int unionRegister(int index) {
        return union.get(index);
    }

    /** Stores the union in a value that is empty or part of it. */
    public void storeUnion(Payload value, long maxSparseBytes) {
        boolean dense = unionHasDense;
        runs.rewind();
        for (int index = union.nextUsed(0); !dense && index < REGISTERS; index = union.nextUsed(index + 1)) {
            dense = runs.raise(value, index, union.get(index), maxSparseBytes) == Outcome.OUTGROWN;
        }
        if (dense) {
            writeDense(value);
        }
        markStale(value);
    }

    /** The runs of a sparse value as PFDEBUG DECODE shows them, or null if they are corrupt. */
    public @Nullable String describeRuns(Payload value) {
        StringJoiner text = new StringJoiner(" ");
        boolean sound = runs.forEach(
                value,
                (_, length, rank, bytes) ->
                        text.add((rank > 0 ? "v:" + rank + "," : bytes == 1 ? "z:" : "Z:") + length));
        return sound ? text.toString() : null;
    }

    private void writeDense(Payload value) {
        value.resize(DENSE_BYTES);
        memory.putByte(value.address() + FORM, DENSE);
        union.writeDense(memory, value.address() + HEADER_BYTES);
    }

    private void markStale(Payload value) {
        memory.putLong(value.address() + CACHE, memory.getLong(value.address() + CACHE) | Long.MIN_VALUE);
    }
}
