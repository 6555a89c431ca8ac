package dev.cinnabar.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cinnabar.bytes.LittleEndian;
import dev.cinnabar.bytes.Slice;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class HeapTest {
    private static final class Block {
        long address;
        byte[] contents;
    }

    static Stream<Heap> heaps() {
        return (OS.LINUX.isCurrentOs()
                        ? Stream.of(AddressSpace.portable(), AddressSpace.mapped())
                        : Stream.of(AddressSpace.portable()))
                .map(Heap::over);
    }

    @Test
    void everySizeGetsTheSmallestClassThatHoldsIt() {
        for (int size = 9; size <= SizeClasses.LARGEST; size++) {
            int index = SizeClasses.indexOf(size);
            assertThat(SizeClasses.sizeOf(index)).isEqualTo(SizeClasses.capacity(size));
            assertThat(size).isBetween(SizeClasses.sizeOf(index - 1) + 1, SizeClasses.sizeOf(index));
        }
    }

    @ParameterizedTest
    @MethodSource("heaps")
    void blocksKeepTheirContentsAndAllMemoryGoesBack(Heap heap) {
        SplittableRandom random = new SplittableRandom(1);
        List<Allocator> allocators = List.of(heap.newAllocator(), heap.newAllocator());
        List<Block> blocks = new ArrayList<>();
        for (int step = 0; step < 40_000 || !blocks.isEmpty(); step++) {
            Allocator allocator = allocators.get(random.nextInt(2));
            int size = 1 + random.nextInt(1 << (random.nextInt(400) == 0 ? 22 : random.nextInt(3, 13)));
            if (step < 40_000 && (blocks.isEmpty() || random.nextInt(5) < 3)) {
                Block block = new Block();
                block.address = allocator.allocate(size);
                assertThat(size % 64 == 0 ? block.address % 64 : 0).isZero();
                block.contents = new byte[size];
                random.nextBytes(block.contents);
                heap.memory().write(block.address, block.contents, 0, size);
                blocks.add(block);
                continue;
            }
            Block block = blocks.get(random.nextInt(blocks.size()));
            assertHolds(heap.memory(), block.address, block.contents);
            if (random.nextInt(4) == 0) {
                int kept = Math.min(size, block.contents.length);
                block.address = allocator.resize(block.address, block.contents.length, size);
                block.contents = Arrays.copyOf(block.contents, size);
                heap.memory().fill(block.address + kept, size - kept, 0);
            } else {
                allocator.free(block.address, block.contents.length);
                blocks.remove(block);
            }
            heap.markIdle();
            heap.releaseSome();
        }
        allocators.forEach(Allocator::flush);
        heap.markIdle();
        while (heap.releaseSome()) {}
        assertThat(heap.usedBytes()).isZero();
        assertThat(heap.committedBytes()).as("only the table of pages").isEqualTo(AddressSpace.CHUNK_BYTES);
    }

    @ParameterizedTest
    @MethodSource("heaps")
    void accessesStraddleChunksAndCopiesMayOverlap(Heap heap) {
        Memory memory = heap.memory();
        byte[] model = new byte[3 * AddressSpace.CHUNK_BYTES];
        SplittableRandom random = new SplittableRandom(2);
        random.nextBytes(model);
        long block = heap.newAllocator().allocate(model.length);
        memory.write(block, model, 0, model.length);
        for (int at = AddressSpace.CHUNK_BYTES - 9; at <= AddressSpace.CHUNK_BYTES; at++) {
            assertThat(memory.getLong(block + at)).isEqualTo(LittleEndian.getLong(model, at));
            assertThat(memory.getInt(block + at)).isEqualTo(LittleEndian.getInt(model, at));
            long value = random.nextLong();
            memory.putLong(block + at, value);
            LittleEndian.putLong(model, at, value);
        }
        for (int[] move : new int[][] {{0, 5}, {77, 3}}) {
            memory.copy(block + move[0], block + move[1], model.length - 100);
            System.arraycopy(model, move[0], model, move[1], model.length - 100);
            assertHolds(memory, block, model);
        }
        for (long wild : new long[] {0, -1, Memory.ADDRESS_MASK, 1L << 37}) {
            assertThat(memory.peek(wild)).isZero();
        }
    }

    @ParameterizedTest
    @MethodSource("heaps")
    void shortStringsAndNumbersOfEveryLengthComeBack(Heap heap) {
        Memory memory = heap.memory();
        SplittableRandom random = new SplittableRandom(3);
        long block = heap.newAllocator().allocate(64);
        for (int length = 0; length <= 40; length++) {
            byte[] bytes = new byte[length];
            random.nextBytes(bytes);
            memory.write(block, Slice.of(bytes));
            assertHolds(memory, block, bytes);
            for (int at = 0; at < length; at++) {
                assertThat(memory.holds(block, Slice.of(bytes))).isTrue();
                bytes[at] ^= 1;
                assertThat(memory.holds(block, Slice.of(bytes))).isFalse();
                bytes[at] ^= 1;
            }
        }
        for (int round = 0; round < 1000; round++) {
            long number = random.nextLong() >> random.nextInt(64);
            int width = random.nextInt(Memory.signedWidth(number), Long.BYTES + 1);
            memory.putSigned(block, width, number);
            assertThat(memory.getSigned(block, width)).isEqualTo(number);
        }
    }

    @Test
    void theCheckedHeapCatchesMisuse() {
        CheckedHeap heap = new CheckedHeap();
        Allocator allocator = heap.newAllocator();
        long block = allocator.allocate(10);
        assertThatThrownBy(() -> heap.memory().getLong(block + 3)).hasMessageContaining("no live block");
        allocator.free(block, 10);
        assertThatThrownBy(() -> heap.memory().getByte(block)).hasMessageContaining("no live block");
        assertThatThrownBy(() -> allocator.free(allocator.allocate(10), 11)).hasMessageContaining("the block has 10");
        allocator.allocate(7);
        assertThatThrownBy(heap::close).hasMessageContaining("leaked");
    }

    private static void assertHolds(Memory memory, long address, byte[] expected) {
        byte[] actual = new byte[expected.length];
        memory.read(address, actual, 0, actual.length);
        assertThat(Arrays.mismatch(actual, expected)).isEqualTo(-1);
    }
}
