package dev.cinnabar.memory;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EvacuationTest {
    private static final long FILLED_BYTES = 96 << 20;

    private record Block(long address, int size, long stamp) {}

    private final Heap heap = Heap.over(AddressSpace.portable());
    private final Allocator allocator = heap.newAllocator();
    private final Memory memory = heap.memory();
    private final List<Block> blocks = new ArrayList<>();

    @AfterEach
    void close() {
        heap.close();
    }

    @ParameterizedTest(name = "seed {0}, sizes {1} to {2}")
    @CsvSource({"1, 900, 1000", "2, 16, 4000", "3, 28000, 34000", "4, 200000, 900000"})
    void roundsWinBackWhatDeletionsLeft(int seed, int smallest, int largest) {
        Random random = new Random(seed);
        while (heap.usedBytes() < FILLED_BYTES) {
            blocks.add(allocate(random.nextInt(smallest, largest), random));
        }
        List<Block> all = List.copyOf(blocks);
        blocks.clear();
        for (Block block : all) {
            if (random.nextInt(4) == 0) {
                blocks.add(block);
            } else {
                free(block);
            }
        }
        assertThat(heap.occupiedBytes()).isGreaterThan(2 * heap.usedBytes());
        for (int round = 0; round < 3; round++) {
            evacuateDuringChurn(random);
        }
        assertThat(heap.occupiedBytes()).isLessThan(heap.usedBytes() + (12 << 20));
        blocks.forEach(this::free);
        allocator.flush();
        assertThat(heap.occupiedBytes()).isZero();
    }

    private void evacuateDuringChurn(Random random) {
        Evacuation evacuation = heap.evacuation(Long.MAX_VALUE);
        while (!evacuation.survey()) {}
        allocator.flush();
        for (int index = 0; index < blocks.size(); index++) {
            for (int at : new int[] {index, random.nextInt(blocks.size())}) {
                Block old = blocks.get(at);
                if (evacuation.covers(old.address) || random.nextInt(50) == 0) {
                    blocks.set(at, allocate(old.size, random));
                    assertThat(evacuation.covers(blocks.get(at).address)).isFalse();
                    free(old);
                }
            }
        }
        evacuation.end();
    }

    private Block allocate(int size, Random random) {
        Block block = new Block(allocator.allocate(size), size, random.nextLong());
        memory.putLong(block.address, block.stamp);
        memory.putLong(block.address + size - Long.BYTES, block.stamp);
        return block;
    }

    private void free(Block block) {
        assertThat(memory.getLong(block.address)).isEqualTo(block.stamp);
        assertThat(memory.getLong(block.address + block.size - Long.BYTES)).isEqualTo(block.stamp);
        allocator.free(block.address, block.size);
    }
}
