package dev.cinnabar.structures.bloom;

import dev.cinnabar.memory.Memory;

/**
 * One fixed-size Bloom filter of a chain: a movable view of its descriptor. Up to the address of the bits, the
 * descriptor is the record that Redis's BF.SCANDUMP emits.
 *
 * <pre>
 * bytes (8) | bits (8) | items (8) | error rate (8) | bits per item (8) | hashes (4) | capacity (8) | log2 (1) | address (5)
 * </pre>
 */
final class Layer {
    static final int DUMPED_BYTES = 53;
    static final int BYTES = DUMPED_BYTES + Memory.ADDRESS_BYTES;

    static final int BYTE_COUNT = 0;
    static final int BIT_COUNT = 8;
    static final int ITEMS = 16;
    static final int ERROR_RATE = 24;
    static final int BITS_PER_ITEM = 32;
    static final int HASHES = 40;
    static final int CAPACITY = 44;

    /** If not zero, only the first two to this power of the bits are used. Old dumps have it. */
    static final int LOG2 = 52;

    private static final double LN2 = Math.log(2);

    /** Aiming a little lower keeps the rate that a full filter shows at or under the one asked for. */
    private static final double SAFETY = 0.9;

    private final Memory memory;
    private long at;

    Layer(Memory memory) {
        this.memory = memory;
    }

    Layer at(long descriptor) {
        at = descriptor;
        return this;
    }

    static double bitsPerItem(double errorRate) {
        return -StrictMath.log(errorRate) / (LN2 * LN2);
    }

    static int hashesFor(double bitsPerItem) {
        return (int) Math.ceil(LN2 * bitsPerItem);
    }

    /** In whole words. The result is a double as it may be absurd. */
    static double bytesFor(double capacity, double errorRate) {
        int hashes = hashesFor(bitsPerItem(errorRate));
        double offered = capacity * (1 + errorRate / 2); // Items mistaken for present do not count as added.
        double bits = -hashes * offered / StrictMath.log1p(-StrictMath.pow(SAFETY * errorRate, 1.0 / hashes));
        return Math.ceil(bits / Long.SIZE) * Long.BYTES;
    }

    void describe(long capacity, double errorRate, long bytes) {
        memory.fill(at, DUMPED_BYTES, 0);
        memory.putLong(at + BYTE_COUNT, bytes);
        memory.putLong(at + BIT_COUNT, bytes * Byte.SIZE);
        memory.putDouble(at + ERROR_RATE, errorRate);
        memory.putDouble(at + BITS_PER_ITEM, bitsPerItem(errorRate));
        memory.putInt(at + HASHES, hashesFor(bitsPerItem(errorRate)));
        memory.putLong(at + CAPACITY, capacity);
    }

    boolean contains(long hash, long step) {
        long bits = usedBits();
        long address = address();
        for (long i = 0, hashes = hashes(); i < hashes; i++) {
            long bit = Long.remainderUnsigned(hash + i * step, bits);
            if (((memory.getByte(address + (bit >>> 3)) >>> (bit & 7)) & 1) == 0) {
                return false;
            }
        }
        return true;
    }

    void add(long hash, long step) {
        long bits = usedBits();
        long address = address();
        for (long i = 0, hashes = hashes(); i < hashes; i++) {
            long bit = Long.remainderUnsigned(hash + i * step, bits);
            memory.putByte(address + (bit >>> 3), memory.getByte(address + (bit >>> 3)) | (1 << (bit & 7)));
        }
        memory.putLong(at + ITEMS, items() + 1);
    }

    private long usedBits() {
        int log2 = memory.getByte(at + LOG2);
        return log2 == 0 ? memory.getLong(at + BIT_COUNT) : 1L << log2;
    }

    long bytes() {
        return memory.getLong(at + BYTE_COUNT);
    }

    long items() {
        return memory.getLong(at + ITEMS);
    }

    long capacity() {
        return memory.getLong(at + CAPACITY);
    }

    double errorRate() {
        return memory.getDouble(at + ERROR_RATE);
    }

    int hashes() {
        return memory.getInt(at + HASHES);
    }

    long address() {
        return memory.getAddress(at + DUMPED_BYTES);
    }

    void setAddress(long bits) {
        memory.putAddress(at + DUMPED_BYTES, bits);
    }
}
