package dev.cinnabar.structures.geo;

/**
 * Redis's score for a position: the bits of its column and its row on a grid, interleaved with the column's above. So a
 * cell of any coarser grid is one range of scores.
 */
public final class Geohash {
    /** The bits of each coordinate in a score. */
    static final int FINEST = 26;

    static final Axis LONGITUDE = new Axis(180);

    /** Ends where the Web Mercator map does. */
    static final Axis LATITUDE = new Axis(85.05112878);

    private static final Axis STANDARD_LATITUDE = new Axis(90);
    private static final long ROW_BITS = 0x5555555555555555L;
    private static final String ALPHABET = "0123456789bcdefghjkmnpqrstuvwxyz";
    private static final int LETTER_BITS = 5;
    public static final int TEXT_LENGTH = 11;

    private Geohash() {}

    /** Degrees from {@code -limit} to {@code limit}, cut into {@code 2^bits} cells. The limit itself is one cell further. */
    record Axis(double limit) {
        long cellOf(double degrees, int bits) {
            return (long) ((degrees + limit) / (2 * limit) * (1L << bits));
        }

        double edge(long cell, int bits) {
            return (double) cell / (double) (1L << bits) * (2 * limit) - limit;
        }

        double middle(long cell) {
            double middle = (edge(cell, FINEST) + edge(cell + 1, FINEST)) / 2;
            return middle > limit ? limit : middle;
        }
    }

    public static boolean covers(double longitude, double latitude) {
        return Math.abs(longitude) <= LONGITUDE.limit() && Math.abs(latitude) <= LATITUDE.limit();
    }

    public static double score(double longitude, double latitude) {
        return (double) interleave(LONGITUDE.cellOf(longitude, FINEST), LATITUDE.cellOf(latitude, FINEST));
    }

    public static double longitude(double score) {
        return LONGITUDE.middle(Long.compress(bits(score), ~ROW_BITS));
    }

    public static double latitude(double score) {
        return LATITUDE.middle(Long.compress(bits(score), ROW_BITS));
    }

    /** Writes the standard geohash. Its last letter is always zero, as a score has too few bits for it. */
    public static void writeText(double score, byte[] target, int at) {
        long bits = interleave(
                LONGITUDE.cellOf(longitude(score), FINEST), STANDARD_LATITUDE.cellOf(latitude(score), FINEST));
        for (int i = 0; i < TEXT_LENGTH; i++) {
            int shift = 2 * FINEST - (i + 1) * LETTER_BITS;
            target[at + i] = (byte) ALPHABET.charAt(shift < 0 ? 0 : (int) (bits >>> shift) & (ALPHABET.length() - 1));
        }
    }

    static long interleave(long column, long row) {
        return Long.expand(column, ~ROW_BITS) | Long.expand(row, ROW_BITS);
    }

    /** ZADD can store any score. Those that no position has are read as Redis reads them on x86-64. */
    private static long bits(double score) {
        if (score < 0x1p63) {
            return (long) score;
        }
        return score < 0x1p64 ? (long) (score - 0x1p64) : 0;
    }
}
