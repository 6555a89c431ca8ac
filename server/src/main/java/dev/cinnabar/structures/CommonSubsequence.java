package dev.cinnabar.structures;

import dev.cinnabar.bytes.Slice;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The longest common subsequence of two strings, with ties broken as Redis breaks them.
 *
 * <p>Along a row of the classic table the length grows by at most one, so a bit for each cell is enough, and a whole
 * word of a row follows from the row above by one addition (Crochemore and others, 2001). Rows are packed end to end.
 */
public final class CommonSubsequence {
    /** A run of bytes that the subsequence takes from both strings. */
    public record Match(int firstStart, int secondStart, int length) {}

    private final Slice first;
    private final Slice second;
    private final long[] growth;

    /** The caller limits the product of the lengths: the table takes that many bits. */
    public CommonSubsequence(Slice first, Slice second) {
        this.first = first;
        this.second = second;
        growth = new long[Math.toIntExact((long) first.length() * second.length() / Long.SIZE + 2)];
        int words = Math.ceilDiv(second.length(), Long.SIZE);
        long[][] occurrences = occurrences(words);
        long[] flat = new long[words];
        Arrays.fill(flat, -1);
        for (int row = 0; row < first.length(); row++) {
            addRow(flat, occurrences[first.byteAt(row) & 0xFF], (long) row * second.length());
        }
    }

    /** For each byte value of the first string, where it stands in the second. */
    private long[][] occurrences(int words) {
        long[][] occurrences = new long[256][];
        for (int i = 0; i < first.length(); i++) {
            if (occurrences[first.byteAt(i) & 0xFF] == null) {
                occurrences[first.byteAt(i) & 0xFF] = new long[words];
            }
        }
        for (int i = 0; i < second.length(); i++) {
            long[] places = occurrences[second.byteAt(i) & 0xFF];
            if (places != null) {
                places[i / Long.SIZE] |= 1L << i;
            }
        }
        return occurrences;
    }

    /** {@code flat} has a one wherever the previous row does not grow, and becomes the same for this row. */
    private void addRow(long[] flat, long[] equal, long firstCell) {
        int at = (int) (firstCell / Long.SIZE);
        long carry = 0;
        for (int i = 0; i < flat.length; i++) {
            long matched = flat[i] & equal[i];
            long sum = flat[i] + matched + carry;
            carry = (matched | (flat[i] & ~sum)) >>> 63;
            flat[i] = sum | (flat[i] ^ matched);
            growth[at + i] |= ~flat[i] << firstCell;
            growth[at + i + 1] |= ~flat[i] >>> 1 >>> ~firstCell;
        }
    }

    /** From the ends of the strings backwards. */
    public List<Match> matches() {
        List<Match> matches = new ArrayList<>();
        int row = first.length() - 1;
        int column = second.length() - 1;
        while (row >= 0 && column >= 0) {
            int length = 0;
            for (; row >= 0 && column >= 0 && first.byteAt(row) == second.byteAt(column); row--, column--) {
                length++;
            }
            long cell = (long) row * second.length() + column;
            if (length > 0) {
                matches.add(new Match(row + 1, column + 1, length));
            } else if (((growth[(int) (cell / Long.SIZE)] >>> cell) & 1) == 1) {
                row--;
            } else {
                column--;
            }
        }
        return matches;
    }
}
