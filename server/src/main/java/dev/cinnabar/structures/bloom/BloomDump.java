package dev.cinnabar.structures.bloom;

import static dev.cinnabar.structures.bloom.BloomFilter.HEADER_BYTES;

import dev.cinnabar.bytes.Slice;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * A filter in pieces, as BF.SCANDUMP gives and BF.LOADCHUNK takes them: a header with the chain's fields and each
 * layer's, and then the bits of all layers, end to end.
 */
public final class BloomDump {
    /** A rate can be halved only so often before it is zero, and each halving adds one hash. */
    private static final int MAX_HALVINGS = 1100;

    private static final long MAX_CAPACITY = BloomFilter.MAX_BYTES * Byte.SIZE;

    /** The bits from some position to the end of their layer. Empty beyond the last layer. */
    public record Stretch(long address, long length) {}

    private BloomDump() {}

    public static Slice header(BloomFilter filter) {
        byte[] header = new byte[dumpedAt(filter.layers())];
        filter.memory().read(filter.root().address(), header, 0, HEADER_BYTES);
        for (int i = 0; i < filter.layers(); i++) {
            filter.memory().read(filter.descriptor(i), header, dumpedAt(i), Layer.DUMPED_BYTES);
        }
        return Slice.of(header);
    }

    public static Stretch bitsFrom(BloomFilter filter, long position) {
        long rest = position;
        for (int i = 0; rest >= 0 && i < filter.layers(); i++) {
            Layer layer = filter.layer(i);
            if (rest < layer.bytes()) {
                return new Stretch(layer.address() + rest, layer.bytes() - rest);
            }
            rest -= layer.bytes();
        }
        return new Stretch(0, 0);
    }

    /** Whether a client's bytes describe a filter whose every access stays inside its bits and whose size is allowed. */
    public static boolean isValidHeader(Slice header) {
        if (header.length() < HEADER_BYTES) {
            return false;
        }
        ByteBuffer chain = fields(header, 0);
        int layers = chain.getInt(BloomFilter.LAYERS);
        int options = chain.getInt(BloomFilter.OPTIONS) | BloomFilter.EXACT_SIZES | BloomFilter.NON_SCALING;
        if (!within(layers, 1, MAX_HALVINGS)
                || header.length() != dumpedAt(layers)
                || options != (BloomFilter.EXACT_SIZES | BloomFilter.NON_SCALING | BloomFilter.WIDE_HASHES)
                || !within(chain.getInt(BloomFilter.EXPANSION), 0, BloomFilter.MAX_EXPANSION)) {
            return false;
        }
        long items = 0;
        for (int i = 0; i < layers; i++) {
            ByteBuffer layer = fields(header, dumpedAt(i));
            if (!isValidLayer(layer)) {
                return false;
            }
            items += layer.getLong(Layer.ITEMS);
        }
        return bitBytes(header) <= BloomFilter.MAX_BYTES && items == chain.getLong(BloomFilter.ITEMS);
    }

    private static boolean isValidLayer(ByteBuffer layer) {
        long bytes = layer.getLong(Layer.BYTE_COUNT);
        double errorRate = layer.getDouble(Layer.ERROR_RATE);
        int hashes = layer.getInt(Layer.HASHES);
        return within(bytes, 1, BloomFilter.MAX_BYTES)
                && layer.getLong(Layer.BIT_COUNT) == bytes * Byte.SIZE
                && within(layer.get(Layer.LOG2), 0, Long.numberOfTrailingZeros(Long.highestOneBit(bytes * Byte.SIZE)))
                && errorRate > 0
                && errorRate < 1
                && within(hashes, 1, MAX_HALVINGS)
                && hashes == Layer.hashesFor(layer.getDouble(Layer.BITS_PER_ITEM))
                && within(layer.getLong(Layer.CAPACITY), 1, MAX_CAPACITY)
                && within(layer.getLong(Layer.ITEMS), 0, layer.getLong(Layer.CAPACITY));
    }

    /** What the bits of all layers take, by a valid header. */
    public static long bitBytes(Slice header) {
        long bytes = 0;
        for (int i = 0; dumpedAt(i) < header.length(); i++) {
            bytes += fields(header, dumpedAt(i)).getLong(Layer.BYTE_COUNT);
        }
        return bytes;
    }

    /** Builds a filter with clear bits from a valid header. */
    public static void initialize(BloomFilter filter, Slice header) {
        filter.root().resize(HEADER_BYTES);
        filter.memory().write(filter.root().address(), header.array(), header.offset(), HEADER_BYTES);
        int layers = filter.layers();
        filter.memory().putInt(filter.root().address() + BloomFilter.LAYERS, 0);
        for (int i = 0; i < layers; i++) {
            filter.appendLayer(fields(header, dumpedAt(i)).getLong(Layer.BYTE_COUNT));
            filter.memory()
                    .write(filter.descriptor(i), header.array(), header.offset() + dumpedAt(i), Layer.DUMPED_BYTES);
        }
    }

    private static int dumpedAt(int layer) {
        return HEADER_BYTES + layer * Layer.DUMPED_BYTES;
    }

    private static ByteBuffer fields(Slice header, int from) {
        return ByteBuffer.wrap(header.array(), header.offset() + from, header.length() - from)
                .slice()
                .order(ByteOrder.LITTLE_ENDIAN);
    }

    private static boolean within(long value, long min, long max) {
        return value >= min && value <= max;
    }
}
