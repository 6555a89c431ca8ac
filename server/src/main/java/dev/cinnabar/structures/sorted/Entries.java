package dev.cinnabar.structures.sorted;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.memory.Memory;
import dev.cinnabar.structures.Prefixed;

/**
 * The bytes of one member and its score, the same in both forms of a sorted set.
 *
 * <pre>
 * entry  {@link Prefixed} member | tag | 0 to 8 bytes of score
 * tag    1 to 7: a whole number of that width follows; 8: a double follows; above: the score is the tag less 9
 * </pre>
 */
final class Entries {
    private static final int DOUBLE_TAG = Double.BYTES;
    private static final int ZERO_TAG = DOUBLE_TAG + 1;
    private static final int LARGEST_IN_TAG = 255 - ZERO_TAG;

    private Entries() {}

    static int size(Slice member, double score) {
        return size(member.length(), score);
    }

    static int size(int memberLength, double score) {
        return Prefixed.size(memberLength) + scoreBytes(tagFor(score));
    }

    static int size(Memory memory, long entry) {
        long tagAt = Prefixed.end(memory, entry);
        return (int) (tagAt - entry) + scoreBytes(memory.getByte(tagAt));
    }

    /** Returns the address after it. */
    static long write(Memory memory, long entry, Slice member, double score) {
        long tagAt = Prefixed.write(memory, entry, member);
        int tag = tagFor(score);
        memory.putByte(tagAt, tag);
        if (tag == DOUBLE_TAG) {
            memory.putDouble(tagAt + 1, score);
        } else if (tag < DOUBLE_TAG) {
            memory.putSigned(tagAt + 1, tag, (long) score);
        }
        return tagAt + scoreBytes(tag);
    }

    static double score(Memory memory, long entry) {
        long tagAt = Prefixed.end(memory, entry);
        int tag = memory.getByte(tagAt);
        if (tag == DOUBLE_TAG) {
            return memory.getDouble(tagAt + 1);
        }
        return (double) (tag < DOUBLE_TAG ? memory.getSigned(tagAt + 1, tag) : tag - ZERO_TAG);
    }

    static int compareMember(Memory memory, long entry, Slice member) {
        int length = Prefixed.length(memory, entry);
        return memory.compare(entry + Prefixed.prefixBytes(length), length, member);
    }

    private static int tagFor(double score) {
        long whole = (long) score;
        if (Double.doubleToRawLongBits((double) whole) != Double.doubleToRawLongBits(score)) {
            return DOUBLE_TAG;
        }
        return whole >= 0 && whole <= LARGEST_IN_TAG ? ZERO_TAG + (int) whole : Memory.signedWidth(whole);
    }

    private static int scoreBytes(int tag) {
        return tag < ZERO_TAG ? 1 + tag : 1;
    }
}
