package dev.cinnabar.rdb;

import static dev.cinnabar.rdb.Soundness.require;

import dev.cinnabar.bytes.LittleEndian;
import dev.cinnabar.bytes.Scratch;
import dev.cinnabar.bytes.Slice;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * LZF, a word at a time.
 *
 * <pre>
 * 000lllll                       l + 1 literal bytes follow
 * lllddddd dddddddd              repeat l + 2 bytes from d + 1 back, for l up to 6
 * 111ddddd llllllll dddddddd     repeat l + 9 bytes
 * </pre>
 *
 * <p>An instance is one thread's compressor.
 */
final class Lzf {
    /** Three bytes can stand for 264. */
    static final int GREATEST_EXPANSION = 88;

    private static final int LONGEST_LITERALS = 32;
    private static final int LENGTH_SHIFT = 5;
    private static final int LONG_REPEAT = 7;
    private static final int UNSTATED_LENGTH = 2;
    private static final int LONGEST_REPEAT = UNSTATED_LENGTH + LONG_REPEAT + 255;
    private static final int FARTHEST = 1 << 13;
    private static final int SHORT_COPY = 2 * Long.BYTES;
    private static final int HASH_BITS = 12;
    private static final int SHORTEST_COMPRESSED = 21;
    private static final int KEPT_BYTES = 1 << 20;
    private static final String DAMAGED = "a compressed string is damaged";

    /** Room for a last run of literals and a last repeat, once the output is known to be too long. */
    private static final int SLACK_BYTES = 2 * LONGEST_LITERALS;

    // Trying costs more than all else that writing a string does, and strings of one size tend to be alike. So after a
    // run of failures, only a sample of that size is tried, until one succeeds.
    private static final int FAILURES_BEFORE_SAMPLING = 64;
    private static final int SAMPLE = 32;

    private final long[] failuresBySize = new long[Integer.SIZE];

    /** Where each hash of four bytes was last seen. All texts count as one, with gaps that no repeat can span. */
    private int[] lastSeen = {};

    private int clock = Integer.MAX_VALUE;
    private byte[] output = {};

    /** Whether to try a string of this length. If so, {@link #compress} must follow. */
    boolean isWorthTrying(int length) {
        if (length < SHORTEST_COMPRESSED) {
            return false;
        }
        long failures = failuresBySize[Integer.numberOfLeadingZeros(length)]++;
        return failures < FAILURES_BEFORE_SAMPLING || failures % SAMPLE == 0;
    }

    void forgetFailures() {
        Arrays.fill(failuresBySize, 0);
    }

    /** Returns null unless that saves space. The result holds until the next call. */
    @Nullable
    Slice compress(Slice data) {
        int mostBytes = Math.min(data.length() - Integer.BYTES - 1, Rdb.LONGEST_STRING - SLACK_BYTES);
        if (output.length < mostBytes + SLACK_BYTES) {
            output = new byte[mostBytes + SLACK_BYTES];
        }
        if ((long) clock + data.length() + FARTHEST >= Integer.MAX_VALUE) {
            lastSeen = new int[1 << HASH_BITS];
            clock = 0;
        }
        int size = encode(data.array(), data.offset(), data.offset() + data.length(), mostBytes);
        clock = (int) Math.min((long) clock + data.length() + FARTHEST, Integer.MAX_VALUE);
        byte[] result = output;
        if (output.length > KEPT_BYTES) {
            output = new byte[0];
        }
        if (size > mostBytes) {
            return null;
        }
        failuresBySize[Integer.numberOfLeadingZeros(data.length())] = 0;
        return new Slice().wrap(result, 0, size);
    }

    /** Returns the size of the output, and gives up soon after that has passed the limit. */
    private int encode(byte[] text, int from, int to, int mostBytes) {
        int[] seen = lastSeen;
        int origin = clock + FARTHEST + 1 - from;
        int size = 0;
        int literals = from;
        int distance = 0;
        for (int at = from; at <= to - Integer.BYTES && size <= mostBytes; ) {
            int word = LittleEndian.getInt(text, at);
            // Elements tend to be of one size, so the last distance is tried first, which needs no lookup.
            if (distance == 0 || LittleEndian.getInt(text, at - distance) != word) {
                int slot = (word * 0x9e3779b1) >>> -HASH_BITS;
                int found = origin + at - seen[slot];
                seen[slot] = origin + at;
                if (found <= 0 || found > FARTHEST || LittleEndian.getInt(text, at - found) != word) {
                    if (++at - literals == LONGEST_LITERALS) {
                        size = putLiterals(text, literals, at, size);
                        literals = at;
                    }
                    continue;
                }
                distance = found;
            }
            int length = repeatLength(text, at, distance, Math.min(to - at, LONGEST_REPEAT));
            size = putRepeat(length, distance, putLiterals(text, literals, at, size));
            at += length;
            literals = at;
        }
        for (; literals < to && size <= mostBytes; literals += LONGEST_LITERALS) {
            size = putLiterals(text, literals, Math.min(to, literals + LONGEST_LITERALS), size);
        }
        return size;
    }

