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
    private static final int IMPOSSIBLE_LENGTH = Registers.COUNT + 1;
    private static final long EACH_BYTE = 0x0101_0101_0101_0101L;

    /** How many steps after an edit may join neighbouring runs. */
    private static final int JOINING_STEPS = 5;

    interface Visitor {
        void visit(int first, int length, int rank, int bytes);
    }

    private final Memory memory;

    // Where the next search starts: a run at least two before the latest edit, which no later edit can reach.
    private long resumeOffset;
    private int resumeRegister;

    // What the search found: the run before, the run itself, and its registers on either side of the one sought.
    private long previousOffset;
    private long foundOffset;
    private int foundBefore;
    private int foundAfter;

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
        if (!seek(value, index)) {
            return Outcome.CORRUPT;
        }
        int code = memory.getByte(value.address() + foundOffset);
        if (rank(code) >= rank) {
            return Outcome.UNCHANGED;
        }
        int growth = runBytes(foundBefore) + 1 + runBytes(foundAfter) - bytes(code);
        if (growth > 0 && value.length() + (long) growth > maxBytes) {
            return Outcome.OUTGROWN;
        }
        shiftTail(value, foundOffset + bytes(code), growth);
        long middle = putRun(value.address() + foundOffset, rank(code), foundBefore);
        putRun(putRun(middle, rank, 1), rank(code), foundAfter);
        joinNeighbours(value, previousOffset);
        return Outcome.RAISED;
    }

    /** Tells whether a sound run holds the register. It passes over eight one-byte runs at a time where it can. */
    private boolean seek(Payload value, int index) {
        long start = value.address();
        long end = start + value.length();
        previousOffset = resumeOffset;
        int previousFirst = resumeRegister;
        int first = resumeRegister;
        for (long at = start + resumeOffset; at < end; ) {
            int eight = at + Long.BYTES <= end ? lengthOfEight(memory.getLong(at)) : IMPOSSIBLE_LENGTH;
            boolean leaps = first + eight <= index;
            long last = leaps ? at + Long.BYTES - 1 : at;
            int code = memory.getByte(last);
            int length = length(code, last, end);
            if (!leaps && index < first + length) {
                foundOffset = at - start;
                foundBefore = index - first;
                foundAfter = length - foundBefore - 1;
                return length != IMPOSSIBLE_LENGTH;
            }
            first += leaps ? eight : length;
            resumeOffset = previousOffset;
            resumeRegister = previousFirst;
            previousOffset = last - start;
            previousFirst = first - length;
            at = last + bytes(code);
        }
        return false;
    }

    /** The registers of eight runs, or an impossible number if one of them takes two bytes. */
    private static int lengthOfEight(long codes) {
        if ((codes & ~(codes >>> 1) & (EACH_BYTE * LONG_ZEROS)) != 0) {
            return IMPOSSIBLE_LENGTH;
        }
        long lengths = codes & (EACH_BYTE * 0x3F - ((codes >>> 7) & EACH_BYTE) * 0x3C);
        long pairs = (lengths + (lengths >>> Byte.SIZE)) & 0x00FF_00FF_00FF_00FFL;
        return (int) ((pairs * 0x0001_0001_0001_0001L) >>> 48) + Long.BYTES;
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
        return at + 1 < end ? ((code - LONG_ZEROS) << Byte.SIZE) + memory.getByte(at + 1) + 1 : IMPOSSIBLE_LENGTH;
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
