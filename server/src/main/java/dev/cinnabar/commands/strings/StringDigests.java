package dev.cinnabar.commands.strings;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.keyspace.Entry;
import dev.cinnabar.memory.Memory;
import dev.cinnabar.resp.CommandException;
import dev.cinnabar.structures.LongXxh3;

/** The XXH3 hash of a string, as 16 hexadecimal digits. */
final class StringDigests {
    private static final int DIGITS = 16;

    private final Strings strings;
    private final Hasher64 shortHasher = Hashing.xxh3_64();
    private final LongXxh3 longHasher;
    private final byte[] text = new byte[LongXxh3.FEWEST_BYTES];
    private final Slice digits = Slice.of(new byte[DIGITS]);

    StringDigests(Strings strings, Memory memory) {
        longHasher = new LongXxh3(memory);
        this.strings = strings;
    }

    /** The result holds until the next call. */
    Slice of(Entry entry) {
        int length = strings.length(entry);
        long hash;
        if (length < text.length) {
            strings.read(entry, 0, text, length);
            hash = shortHasher.hashBytesToLong(text, 0, length);
        } else {
            hash = longHasher.hash(entry.address(), length);
        }
        for (int i = DIGITS - 1; i >= 0; i--, hash >>>= 4) {
            digits.array()[i] = (byte) "0123456789abcdef".charAt((int) hash & 15);
        }
        return digits;
    }

    boolean matches(Entry entry, Slice expected) {
        if (expected.length() != DIGITS) {
            throw new CommandException("ERR must be exactly 16 hexadecimal characters");
        }
        Slice actual = of(entry);
        for (int i = 0; i < DIGITS; i++) {
            if (Character.toLowerCase(expected.byteAt(i) & 0xFF) != actual.byteAt(i)) {
                return false;
            }
        }
        return true;
    }
}
