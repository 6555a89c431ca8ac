package dev.cinnabar.persistence.values;

import dev.cinnabar.keyspace.Entry;
import dev.cinnabar.rdb.Encoding;
import dev.cinnabar.rdb.RdbWriter;
import dev.cinnabar.structures.Budget;

/**
 * Writes one value at a time, in as many pieces as its owner likes. Between the pieces other commands may run, and the
 * key's block may move, but the value must not change. One thread uses it at a time.
 */
public final class ValueWriter {
    /** A unit of a budget buys one element, or this many bytes. */
    static final int BYTES_PER_UNIT = 64;

    /** The most that one piece holds of a long string or a Bloom filter. */
    static final int PIECE_BYTES = 1 << 18;

    private final Encoder strings;
    private final Encoder lists;
    private final Encoder hashes;
    private final Encoder sets;
    private final Encoder sortedSets;
    private final Encoder streams;
    private final Encoder arrays;
    private final Encoder filters;
    private Encoder encoder;
    private boolean atHead;

    public ValueWriter(Tools tools) {
        Arrivals arrivals = new Arrivals(tools);
        strings = new StringCodec(tools);
        lists = new ListCodec(tools);
        hashes = new HashCodec(tools, arrivals);
        sets = new SetCodec(tools, arrivals);
        sortedSets = new SortedSetCodec(tools, arrivals);
        streams = new StreamEncoder(tools);
        arrays = new ArrayCodec(tools, arrivals);
        filters = new BloomCodec(tools);
        encoder = strings;
    }

    /** Turns to another value. The caller writes the code of its encoding, and in a file its key. */
    public Encoding begin(Entry value) {
        encoder = switch (value.type()) {
            case STRING -> strings;
            case LIST -> lists;
            case HASH -> hashes;
            case SET -> sets;
            case SORTED_SET -> sortedSets;
            case STREAM -> streams;
            case ARRAY -> arrays;
            case BLOOM -> filters;
        };
        atHead = true;
        return encoder.begin(value);
    }

    /** Writes at least one more piece, and stops once the budget is spent. Returns true after the last. */
    public boolean write(Entry value, RdbWriter output, Budget budget) {
        if (atHead) {
            atHead = false;
            encoder.writeHead(value, output);
        }
        return encoder.writeSome(value, output, budget);
    }

    /** Pays for so many elements, and for what the output has grown by since it had that size. */
    static void charge(Budget budget, long elements, RdbWriter output, int sizeBefore) {
        budget.spend(elements + (output.size() - sizeBefore) / BYTES_PER_UNIT);
    }
}
