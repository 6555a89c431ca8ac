package dev.cinnabar.structures.bloom;

import dev.cinnabar.bytes.Murmur;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.memory.Allocator;
import dev.cinnabar.memory.Memory;
import dev.cinnabar.memory.OutOfSpaceException;
import dev.cinnabar.structures.LoosePayload;
import dev.cinnabar.structures.Mover;
import dev.cinnabar.structures.Payload;

/**
 * One thread's movable view of a scalable Bloom filter (Almeida and others, 2007): a chain of {@link Layer layers}.
 * Items go into the last. When that is full, a larger one with half its error rate follows, so the rates sum to less
 * than the one asked for. Hashing and fields are Redis's, which lets dumps travel both ways.
 *
 * <pre>
 * items (8) | layers (4) | options (4) | expansion (4) | a descriptor for each layer
 * </pre>
 */
public final class BloomFilter {
    /** The most that the bits of one filter may take. */
    public static final long MAX_BYTES = 1L << 32;

    public static final int MAX_EXPANSION = 32_768;

    static final int ITEMS = 0;
    static final int LAYERS = 8;
    static final int OPTIONS = 12;
    static final int EXPANSION = 16;
    static final int HEADER_BYTES = 20;

    static final int EXACT_SIZES = 1;
    static final int WIDE_HASHES = 4;
    static final int NON_SCALING = 8;

    /**
     * What a new filter is to be like.
     *
     * @param expansion by how much each layer's capacity exceeds the last one's; 0 for a filter of one layer
     */
    public record Shape(double errorRate, long capacity, int expansion) {
        double firstErrorRate() {
            return expansion == 0 ? errorRate : errorRate / 2;
        }

        /** What the bits of its first layer take. */
        public long firstBytes() {
            return (long) Layer.bytesFor((double) capacity, firstErrorRate());
        }

        public boolean isTooLarge() {
            return firstBytes() > MAX_BYTES;
        }
    }

    public enum Addition {
        ADDED,
        PRESENT,
        FULL,
        TOO_LARGE
    }

    private final Allocator allocator;
    private final Memory memory;
    private final Layer layer;
    private Payload root;

    /** It starts on an empty payload of its own. */
    public BloomFilter(Allocator allocator) {
        this.allocator = allocator;
        root = new LoosePayload(allocator);
        memory = allocator.memory();
        layer = new Layer(memory);
    }

    public BloomFilter at(Payload value) {
        root = value;
        return this;
    }

    public void initialize(Shape shape) {
        root.resize(HEADER_BYTES);
        memory.fill(root.address(), HEADER_BYTES, 0);
        memory.putInt(root.address() + OPTIONS, EXACT_SIZES | WIDE_HASHES | (shape.expansion() == 0 ? NON_SCALING : 0));
        memory.putInt(root.address() + EXPANSION, shape.expansion());
        grow((double) shape.capacity(), shape.firstErrorRate());
    }

    public boolean contains(Slice item) {
        long hash = Murmur.hash(item, Murmur.MULTIPLIER);
        return contains(hash, Murmur.hash(item, hash));
    }

    private boolean contains(long hash, long step) {
        for (int i = layers() - 1; i >= 0; i--) {
            if (layer(i).contains(hash, step)) {
                return true;
            }
        }
        return false;
    }

    public Addition add(Slice item) {
        long hash = Murmur.hash(item, Murmur.MULTIPLIER);
        long step = Murmur.hash(item, hash);
        if (contains(hash, step)) {
            return Addition.PRESENT;
        }
        Layer last = layer(layers() - 1);
        if (last.items() >= last.capacity()) {
            if (expansion() == 0) {
                return Addition.FULL;
            }
            try {
                if (!grow((double) last.capacity() * expansion(), last.errorRate() / 2)) {
                    return Addition.TOO_LARGE;
                }
            } catch (OutOfSpaceException e) { // The filter is whole, with room in its root for one more layer.
                return Addition.TOO_LARGE;
            }
        }
        layer(layers() - 1).add(hash, step);
        memory.putLong(root.address() + ITEMS, items() + 1);
        return Addition.ADDED;
    }

    private boolean grow(double capacity, double errorRate) {
        double bytes = Layer.bytesFor(capacity, errorRate);
        if (bytes > MAX_BYTES - bitBytes()) {
            return false;
        }
        appendLayer((long) bytes).describe((long) capacity, errorRate, (long) bytes);
        return true;
    }

    /** Adds a layer of clear bits, which the caller must describe. */
    Layer appendLayer(long bytes) {
        int index = layers();
        root.resize(HEADER_BYTES + (index + 1) * Layer.BYTES);
        long bits = allocator.allocate(bytes);
        memory.fill(bits, bytes, 0);
        layer(index).setAddress(bits);
        memory.putInt(root.address() + LAYERS, index + 1);
        return layer;
    }

    /** The view holds until the next call on this filter. */
    Layer layer(int index) {
        return layer.at(descriptor(index));
    }

    long descriptor(int index) {
        return root.address() + HEADER_BYTES + (long) index * Layer.BYTES;
    }

    public int layers() {
        return memory.getInt(root.address() + LAYERS);
    }

    public long items() {
        return memory.getLong(root.address() + ITEMS);
    }

    /** Zero if the filter does not scale. */
    public int expansion() {
        return (memory.getInt(root.address() + OPTIONS) & NON_SCALING) == 0
                ? memory.getInt(root.address() + EXPANSION)
                : 0;
    }

    public long capacity() {
        long capacity = 0;
        for (int i = 0; i < layers(); i++) {
            capacity += layer(i).capacity();
        }
        return capacity;
    }

    /** The memory of all layers' bits. */
    public long bitBytes() {
        long bytes = 0;
        for (int i = 0; i < layers(); i++) {
            bytes += layer(i).bytes();
        }
        return bytes;
    }

    /** Gives a byte-for-byte copy of another filter's root bits of its own. */
    public void detach() {
        for (int i = 0; i < layers(); i++) {
            long bits = allocator.allocate(layer(i).bytes());
            memory.copy(layer.address(), bits, layer.bytes());
            layer.setAddress(bits);
        }
    }

    /** Shows the mover the layer with this index, if there is one, and returns the next index, or 0 after the last. */
    public long relocate(long index, Mover mover) {
        if (index < layers()) {
            layer((int) index).setAddress(mover.relocate(layer.address(), layer.bytes()));
        }
        return index + 1 < layers() ? index + 1 : 0;
    }

    /** Frees all but the root. */
    public void free() {
        for (int i = 0; i < layers(); i++) {
            allocator.free(layer(i).address(), layer.bytes());
        }
    }

    Payload root() {
        return root;
    }

    Memory memory() {
        return memory;
    }
}
