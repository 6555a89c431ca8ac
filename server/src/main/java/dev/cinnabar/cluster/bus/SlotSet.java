package dev.cinnabar.cluster.bus;

import dev.cinnabar.bytes.HashSlots;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.StringJoiner;
import java.util.function.IntConsumer;

/** An immutable set of slots. It is kept as ranges, since each node holds one for every other. */
public final class SlotSet {
    public static final int SLOTS = HashSlots.COUNT;
    public static final SlotSet NONE = new SlotSet(new int[0]);
    public static final SlotSet ALL = range(0, SLOTS - 1);

    static final int BITMAP_BYTES = SLOTS / Byte.SIZE;

    /** Each range's first slot and the slot after its last, strictly ascending. */
    private final int[] bounds;

    private SlotSet(int[] bounds) {
        this.bounds = bounds;
    }

    public static SlotSet of(int slot) {
        return range(slot, slot);
    }

    public static SlotSet range(int first, int last) {
        return new SlotSet(new int[] {first, last + 1});
    }

    public static SlotSet of(BitSet slots) {
        int[] bounds = new int[2];
        int count = 0;
        for (int first = slots.nextSetBit(0); first >= 0; first = slots.nextSetBit(bounds[count - 1])) {
            if (count == bounds.length) {
                bounds = Arrays.copyOf(bounds, 2 * count);
            }
            bounds[count++] = first;
            bounds[count++] = slots.nextClearBit(first);
        }
        return count == 0 ? NONE : new SlotSet(Arrays.copyOf(bounds, count));
    }

    static SlotSet readBitmap(ByteBuffer in) {
        BitSet slots = BitSet.valueOf(in.slice(in.position(), BITMAP_BYTES));
        in.position(in.position() + BITMAP_BYTES);
        return of(slots);
    }

    /** The buffer must hold zeros. */
    void writeBitmap(ByteBuffer out) {
        out.put(out.position(), bits().toByteArray()).position(out.position() + BITMAP_BYTES);
    }

    public boolean isEmpty() {
        return bounds.length == 0;
    }

    public int size() {
        int size = 0;
        for (int i = 0; i < bounds.length; i += 2) {
            size += bounds[i + 1] - bounds[i];
        }
        return size;
    }

    public boolean contains(int slot) {
        int found = Arrays.binarySearch(bounds, slot);
        return (found >= 0 ? found + 1 : -found - 1) % 2 == 1;
    }

    public int rangeCount() {
        return bounds.length / 2;
    }

    public int first(int range) {
        return bounds[2 * range];
    }

    public int last(int range) {
        return bounds[2 * range + 1] - 1;
    }

    public void forEach(IntConsumer visitor) {
        for (int i = 0; i < bounds.length; i += 2) {
            for (int slot = bounds[i]; slot < bounds[i + 1]; slot++) {
                visitor.accept(slot);
            }
        }
    }

    public SlotSet plus(SlotSet other) {
        BitSet sum = bits();
        sum.or(other.bits());
        return of(sum);
    }

    public SlotSet minus(SlotSet other) {
        if (isEmpty() || other.isEmpty()) {
            return this;
        }
        BitSet rest = bits();
        rest.andNot(other.bits());
        return of(rest);
    }

    public SlotSet within(SlotSet other) {
        return minus(minus(other));
    }

    public BitSet bits() {
        BitSet bits = new BitSet(isEmpty() ? 0 : bounds[bounds.length - 1]);
        for (int i = 0; i < bounds.length; i += 2) {
            bits.set(bounds[i], bounds[i + 1]);
        }
        return bits;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof SlotSet set && Arrays.equals(bounds, set.bounds);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(bounds);
    }

    /** As CLUSTER NODES shows it: {@code 0-99 105}. */
    @Override
    public String toString() {
        StringJoiner text = new StringJoiner(" ");
        for (int range = 0; range < rangeCount(); range++) {
            text.add(first(range) == last(range) ? "" + first(range) : first(range) + "-" + last(range));
        }
        return text.toString();
    }
}
