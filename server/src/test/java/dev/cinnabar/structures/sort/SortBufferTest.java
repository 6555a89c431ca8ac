package dev.cinnabar.structures.sort;

import static java.util.Comparator.comparing;
import static java.util.Comparator.naturalOrder;
import static java.util.Comparator.nullsFirst;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.bytes.Scratch;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.memory.CheckedHeap;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class SortBufferTest {
    private static final double[] ODD_NUMBERS = {0.0, -0.0, 1e-310, -1e300, Double.NEGATIVE_INFINITY, 1 / 0.0};

    private record Item(Slice element, double number, Slice text) {}

    @Test
    void agreesWithAStableSortOnAnyWindow() {
        try (var heap = new CheckedHeap()) {
            SortBuffer buffer = new SortBuffer(heap.newAllocator());
            for (int seed = 0; seed < 400; seed++) {
                check(buffer, seed);
            }
        }
    }

    private static void check(SortBuffer reused, int seed) {
        SplittableRandom random = new SplittableRandom(seed);
        boolean byText = random.nextBoolean();
        boolean descending = random.nextBoolean();
        int count = random.nextInt(seed % 10 == 0 ? 1000 : 40);
        List<Item> model = new ArrayList<>();
        try (SortBuffer buffer = reused.open(count, descending)) {
            for (int i = 0; i < count; i++) {
                double number = random.nextInt(4) == 0 ? ODD_NUMBERS[random.nextInt(6)] : random.nextInt(-20, 20) / 4.0;
                Item item = new Item(text(random), number, random.nextInt(10) == 0 ? null : text(random));
                boolean whole = !byText && random.nextInt(3) == 0;
                long integer = random.nextInt(8) == 0 ? (1L << 53) + random.nextInt(-2, 3) : random.nextInt(-5, 5);
                model.add(whole ? new Item(Slice.of(Long.toString(integer)), (double) integer, null) : item);
                if (whole) {
                    buffer.add(integer);
                } else if (byText) {
                    buffer.add(item.element, item.text);
                } else {
                    buffer.add(item.element, item.number);
                }
            }
            Comparator<Item> order = byText
                    ? comparing(Item::text, nullsFirst(naturalOrder()))
                    : Comparator.comparingDouble((Item item) -> item.number + 0.0)
                            .thenComparing(Item::element);
            model.sort(descending ? order.reversed() : order);
            int from = random.nextBoolean() ? 0 : random.nextInt(count + 1);
            int to = random.nextBoolean() ? count : random.nextInt(from, count + 1);
            buffer.sort(from, to);
            for (int i = from; i < to; i++) {
                assertThat(buffer.element(i, new Scratch()))
                        .as("seed %d, index %d", seed, i)
                        .isEqualTo(model.get(i).element);
            }
        }
    }

    /** Long shared prefixes, with zero bytes and bytes whose sign is set. */
    private static Slice text(SplittableRandom random) {
        StringBuilder text = new StringBuilder("a".repeat(random.nextInt(30) == 0 ? 300 : 3 * random.nextInt(7)));
        random.ints(random.nextInt(4), 0, 4).forEach(i -> text.append("\0abÿ".charAt(i)));
        return Slice.of(text.toString());
    }
}
