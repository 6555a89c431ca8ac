package dev.cinnabar.commands.streams;

import com.dynatrace.hash4j.hashing.HashStream128;
import com.dynatrace.hash4j.hashing.HashValue128;
import com.dynatrace.hash4j.hashing.Hashing;
import dev.cinnabar.bytes.LittleEndian;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.structures.stream.Fields;

/**
 * The name that IDMPAUTO gives a message: sixteen bytes that depend on its pairs but not on their order. They are the
 * bytes that Redis stores, so a producer's retry is recognised after the data has moved between the two.
 */
final class ContentHash {
    private final HashStream128 hasher = Hashing.xxh3_128().hashStream();
    private final byte[] bytes = new byte[2 * Long.BYTES];
    private final Slice result = new Slice();

    /** Holds until the next call. */
    Slice of(Fields fields) {
        long lowSum = 0;
        long highSum = 0;
        long lowXor = 0;
        long highXor = 0;
        for (int i = 0; i < fields.count(); i++) {
            HashValue128 pair = hash(fields.name(i), fields.value(i));
            lowSum += pair.getLeastSignificantBits();
            lowXor ^= pair.getLeastSignificantBits();
            highSum += pair.getMostSignificantBits();
            highXor ^= pair.getMostSignificantBits();
        }
        LittleEndian.putLong(bytes, 0, lowSum ^ Long.rotateLeft(highXor, 1));
        LittleEndian.putLong(bytes, Long.BYTES, highSum ^ Long.rotateLeft(lowXor, 1));
        return result.wrap(bytes, 0, bytes.length);
    }

    private HashValue128 hash(Slice name, Slice value) {
        return hasher.reset()
                .putBytes(name.array(), name.offset(), name.length())
                .putLong(name.length())
                .putBytes(value.array(), value.offset(), value.length())
                .get();
    }
}
