package dev.cinnabar.rdb;

import java.io.IOException;

/** Finds where a value ends, without expanding, checking or building it. */
public final class ValueSkipper {
    private static final int RAW_ID_BYTES = 2 * Long.BYTES;

    /** The lengths of a score's text from here up stand for the score itself. */
    private static final int SPECIAL_SCORES = 253;

    private interface Part {
        void skip() throws IOException;
    }

    private final RdbReader input;
    private final Encoding encoding;

    private ValueSkipper(Encoding encoding, RdbReader input) {
        this.input = input;
        this.encoding = encoding;
    }

    public static void skip(Encoding encoding, RdbReader input) throws IOException {
        new ValueSkipper(encoding, input).skipValue();
    }

    private void skipValue() throws IOException {
        if (encoding == Encoding.HASH_TIMED || encoding == Encoding.HASH_LISTPACK_TIMED) {
            input.skipRaw(Long.BYTES);
        }
        switch (encoding) {
            case STRING,
                    HASH_ZIPMAP,
                    LIST_ZIPLIST,
                    SET_INTSET,
                    SORTED_SET_ZIPLIST,
                    HASH_ZIPLIST,
                    HASH_LISTPACK,
                    SORTED_SET_LISTPACK,
                    SET_LISTPACK,
                    HASH_LISTPACK_TIMED_PRERELEASE,
                    HASH_LISTPACK_TIMED -> input.skipString();
            case LIST, SET, LIST_OF_ZIPLISTS -> skipElements(0, 1, 0);
            case LIST_OF_LISTPACKS -> skipElements(1, 1, 0);
            case HASH -> skipElements(0, 2, 0);
            case HASH_TIMED_PRERELEASE, HASH_TIMED -> skipElements(1, 2, 0);
            case HASH_TIMED_VALKEY -> skipElements(0, 2, Long.BYTES);
            case SORTED_SET -> skipElements(0, 1, Double.BYTES);
            case SORTED_SET_TEXT_SCORES -> skipEach(this::skipMemberAndText);
            case STREAM_1, STREAM_2, STREAM_3, STREAM_4, STREAM_5 -> skipStream();
            case ARRAY -> skipArray();
            case MODULE -> skipModuleValue();
        }
    }

    /** Each element is so many lengths, then strings, then raw bytes. */
    private void skipElements(int lengths, int strings, int rawBytes) throws IOException {
        skipEach(() -> {
            input.skipLengths(lengths);
            for (int i = 0; i < strings; i++) {
                input.skipString();
            }
            input.skipRaw(rawBytes);
        });
    }

    private void skipMemberAndText() throws IOException {
        input.skipString();
        int length = input.readByte();
        input.skipRaw(length < SPECIAL_SCORES ? length : 0);
    }

    private void skipStream() throws IOException {
        skipElements(0, 2, 0);
        input.skipLengths(encoding.includes(Encoding.STREAM_2) ? 8 : 3);
        skipEach(this::skipGroup);
        if (encoding.includes(Encoding.STREAM_4)) {
            input.skipLengths(2);
            skipEach(() -> {
                input.skipString();
                skipEach(() -> {
                    input.skipString();
                    input.skipLengths(2);
                });
            });
            input.skipLengths(2);
        }
    }

    private void skipGroup() throws IOException {
        input.skipString();
        input.skipLengths(encoding.includes(Encoding.STREAM_2) ? 3 : 2);
        skipEach(() -> {
            input.skipRaw(RAW_ID_BYTES + Long.BYTES);
            input.skipLengths(1);
        });
        skipEach(() -> {
            input.skipString();
            input.skipRaw(encoding.includes(Encoding.STREAM_3) ? 2 * Long.BYTES : Long.BYTES);
            skipElements(0, 0, RAW_ID_BYTES);
        });
        if (encoding.includes(Encoding.STREAM_5)) {
            skipElements(0, 0, RAW_ID_BYTES);
        }
    }

    private void skipArray() throws IOException {
        long left = input.readCount();
        input.skipLengths(input.readLength() == 0 ? 0 : 1);
        for (; left > 0; left--) {
            input.skipLengths(1);
            long form = input.readLength();
            if (form == ArrayForms.INTEGER || form == ArrayForms.REAL) {
                input.skipRaw(Long.BYTES);
            } else {
                input.skipString();
            }
        }
    }

    private void skipModuleValue() throws IOException {
        input.skipLengths(1);
        for (long tag; (tag = input.readLength()) != ModuleType.END; ) {
            switch (Math.clamp(tag, 0, Integer.MAX_VALUE)) {
                case ModuleType.SIGNED, ModuleType.UNSIGNED -> input.skipLengths(1);
                case ModuleType.FLOAT -> input.skipRaw(Float.BYTES);
                case ModuleType.DOUBLE -> input.skipRaw(Double.BYTES);
                case ModuleType.STRING -> input.skipString();
                default -> throw new RdbException("a module's value has a field of an unknown kind");
            }
        }
    }

    private void skipEach(Part element) throws IOException {
        for (long left = input.readCount(); left > 0; left--) {
            element.skip();
        }
    }
}
