package dev.cinnabar.structures;

import static dev.cinnabar.memory.Memory.NULL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cinnabar.bytes.KeyHasher;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.memory.Allocator;
import dev.cinnabar.memory.CheckedHeap;
import dev.cinnabar.memory.Memory;
import dev.cinnabar.memory.OutOfSpaceException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TableTest {
    private final CheckedHeap heap = new CheckedHeap();
    private final Allocator allocator = heap.newAllocator();
    private final Memory memory = heap.memory();
    private final Table table = new Table(allocator, new KeyHasher(1));
    private final long root = allocator.allocate(Table.ROOT_BYTES);
    private final Map<Integer, Long> model = new HashMap<>();

    TableTest() {
        table.create(root);
    }

    @AfterEach
    void drainsInStepsWithoutLeaks() {
        Set<Long> left = new HashSet<>(model.values());
        Budget budget = new Budget();
        boolean done;
        do {
            done = table.drain(root, budget.refill(10), element -> {
                assertThat(left.remove(element)).isTrue();
                free(element);
            });
        } while (!done);
        assertThat(left).isEmpty();
        allocator.free(root, Table.ROOT_BYTES);
        heap.close();
    }

    @ParameterizedTest
    @CsvSource({"1, 12", "2, 40", "3, 600", "4, 20000"})
    void agreesWithAMapWhileGrowingAndShrinking(long seed, int keys) {
        SplittableRandom random = new SplittableRandom(seed);
        for (double addShare : new double[] {0.9, 0.5, 0.02, 0.7}) {
            for (int step = 0; step < 3 * keys + 5000; step++) {
                int id = random.nextInt(keys);
                assertThat(table.find(root, key(id))).isEqualTo(model.getOrDefault(id, NULL));
                if (random.nextDouble() < addShare) {
                    put(id, Table.NEVER);
                } else {
                    remove(id);
                }
            }
            Set<Long> visited = new HashSet<>();
            table.forEach(root, element -> assertThat(visited.add(element)).isTrue());
            assertThat(visited.equals(new HashSet<>(model.values()))).isTrue();
            assertThat(table.size(root)).isEqualTo(model.size());
        }
    }

    @Test
    void aReservationThatIsRefusedHalfWayLeavesNothing() {
        long before = heap.usedBytes();
        heap.ration(2 << 20);
        assertThatThrownBy(() -> table.reserve(root, 10_000_000)).isInstanceOf(OutOfSpaceException.class);
        assertThat(heap.usedBytes()).isEqualTo(before);
        fill(100);
    }

    @Test
    void ownsNothingOnceEmptied() {
        fill(30_000);
        assertThat(table.bytes(root) / 30_000.0).isLessThan(10.5);
        for (int id = 0; id < 30_000; id++) {
            remove(id);
        }
        assertThat(table.bytes(root)).isZero();
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void scanSeesEveryLastingElementThroughSplitsAndMerges(long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        int lasting = 500;
        fill(lasting);
        Set<Long> unseen = new HashSet<>(model.values());
        long cursor = 0;
        do {
            cursor = table.scan(root, cursor, unseen::remove);
            if (random.nextInt(40) == 0) {
                int size = model.size();
                int target = lasting + (size == lasting ? random.nextInt(9000) : 0);
                for (int id = size; id < target; id++) {
                    put(id, Table.NEVER);
                }
                for (int id = target; id < size; id++) {
                    remove(id);
                }
            }
        } while (cursor != 0);
        assertThat(unseen).isEmpty();
    }

    @Test
    void randomPicksAreUniformAfterMostElementsHaveGone() {
        fill(16_000);
        for (int id = 4000; id < 16_000; id++) {
            remove(id);
        }
        SplittableRandom random = new SplittableRandom(1);
        Map<Long, Integer> picks = new HashMap<>();
        int expected = 50;
        for (int i = 0; i < expected * model.size(); i++) {
            picks.merge(table.random(root, random), 1, Integer::sum);
        }
        double chiSquare = model.values().stream()
                .mapToDouble(element -> Math.pow(picks.getOrDefault(element, 0) - expected, 2) / expected)
                .sum();
        assertThat(chiSquare).isLessThan(model.size() + 4 * Math.sqrt(2.0 * model.size()));
    }

    @Test
    void sweepFindsExactlyTheDueElementsAndReadsFewOthers() {
        SplittableRandom random = new SplittableRandom(1);
        for (int id = 0; id < 20_000; id++) {
            put(id, id % 2 == 0 ? Table.NEVER : random.nextInt(1000));
        }
        assertThat(sweep(1)).isLessThan(4000);
        assertThat(sweep(2)).isLessThan(1500);
        for (long now = 100; now <= 1200; now += 100) {
            put(random.nextInt(20_000), now + 1);
            sweep(now);
            long time = now;
            assertThat(model.values().stream().filter(element -> deadline(element) < time))
                    .isEmpty();
            assertThat(table.earliestDeadline(root)).isGreaterThanOrEqualTo(now);
        }
        assertThat(model.size()).isGreaterThan(9980);
    }

    private int sweep(long now) {
        int[] reads = {0};
        LongList due = new LongList();
        long cursor = 0;
        do {
            due.clear();
            cursor = table.sweep(
                    root,
                    cursor,
                    now,
                    element -> {
                        reads[0]++;
                        return deadline(element);
                    },
                    due,
                    new Budget().refill(100));
            for (int i = 0; i < due.size(); i++) {
                assertThat(deadline(due.get(i))).isLessThan(now);
                remove(memory.getInt(Prefixed.end(memory, due.get(i)) + Long.BYTES));
            }
        } while (cursor != 0);
        return reads[0];
    }

    private void fill(int count) {
        for (int id = 0; id < count; id++) {
            put(id, Table.NEVER);
        }
    }

    private void put(int id, long deadline) {
        Slice key = key(id);
        long element = allocator.allocate(Prefixed.size(key.length()) + Long.BYTES + Integer.BYTES);
        long tail = Prefixed.write(memory, element, key);
        memory.putLong(tail, deadline);
        memory.putInt(tail + Long.BYTES, id);
        Long old = model.put(id, element);
        if (old == null) {
            table.add(root, table.hash(key), element);
        } else {
            free(old);
            table.replace(root, table.hash(key), old, element);
        }
        if (deadline != Table.NEVER) {
            table.noteDeadline(root, table.hash(key), deadline);
        }
    }

    private void remove(int id) {
        Long element = model.remove(id);
        if (element != null) {
            table.remove(root, table.hashOf(element), element);
            free(element);
        }
    }

    private void free(long element) {
        allocator.free(element, Prefixed.end(memory, element) - element + Long.BYTES + Integer.BYTES);
    }

    private long deadline(long element) {
        return memory.getLong(Prefixed.end(memory, element));
    }

    private static Slice key(int id) {
        return Slice.of(id % 97 == 0 ? "long".repeat(70) + id : Integer.toString(id));
    }
}
