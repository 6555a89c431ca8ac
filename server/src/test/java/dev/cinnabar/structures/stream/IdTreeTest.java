package dev.cinnabar.structures.stream;

import static dev.cinnabar.memory.Memory.NULL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.memory.Allocator;
import dev.cinnabar.memory.CheckedHeap;
import dev.cinnabar.structures.Budget;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.TreeSet;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Files each number from 1 up under an ID made from it. */
class IdTreeTest {
    private final CheckedHeap heap = new CheckedHeap();
    private final Allocator allocator = heap.newAllocator();
    private final IdTree tree = new IdTree(allocator);
    private final long root = allocator.allocate(IdTree.ROOT_BYTES);
    private final TreeSet<Long> model = new TreeSet<>();

    IdTreeTest() {
        heap.memory().fill(root, IdTree.ROOT_BYTES, 0);
    }

    @AfterEach
    void drainsInStepsWithoutLeaks() {
        Budget budget = new Budget();
        while (!tree.drain(
                root,
                budget.refill(40),
                value -> assertThat(model.remove(value)).isTrue())) {
            assertThat(tree.size(root)).isEqualTo(model.size());
        }
        assertThat(model).isEmpty();
        assertThat(tree.bytes(root)).isZero();
        allocator.free(root, IdTree.ROOT_BYTES);
        heap.close();
    }

    @ParameterizedTest
    @CsvSource({"1, 5", "2, 70", "3, 900", "4, 9000"})
    void agreesWithASortedSetWhileGrowingAndShrinking(long seed, int range) {
        SplittableRandom random = new SplittableRandom(seed);
        for (double addShare : new double[] {0.9, 0.5, 0.01, 0.7}) {
            for (int step = 0; step < 3 * range + 500; step++) {
                long number = 1L + random.nextInt(range);
                assertThat(valueAt(tree.floor(root, id(number)))).isEqualTo(orNull(model.floor(number)));
                assertThat(valueAt(tree.ceiling(root, id(number)))).isEqualTo(orNull(model.ceiling(number)));
                if (random.nextDouble() < addShare) {
                    add(number);
                } else {
                    remove(number);
                }
            }
            checkBothDirections();
        }
    }

    @Test
    void staysDenseWhenFilledInOrderAndWhenThinnedOut() {
        for (long number = 1; number <= 20_000; number++) {
            add(number);
        }
        assertThat(tree.bytes(root) / model.size()).isLessThan(25);
        for (long number = 1; number <= 20_000; number++) {
            if (number % 50 != 0) {
                remove(number);
            }
        }
        assertThat(tree.bytes(root) / model.size()).isLessThan(70);
        checkBothDirections();
    }

    private void checkBothDirections() {
        List<Long> forward = new ArrayList<>();
        List<Long> backward = new ArrayList<>();
        for (long position = tree.first(root); position != NULL; position = tree.next(position)) {
            forward.add(tree.value(position));
        }
        for (long position = tree.last(root); position != NULL; position = tree.previous(position)) {
            backward.add(tree.value(position));
        }
        assertThat(forward).isEqualTo(List.copyOf(model)).isEqualTo(backward.reversed());
    }

    private void add(long number) {
        if (model.add(number)) {
            tree.add(root, id(number), number);
        }
    }

    private void remove(long number) {
        assertThat(tree.remove(root, id(number))).isEqualTo(model.remove(number) ? number : NULL);
    }

    private long valueAt(long position) {
        return position == NULL ? NULL : tree.value(position);
    }

    private static long orNull(Long number) {
        return Objects.requireNonNullElse(number, NULL);
    }

    /** Both parts cross the sign bit. */
    private static StreamId id(long number) {
        return new StreamId().set(Long.MAX_VALUE - 5 + number / 4, number % 4 << 62);
    }
}
