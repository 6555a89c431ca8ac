package dev.cinnabar.rdb;

import java.io.IOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The ways in which RDB stores a value: the byte that announces each, and the version that brought it. */
public enum Encoding {
    STRING(0, 1),
    LIST(1, 1),
    SET(2, 1),
    SORTED_SET_TEXT_SCORES(3, 1),
    HASH(4, 1),
    SORTED_SET(5, 8),
    MODULE(7, 8),
    HASH_ZIPMAP(9, 2),
    LIST_ZIPLIST(10, 2),
    SET_INTSET(11, 2),
    SORTED_SET_ZIPLIST(12, 2),
    HASH_ZIPLIST(13, 4),
    LIST_OF_ZIPLISTS(14, 7),
    STREAM_1(15, 9),
    HASH_LISTPACK(16, 10),
    SORTED_SET_LISTPACK(17, 10),
    LIST_OF_LISTPACKS(18, 10),
    /** Adds the counters behind a group's lag. */
    STREAM_2(19, 10),
    SET_LISTPACK(20, 11),
    /** Adds when a consumer was last active. */
    STREAM_3(21, 11),
    HASH_TIMED_PRERELEASE(22, 12),
    HASH_LISTPACK_TIMED_PRERELEASE(23, 12),
    HASH_TIMED(24, 12),
    HASH_LISTPACK_TIMED(25, 12),
    /** Adds idempotent producers. */
    STREAM_4(26, 13),
    /** Adds released pending entries. */
    STREAM_5(27, 14),
    ARRAY(28, 14),
    HASH_TIMED_VALKEY(22, Rdb.VALKEY_VERSION);

    private static final int PRERELEASE_MODULE = 6;
    private static final int KEY_METADATA = 0xf3;
    private static final @Nullable Encoding[] OF_REDIS = new Encoding[256];

    static {
        Arrays.stream(values())
                .filter(encoding -> encoding.since != Rdb.VALKEY_VERSION)
                .forEach(encoding -> OF_REDIS[encoding.code] = encoding);
    }

    private final int code;
    private final int since;

    Encoding(int code, int since) {
        this.code = code;
        this.since = since;
    }

    /** Valkey and Redis give out the codes after 21 independently, so their meaning depends on the version. */
    public static Encoding of(int code, int version) throws IOException {
        if (version == Rdb.VALKEY_VERSION && code > STREAM_3.code) {
            if (code != HASH_TIMED_VALKEY.code) {
                throw new RdbException("unknown Valkey type " + code);
            }
            return HASH_TIMED_VALKEY;
        }
        Encoding encoding = OF_REDIS[code];
        if (encoding != null) {
            return encoding;
        }
        throw switch (code) {
            case PRERELEASE_MODULE -> new UnsupportedDataException("a module's value from before Redis 4.0");
            case KEY_METADATA -> new UnsupportedDataException("a module's metadata for a key");
            default -> new RdbException("unknown type " + code);
        };
    }

    public int code() {
        return code;
    }

    /** The version to state for data that has this encoding. */
    public int writtenVersion() {
        return Math.max(since, Rdb.OLDEST_WRITTEN_VERSION);
    }

    /** Whether this revision of a type's encoding has all that the other brought. */
    public boolean includes(Encoding other) {
        return since >= other.since;
    }
}
