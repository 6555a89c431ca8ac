package dev.cinnabar.structures.bloom;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.bytes.Scratch;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.memory.Allocator;
import dev.cinnabar.memory.CheckedHeap;
import dev.cinnabar.structures.bloom.BloomFilter.Addition;
import dev.cinnabar.structures.bloom.BloomFilter.Shape;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BloomFilterTest {
    @AutoClose
    private final CheckedHeap heap = new CheckedHeap();

    private final Allocator allocator = heap.newAllocator();
    private final BloomFilter filter = new BloomFilter(allocator);
    private final Scratch scratch = new Scratch();

    @ParameterizedTest
    @CsvSource({
        "0.25, 20000, 0, 20000",
        "0.01, 20000, 0, 20000",
        "0.001, 20000, 0, 20000",
        "0.01, 1000, 2, 31000",
        "0.05, 3000, 1, 18000"
    })
    void aFullFilterKeepsItsRateAndForgetsNothing(double rate, int capacity, int expansion, int items) {
        filter.initialize(new Shape(rate, capacity, expansion));
        int offered = 0;
        while (filter.items() < items) {
            filter.add(scratch.text(offered++));
        }
        assertThat(filter.capacity()).isEqualTo(items);
        assertThat(IntStream.range(0, offered)).allMatch(i -> filter.contains(scratch.text(i)));
        int probes = (int) (1000 / rate);
        long mistaken = IntStream.rangeClosed(1, probes)
                .filter(i -> filter.contains(scratch.text(-i)))
                .count();
        assertThat((double) mistaken / probes).isBetween(rate / 2, rate);
        free();
    }

    @Test
    void stopsGrowingWhenItsRateCanBeHalvedNoMore() {
        filter.initialize(new Shape(1e-320, 1, 1));
        assertThat(IntStream.range(0, 40).mapToObj(i -> filter.add(scratch.text(i))))
                .endsWith(Addition.TOO_LARGE);
        free();
    }

    /** The checked heap fails the test on any stray access. */
    @Test
    void everyHeaderThatIsAcceptedMakesAWorkingFilter() {
        filter.initialize(new Shape(0.01, 4, 2));
        IntStream.range(0, 10).forEach(i -> filter.add(scratch.text(i)));
        Slice original = BloomDump.header(filter);
        free();
        Random random = new Random(1);
        int accepted = 0;
        for (int round = 0; round < 10_000; round++) {
            Slice header = original.copy();
            header.array()[random.nextInt(header.length())] = (byte) (random.nextInt(256) >> random.nextInt(8));
            if (BloomDump.isValidHeader(header)) {
                accepted++;
                BloomDump.initialize(filter, header);
                assertThat(BloomDump.header(filter)).isEqualTo(header);
                assertThat(filter.add(Slice.of("a"))).isEqualTo(Addition.ADDED);
                assertThat(filter.contains(Slice.of("a"))).isTrue();
                free();
            }
        }
        assertThat(accepted).isBetween(1000, 6000);
    }

    private void free() {
        filter.free();
        filter.root().resize(0);
    }
}
