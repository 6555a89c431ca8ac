package dev.cinnabar.structures.hyperloglog;

import dev.cinnabar.memory.Memory;
import dev.cinnabar.structures.Payload;
import dev.cinnabar.structures.hyperloglog.HyperLogLogs.Outcome;

/**
 * Reads and edits the sparse form, a sequence of runs of equal registers:
 *
 * <pre>
 * 00llllll            1 to 64 zeros
 * 01llllll llllllll   1 to 16,384 zeros
 * 1rrrrrll            1 to 4 registers of rank 1 to 32
 * </pre>
 *
 * Lengths and ranks are stored less one. The same registers have many spellings, and edits make the one that Redis
 * makes. Clients can write any bytes here, so every step checks where the value ends.
 */
final class SparseRuns {
    static final int EMPTY_BYTES = 2;

    private static final int LONG_ZEROS = 0x40;
    private static final int RANKED = 0x80;
    private static final int MAX_SHORT_ZEROS = 64;
    private static final int MAX_RANKED_RUN = 4;
    private static final int MAX_RANK = 32;

    /** How many steps after an edit may join neighbouring runs. */
    private static final int JOINING_STEPS = 5;

    interface Visitor {
        void visit(int first, int length, int rank, int bytes);
    }

    private final Memory memory;

    // Where the next search starts: a run two before the latest edit, which no later edit can reach.
    private long resumeOffset;
    private int resumeRegister;

    SparseRuns(Memory memory) {
        this.memory = memory;
    }

    void writeEmpty(long address) {
        putRun(address, 0, Registers.COUNT);
    }

    /** Tells whether the runs cover the registers exactly. The visitor sees none that goes beyond them. */
    boolean forEach(Payload value, Visitor visitor) {
        long end = value.address() + value.length();
        int first = 0;
        for (long at = value.address() + HyperLogLogs.HEADER_BYTES; at < end; ) {
            int code = memory.getByte(at);
            int length = length(code, at, end);
            if (first + length > Registers.COUNT) {
                return false;
            }
            visitor.visit(first, length, rank(code), bytes(code));
            first += length;
            at += bytes(code);
        }
        return first == Registers.COUNT;
    }

    /** Must precede {@link #raise} unless that goes on to a higher register of the same value. */
    SparseRuns rewind() {
        resumeOffset = HyperLogLogs.HEADER_BYTES;
        resumeRegister = 0;
        return this;
    }

    Outcome raise(Payload value, int index, int rank, long maxBytes) {
        if (rank > MAX_RANK) {
            return Outcome.OUTGROWN;
        }
        long start = value.address();
        long end = start + value.length();
        long at = start + resumeOffset;
        long previous = at;
        int previousFirst = resumeRegister;
        for (int before = index - resumeRegister; at < end; ) {
            int code = memory.getByte(at);
            int length = length(code, at, end);
            if (length > Registers.COUNT) {
                break;
            }
            if (before < length) {
                if (rank(code) >= rank) {
                    return Outcome.UNCHANGED;
                }
                int after = length - before - 1;
                int growth = runBytes(before) + 1 + runBytes(after) - bytes(code);
                if (growth > 0 && value.length() + (long) growth > maxBytes) {
                    return Outcome.OUTGROWN;
                }
                shiftTail(value, at - start + bytes(code), growth);
                long middle = putRun(value.address() + at - start, rank(code), before);
                putRun(putRun(middle, rank, 1), rank(code), after);
                joinNeighbours(value, previous - start);
                return Outcome.RAISED;
            }
            resumeOffset = previous - start;
            resumeRegister = previousFirst;
            previous = at;
            previousFirst = index - before;
            before -= length;
            at += bytes(code);
        }
        return Outcome.CORRUPT;
    }

    private void joinNeighbours(Payload value, long from) {
        long offset = from;
        for (int step = 0; step < JOINING_STEPS && offset + 1 < value.length(); step++) {
            long at = value.address() + offset;
            int code = memory.getByte(at);
            int next = memory.getByte(at + 1);
            int joined = shortLength(code) + shortLength(next);
            if (code >= RANKED && rank(next) == rank(code) && joined <= MAX_RANKED_RUN) {
                putRun(at, rank(code), joined);
                shiftTail(value, offset + 2, -1);
            } else {
                offset += bytes(code);
            }
        }
    }

    private void shiftTail(Payload value, long from, int distance) {
        int length = value.length();
        if (distance > 0) {
            value.resize(length + distance);
        }
        if (distance != 0) {
            memory.copy(value.address() + from, value.address() + from + distance, length - from);
        }
        if (distance < 0) {
            value.resize(length + distance);
        }
    }

    /** Returns the address after the run. An empty run takes no bytes. */
    private long putRun(long at, int rank, int length) {
        int bytes = runBytes(length);
        if (bytes == 1) {
            memory.putByte(at, (rank == 0 ? 0 : RANKED | ((rank - 1) << 2)) | (length - 1));
        } else if (bytes == 2) {
            memory.putByte(at, LONG_ZEROS | ((length - 1) >>> Byte.SIZE));
            memory.putByte(at + 1, length - 1);
        }
        return at + bytes;
    }

    private static int runBytes(int length) {
        return length > MAX_SHORT_ZEROS ? 2 : Math.min(length, 1);
    }

    /** A run that the end cuts in half is given an impossible length. */
    private int length(int code, long at, long end) {
        if (bytes(code) == 1) {
            return shortLength(code);
        }
        return at + 1 < end ? ((code - LONG_ZEROS) << Byte.SIZE) + memory.getByte(at + 1) + 1 : Registers.COUNT + 1;
    }

    /** Without a branch, as zeros and ranks alternate unpredictably. */
    private static int shortLength(int code) {
        return (code & (0x3F >>> ((code >>> 7) * 4))) + 1;
    }

    private static int rank(int code) {
        return (code >>> 7) * (((code >>> 2) & 0x1F) + 1);
    }

    private static int bytes(int code) {
        return (code & (RANKED | LONG_ZEROS)) == LONG_ZEROS ? 2 : 1;
    }
}
