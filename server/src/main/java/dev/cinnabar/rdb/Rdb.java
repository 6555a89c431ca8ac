package dev.cinnabar.rdb;

import dev.cinnabar.resp.CommandException;

/** The numbers of the RDB format. */
public final class Rdb {
    /** Redis 7.2 and later, and Valkey, all read this version. */
    public static final int OLDEST_WRITTEN_VERSION = 11;

    /** Precedes the source of a function library. */
    public static final int FUNCTION = 0xf5;
    /** The form of a function in the release candidates of Redis 7.0. */
    public static final int PRERELEASE_FUNCTION = 0xf6;

    // The first byte of a length. Below LENGTH_14 it is the length; up to LENGTH_32 it holds the high six bits of 14.
    static final int LENGTH_14 = 0x40;
    static final int LENGTH_32 = 0x80;
    static final int LENGTH_64 = 0x81;

    // In place of the length of a string that is stored in another way.
    static final int INT_8 = 0xc0;
    static final int INT_16 = 0xc1;
    static final int INT_32 = 0xc2;
    static final int LZF = 0xc3;

    static final int LONGEST_STRING = Integer.MAX_VALUE - 16;

    /** Stands in place of a checksum that was not worked out. */
    static final long NO_CHECKSUM = 0;

    static final int VALKEY_VERSION = 80;
    private static final int NEWEST_REDIS_VERSION = 14;

    private Rdb() {}

    /** The size to which a buffer for output grows. Throws if no payload can be so long. */
    public static int roomFor(long neededBytes, int presentBytes) {
        if (neededBytes > LONGEST_STRING) {
            throw new CommandException("ERR the serialized value would exceed 2 GB");
        }
        return Math.clamp(2L * presentBytes, (int) neededBytes, LONGEST_STRING);
    }

    public static boolean isReadable(int version) {
        return version <= NEWEST_REDIS_VERSION || version == VALKEY_VERSION;
    }
}
