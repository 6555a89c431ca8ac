package dev.cinnabar.commands.strings;

import com.dynatrace.hash4j.hashing.HashStream64;
import com.dynatrace.hash4j.hashing.Hashing;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.keyspace.Entry;
import dev.cinnabar.resp.CommandException;

/** The XXH3 hash of a string, as 16 hexadecimal digits. */
final class Digests {
    private static final int DIGITS = 16;
    private static final int CHUNK_BYTES = 16 * 1024;

    private final Strings strings;
    private final HashStream64 stream = Hashing.xxh3_64().hashStream();
    private final byte[] chunk = new byte[CHUNK_BYTES];
    private final Slice digits = Slice.of(new byte[DIGITS]);

    Digests(Strings strings) {
        this.strings = strings;
    }

    /** The result holds until the next call. */
    Slice of(Entry entry) {
        stream.reset();
        for (int done = 0, length = strings.length(entry), step; done < length; done += step) {
            step = Math.min(length - done, CHUNK_BYTES);
            strings.read(entry, done, chunk, step);
            stream.putBytes(chunk, 0, step);
        }
        long hash = stream.getAsLong();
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