    private static int repeatLength(byte[] text, int at, int distance, int most) {
        int length = Integer.BYTES;
        for (; length + Long.BYTES <= most; length += Long.BYTES) {
            long differences =
                    LittleEndian.getLong(text, at + length) ^ LittleEndian.getLong(text, at + length - distance);
            if (differences != 0) {
                return length + Long.numberOfTrailingZeros(differences) / Byte.SIZE;
            }
        }
        while (length < most && text[at + length] == text[at + length - distance]) {
            length++;
        }
        return length;
    }

    private int putLiterals(byte[] text, int from, int to, int at) {
        if (from == to) {
            return at;
        }
        output[at] = (byte) (to - from - 1);
        copy(text, from, output, at + 1, to - from);
        return at + 1 + to - from;
    }

    private int putRepeat(int length, int distance, int at) {
        int stated = length - UNSTATED_LENGTH;
        int high = (distance - 1) >>> Byte.SIZE;
        int low = (distance - 1) & 0xff;
        if (stated < LONG_REPEAT) {
            LittleEndian.putInt(output, at, stated << LENGTH_SHIFT | high | low << Byte.SIZE);
            return at + 2;
        }
        LittleEndian.putInt(
                output,
                at,
                LONG_REPEAT << LENGTH_SHIFT | high | (stated - LONG_REPEAT) << Byte.SIZE | low << Short.SIZE);
        return at + 3;
    }

    /** The compressed bytes must not lie in the scratch space. */
    static Slice expand(Slice compressed, int length, Scratch scratch) throws RdbException {
        require(
                length <= (long) compressed.length() * GREATEST_EXPANSION,
                "a compressed string claims an impossible length");
        Slice text = scratch.take(length);
        byte[] target = text.array();
        byte[] source = compressed.array();
        int end = compressed.offset() + compressed.length();
        int size = 0;
        for (int at = compressed.offset(), count; at < end; size += count) {
            int head = Byte.toUnsignedInt(source[at]);
            if (head < LONGEST_LITERALS) {
                count = head + 1;
                require(count < end - at && count <= length - size, DAMAGED);
                copy(source, at + 1, target, size, count);
                at += 1 + count;
                continue;
            }
            count = UNSTATED_LENGTH + (head >>> LENGTH_SHIFT);
            if (count == UNSTATED_LENGTH + LONG_REPEAT) {
                require(end - at > 2, DAMAGED);
                count += Byte.toUnsignedInt(source[++at]);
            }
            require(end - at > 1, DAMAGED);
            int distance = ((head % LONGEST_LITERALS) << Byte.SIZE | Byte.toUnsignedInt(source[at + 1])) + 1;
            at += 2;
            require(distance <= size && count <= length - size, DAMAGED);
            repeat(target, size, distance, count);
        }
        require(size == length, DAMAGED);
        return text;
    }

    private static void repeat(byte[] text, int at, int distance, int count) {
        if (distance >= count) {
            copy(text, at - distance, text, at, count);
            return;
        }
        // The pattern doubles with each copy.
        for (int done = 0, step; done < count; done += step) {
            step = Math.min(distance + done, count - done);
            copy(text, at - distance, text, at + done, step);
        }
    }

    /** Most runs are short. This may spoil the bytes after those that it copies. */
    private static void copy(byte[] source, int from, byte[] target, int to, int count) {
        if (count <= SHORT_COPY && from <= source.length - SHORT_COPY && to <= target.length - SHORT_COPY) {
            LittleEndian.putLong(target, to, LittleEndian.getLong(source, from));
            LittleEndian.putLong(target, to + Long.BYTES, LittleEndian.getLong(source, from + Long.BYTES));
        } else {
            System.arraycopy(source, from, target, to, count);
        }
    }
}
