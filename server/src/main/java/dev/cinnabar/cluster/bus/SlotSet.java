package dev.cinnabar.cluster.bus;

import dev.cinnabar.bytes.HashSlots;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.StringJoiner;
import java.util.function.IntConsumer;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** An immutable set of slots. It is kept as ranges, since each node holds one for every other. */
public final class SlotSet {
    public static final int SLOTS = HashSlots.COUNT;
    public static final SlotSet NONE = new SlotSet(new int[0]);
    public static final SlotSet ALL = range(0, SLOTS - 1);

    static final int BITMAP_BYTES = SLOTS / Byte.SIZE;

    private interface Rule {
        boolean keeps(boolean here, boolean there);
    }

    /** Each range's first slot and the slot after its last, strictly ascending. */
    private final int[] bounds;

    private volatile byte @Nullable [] bitmap;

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

    /** Packets share it, so it must not be changed. */
    byte[] bitmap() {
        byte[] made = bitmap;
        if (made == null) {
            made = Arrays.copyOf(bits().toByteArray(), BITMAP_BYTES);
            bitmap = made;
        }
        return made;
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

    public boolean anyMatch(IntPredicate condition) {
        for (int i = 0; i < bounds.length; i += 2) {
            for (int slot = bounds[i]; slot < bounds[i + 1]; slot++) {
                if (condition.test(slot)) {
                    return true;
                }
            }
        }
        return false;
    }

    public SlotSet plus(SlotSet other) {
        return combine(other, (here, there) -> here || there);
    }

    public SlotSet minus(SlotSet other) {
        return combine(other, (here, there) -> here && !there);
    }

    public SlotSet within(SlotSet other) {
        return combine(other, (here, there) -> here && there);
    }

    /** The slots that are in just one of the two. */
    public SlotSet differingFrom(SlotSet other) {
        return combine(other, (here, there) -> here != there);
    }

    /** Goes through the bounds of both in order. Past an odd number of its bounds, a set holds the slot. */
    private SlotSet combine(SlotSet other, Rule rule) {
        int[] result = new int[bounds.length + other.bounds.length];
        int count = 0;
        for (int here = 0, there = 0; here + there < result.length; ) {
            int slot = Math.min(bound(here), other.bound(there));
            here += bound(here) == slot ? 1 : 0;
            there += other.bound(there) == slot ? 1 : 0;
            if (rule.keeps(here % 2 == 1, there % 2 == 1) != (count % 2 == 1)) {
                result[count++] = slot;
            }
        }
        return count == 0 ? NONE : new SlotSet(Arrays.copyOf(result, count));
    }

    private int bound(int index) {
        return index < bounds.length ? bounds[index] : Integer.MAX_VALUE;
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
