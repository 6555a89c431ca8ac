package dev.cinnabar.structures;

import static org.assertj.core.api.Assertions.assertThat;

import com.dynatrace.hash4j.hashing.Hashing;
import dev.cinnabar.memory.Allocator;
import dev.cinnabar.memory.CheckedHeap;
import java.util.SplittableRandom;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LongXxh3Test {
    @ParameterizedTest
    @ValueSource(ints = {0, 1, 63, 64, 65, 128, 1023, 1024, 1025, 8191, 8192, 8193, 50_001})
    void agreesWithTheLibraryAtEveryKindOfBoundary(int surplus) {
        byte[] bytes = new byte[LongXxh3.FEWEST_BYTES + surplus];
        new SplittableRandom(surplus).nextBytes(bytes);
        try (var heap = new CheckedHeap()) {
            Allocator allocator = heap.newAllocator();
            long block = allocator.allocate(bytes.length);
            heap.memory().write(block, bytes, 0, bytes.length);
            assertThat(new LongXxh3(heap.memory()).hash(block, bytes.length))
                    .isEqualTo(Hashing.xxh3_64().hashBytesToLong(bytes));
            allocator.free(block, bytes.length);
        }
    }
}
