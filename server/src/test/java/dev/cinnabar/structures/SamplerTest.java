package dev.cinnabar.structures;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cinnabar.memory.CheckedHeap;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.LongConsumer;
import java.util.random.RandomGenerator;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SamplerTest {
    private final CheckedHeap heap = new CheckedHeap();
    private final Sampler sampler = new Sampler(heap.newAllocator(), new SplittableRandom(1));

    private record Walked(long size) implements Population {
        @Override
        public long random(RandomGenerator random) {
            return random.nextLong(size);
        }

        @Override
        public void forEach(LongConsumer visitor) {
            LongStream.range(0, size).forEach(visitor);
        }
    }

    private record Indexed(long size) implements Population.Direct {
        @Override
        public void forEach(LongConsumer visitor) {
            LongStream.range(0, size).forEach(visitor);
        }

        @Override
        public long random(RandomGenerator random) {
            return random.nextLong(size);
        }
    }

    @AfterEach
    void leaksNothing() {
        heap.close();
    }

    @ParameterizedTest
    @CsvSource({"true, 5", "true, 60", "true, -7", "false, 5", "false, 60", "false, -7"})
    void everyElementIsEquallyLikely(boolean direct, int count) {
        Uniformity uniformity = new Uniformity();
        for (int round = 0; round < 2000; round++) {
            List<Long> sample = sample(population(direct, 100), count);
            assertThat(count < 0 ? sample.size() : new HashSet<>(sample).size()).isEqualTo(Math.abs(count));
            sample.forEach(uniformity::count);
        }
        uniformity.assertEvenOver(100);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void everySubsetIsEquallyLikely(boolean direct) {
        Uniformity subsets = new Uniformity();
        Uniformity singles = new Uniformity();
        for (int round = 0; round < 5000; round++) {
            subsets.count(new HashSet<>(sample(population(direct, 6), 3)));
            singles.count(sampler.one(population(direct, 6)));
        }
        subsets.assertEvenOver(20);
        singles.assertEvenOver(6);
    }

    @ParameterizedTest
    @CsvSource({"0, 3, 0", "0, -3, 0", "4, 0, 0", "4, 3, 3", "4, 9223372036854775807, 4", "4, -9, 9"})
    void visitsAsManyAsItPromises(int size, long count, int expected) {
        assertThat(Sampler.sampleSize(size, count)).isEqualTo(expected);
        assertThat(sample(new Indexed(size), count)).hasSize(expected);
        assertThat(sample(new Walked(size), count)).hasSize(expected);
    }

    @Test
    void anEndlessSampleCanBeAbandoned() {
        List<Long> sample = new ArrayList<>();
        sampler.sample(new Walked(3), -Long.MAX_VALUE, sample::add, () -> sample.size() == 10);
        assertThat(sample).hasSize(10);
    }

    @Test
    void theChiSquareTestNoticesABias() {
        Uniformity uniformity = new Uniformity();
        new SplittableRandom(1).ints(20_000, 0, 21).forEach(pick -> uniformity.count(pick % 20));
        assertThatThrownBy(() -> uniformity.assertEvenOver(20)).hasMessageContaining("chi-square");
    }

    private static Population population(boolean direct, int size) {
        return direct ? new Indexed(size) : new Walked(size);
    }

    private List<Long> sample(Population population, long count) {
        List<Long> sample = new ArrayList<>();
        sampler.sample(population, count, sample::add, () -> false);
        return sample;
    }
}
