package dev.cinnabar.cluster.bus;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.BitSet;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.function.BinaryOperator;
import org.junit.jupiter.api.Test;

class SlotSetTest {
    @Test
    void combinesAsBitsDo() {
        for (int seed = 0; seed < 200; seed++) {
            check(seed, SlotSet::plus, BitSet::or);
            check(seed, SlotSet::minus, BitSet::andNot);
            check(seed, SlotSet::within, BitSet::and);
            check(seed, SlotSet::differingFrom, BitSet::xor);
        }
    }

    private static void check(int seed, BinaryOperator<SlotSet> operation, BiConsumer<BitSet, BitSet> model) {
        Random random = new Random(seed);
        BitSet first = BitSet.valueOf(new long[] {random.nextLong(1L << (seed % 16))});
        BitSet second = BitSet.valueOf(new long[] {random.nextLong(1L << (seed % 13))});
        SlotSet result = operation.apply(SlotSet.of(first), SlotSet.of(second));
        model.accept(first, second);
        assertThat(result).as("seed %d", seed).isEqualTo(SlotSet.of(first));
    }
}
