package dev.cinnabar.structures.bits;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.memory.Allocator;
import dev.cinnabar.memory.CheckedHeap;
import dev.cinnabar.memory.Memory;
import java.util.BitSet;
import java.util.Random;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class BitmapsTest {
    @AutoClose
    private final CheckedHeap heap = new CheckedHeap();

    private final Allocator allocator = heap.newAllocator();
    private final Memory memory = heap.memory();

    @Test
    void agreesWithABitSet() {
        for (int seed = 0; seed < 500; seed++) {
            Random random = new Random(seed);
            int length = 1 + random.nextInt(seed % 3 == 0 ? 10 : seed % 5 == 0 ? 30_000 : 400);
            int bits = length * Byte.SIZE;
            long address = allocator.allocate(length);
            memory.fill(address, length, -(seed % 2));
            BitSet model = new BitSet();
            model.set(0, bits, seed % 2 == 1);
            for (int step = 0; step < 20; step++) {
                int first = random.nextInt(bits);
                int last = random.nextInt(first, bits);
                assertThat(Bitmaps.count(memory, address, first, last))
                        .as("seed %d", seed)
                        .isEqualTo(model.get(first, last + 1).cardinality());
                for (int bit = 0; bit <= 1; bit++) {
                    int next = bit == 0 ? model.nextClearBit(first) : model.nextSetBit(first);
                    assertThat(Bitmaps.find(memory, address, first, last, bit))
                            .as("seed %d", seed)
                            .isEqualTo(next > last ? -1 : next);
                }
                int width = 1 + random.nextInt(Long.SIZE);
                assertThat(Bitmaps.get(memory, address, length, first, width))
                        .as("seed %d", seed)
                        .isEqualTo(field(model, first, width));
                width = Math.min(width, bits - first);
                long value = random.nextLong();
                Bitmaps.set(memory, address, first, width, value);
                for (int i = 0; i < width; i++) {
                    model.set(first + i, ((value >>> (width - 1 - i)) & 1) == 1);
                }
            }
            allocator.free(address, length);
        }
    }

    private static long field(BitSet model, int first, int width) {
        long value = 0;
        for (int i = 0; i < width; i++) {
            value = 2 * value + (model.get(first + i) ? 1 : 0);
        }
        return value;
    }
}
