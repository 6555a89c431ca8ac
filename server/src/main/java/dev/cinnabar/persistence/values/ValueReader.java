package dev.cinnabar.persistence.values;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.strings.Strings;
import dev.cinnabar.keyspace.Entry;
import dev.cinnabar.keyspace.Keyspace;
import dev.cinnabar.keyspace.Kind;
import dev.cinnabar.keyspace.Restorer;
import dev.cinnabar.rdb.Encoding;
import dev.cinnabar.rdb.RdbReader;
import dev.cinnabar.structures.LoosePayload;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * One thread's tool for building values from RDB. A value is built apart from any key and under no lock, so several
 * threads can each build their own. It stays here until it is stored or discarded.
 */
public final class ValueReader {
    private final Decoder strings;
    private final Decoder lists;
    private final Decoder hashes;
    private final Decoder sets;
    private final Decoder sortedSets;
    private final Decoder streams;
    private final Decoder arrays;
    private final Decoder filters;
    private final LoosePayload value;
    private Decoder decoder;
    private Kind kind = Kind.STRING_RAW;

    public ValueReader(Tools tools) {
        Arrivals arrivals = new Arrivals(tools);
        strings = new StringCodec(tools);
        lists = new ListCodec(tools);
        hashes = new HashCodec(tools, arrivals);
        sets = new SetCodec(tools, arrivals);
        sortedSets = new SortedSetCodec(tools, arrivals);
        streams = new StreamDecoder(tools);
        arrays = new ArrayCodec(tools, arrivals);
        filters = new BloomCodec(tools);
        value = new LoosePayload(tools.allocator());
        decoder = strings;
    }

    /** If it fails, nothing of the value is left. */
    public Kind read(Encoding encoding, RdbReader input) throws IOException {
        discard();
        decoder = decoderOf(encoding);
        boolean whole = false;
        try {
            kind = decoder.read(encoding, input, value);
            whole = true;
            return kind;
        } finally {
            if (!whole) {
                discard();
            }
        }
    }

    /** Gives the value to a key, which counts as new even if there is an {@code old} entry. */
    public Entry store(Keyspace keys, Slice key, @Nullable Entry old, long deadline) {
        if (old != null) {
            keys.delete(old);
        }
        return keys.values().put(key, null, Strings.kindUnder(key, kind, value.length()), value, deadline);
    }

    /** Gives the value to a key that is not there. */
    public Entry store(Restorer restorer, int database, Slice key, long deadline) {
        return restorer.add(database, key, Strings.kindUnder(key, kind, value.length()), value, deadline);
    }

    public void discard() {
        if (value.length() > 0) {
            decoder.release();
            value.resize(0);
        }
    }

    private Decoder decoderOf(Encoding encoding) {
        return switch (encoding) {
            case STRING -> strings;
            case LIST, LIST_ZIPLIST, LIST_OF_ZIPLISTS, LIST_OF_LISTPACKS -> lists;
            case HASH,
                    HASH_ZIPMAP,
                    HASH_ZIPLIST,
                    HASH_LISTPACK,
                    HASH_TIMED_PRERELEASE,
                    HASH_LISTPACK_TIMED_PRERELEASE,
                    HASH_TIMED,
                    HASH_LISTPACK_TIMED,
                    HASH_TIMED_VALKEY -> hashes;
            case SET, SET_INTSET, SET_LISTPACK -> sets;
            case SORTED_SET_TEXT_SCORES, SORTED_SET, SORTED_SET_ZIPLIST, SORTED_SET_LISTPACK -> sortedSets;
            case STREAM_1, STREAM_2, STREAM_3, STREAM_4, STREAM_5 -> streams;
            case ARRAY -> arrays;
            case MODULE -> filters;
        };
    }
}
