package dev.cinnabar.structures.hyperloglog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.bytes.Murmur;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.memory.CheckedHeap;
import dev.cinnabar.structures.LoosePayload;
import dev.cinnabar.structures.Payload;
import dev.cinnabar.structures.hyperloglog.HyperLogLogs.Outcome;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class HyperLogLogsTest {
    private static final int MAX_SPARSE_BYTES = 3000;

    private final CheckedHeap heap = new CheckedHeap();
    private final HyperLogLogs counters = new HyperLogLogs(heap.memory());
    private final Payload first = new LoosePayload(heap.newAllocator());
    private final Payload second = new LoosePayload(heap.newAllocator());

    @AfterEach
    void leaksNothing() {
        first.resize(0);
        second.resize(0);
        heap.close();
    }

    @Test
    void aUnionHoldsTheHighestRankOfEachRegisterInEitherForm() {
        for (int seed = 0; seed < 20; seed++) {
            Random random = new Random(seed);
            int[] model = new int[Registers.COUNT];
            fill(first, random.nextInt(1, seed % 2 == 0 ? 1500 : 20_000), random, model);
            fill(second, random.nextInt(1, seed % 3 == 0 ? 20_000 : 1500), random, model);
            counters.clearUnion();
            assertThat(counters.addToUnion(first) && counters.addToUnion(second))
                    .isTrue();
            long count = counters.countUnion();
            counters.storeUnion(first, MAX_SPARSE_BYTES);
            assertThat(counters.count(first)).as("seed %d", seed).isEqualTo(count);
            assertThat(registers(first)).as("seed %d", seed).isEqualTo(model);
        }
    }

    @Test
    void packedRegistersUniteAtEveryRank() {
        Registers registers = new Registers();
        Registers other = new Registers();
        for (int i = 0; i < Registers.COUNT; i++) {
            registers.raise(i, i % 64);
            other.raise(i, i / 64 % 64);
        }
        first.resize(Registers.DENSE_BYTES);
        other.writeDense(heap.memory(), first.address());
        registers.absorbDense(heap.memory(), first.address());
        assertThat(IntStream.range(0, Registers.COUNT))
                .allMatch(i -> registers.get(i) == Math.max(i % 64, i / 64 % 64));
    }

    /** The checked heap fails the test on any stray access. */
    @Test
    void corruptRunsAreReportedAndNeverFollowed() {
        Random random = new Random(1);
        int reported = 0;
        for (int round = 0; round < 2000; round++) {
            fill(first, random.nextInt(20), random, new int[Registers.COUNT]);
            first.resize(Math.max(HyperLogLogs.HEADER_BYTES + 1, first.length() + random.nextInt(-2, 2)));
            heap.memory()
                    .putByte(
                            first.address() + random.nextInt(HyperLogLogs.HEADER_BYTES, first.length()),
                            random.nextInt());
            boolean corrupt = counters.describeRuns(first) == null;
            assertThat(counters.count(first) == HyperLogLogs.CORRUPT).isEqualTo(corrupt);
            for (int i = 0; i < 10; i++) {
                Outcome outcome = counters.add(first, Slice.of("" + random.nextLong()), 30 + round % 100);
                assertThat(corrupt || outcome != Outcome.CORRUPT).isTrue();
            }
            reported += corrupt ? 1 : 0;
        }
        assertThat(reported).isGreaterThan(1500);
    }

    private void fill(Payload value, int elements, Random random, int[] model) {
        counters.initialize(value);
        for (int i = 0; i < elements; i++) {
            Slice element = Slice.of(Long.toString(random.nextLong()));
            counters.add(value, element, MAX_SPARSE_BYTES);
            long hash = Murmur.hash(element, 0xadc83b19L);
            int index = Math.floorMod(hash, Registers.COUNT);
            model[index] = Math.max(model[index], Long.numberOfTrailingZeros(hash >>> Registers.INDEX_BITS) + 1);
        }
    }

    private int[] registers(Payload value) {
        counters.clearUnion();
        counters.addToUnion(value);
        return IntStream.range(0, Registers.COUNT).map(counters::unionRegister).toArray();
    }
}
