package dev.cinnabar.structures.array;

import static dev.cinnabar.structures.array.SparseArray.LAST_INDEX;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.bytes.Item;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.memory.Allocator;
import dev.cinnabar.memory.CheckedHeap;
import dev.cinnabar.structures.Budget;
import dev.cinnabar.structures.LoosePayload;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SparseArrayTest {
    private static final long[] CENTRES = {0, 0, 64, 4096, 1 << 18, 1L << 40, Long.MIN_VALUE, -64, 0};

    private final CheckedHeap heap = new CheckedHeap();
    private final Allocator allocator = heap.newAllocator();
    private final LoosePayload root = new LoosePayload(allocator);
    private final SparseArray array = new SparseArray(allocator).create(root, 4096);
    private final NavigableMap<Long, String> model = new TreeMap<>(Long::compareUnsigned);

    @AfterEach
    void nothingLeaks() {
        while (!array.open(root).release(new Budget().refill(5))) {
            assertThat(array.count()).isPositive();
        }
        assertThat(array.bytes()).isZero();
        root.resize(0);
        heap.close();
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4, 5, 6})
    void behavesAsASortedMap(long seed) {
        Random random = new Random(seed);
        for (int step = 0; step < 4000; step++) {
            String place = "seed " + seed + ", step " + step;
            long index = index(random);
            long other = random.nextInt(30) == 0 ? index(random) : nearby(index, random.nextInt(-8, 9));
            switch (random.nextInt(8)) {
                case 0 -> {
                    assertThat(array.remove(index, other))
                            .as(place)
                            .isEqualTo(range(index, other).size());
                    range(index, other).clear();
                }
                case 1 -> assertWalk(index, other, place);
                case 2 -> {
                    ArrayCursor found = array.get(index);
                    assertThat(found == null ? null : found.item().text().toString())
                            .as(place)
                            .isEqualTo(model.get(index));
                }
                default -> set(index, value(random));
            }
            assertThat(array.count()).as(place).isEqualTo(model.size());
            assertThat(array.length()).as(place).isEqualTo(model.isEmpty() ? 0 : model.lastKey() + 1);
        }
        assertWalk(0, LAST_INDEX, "seed " + seed);
        assertWalk(LAST_INDEX, 0, "seed " + seed);
    }

    @Test
    void aCopyOutlivesItsOriginal() {
        Random random = new Random(1);
        IntStream.range(0, 500).forEach(_ -> set(index(random), value(random)));
        LoosePayload original = new LoosePayload(allocator);
        original.copyBytesOf(root);
        array.detach();
        array.open(original).release(Budget.unlimited());
        original.resize(0);
        array.open(root);
        assertWalk(0, LAST_INDEX, "the copy");
    }

    @Test
    void gapsCostNothing() {
        IntStream.range(0, 6400).forEach(i -> set(i, "12345"));
        assertThat(array.bytes()).isLessThan(6400 * 5);
        array.remove(0, LAST_INDEX);
        model.clear();
        new Random(1).longs(6400).forEach(index -> set(index, "12345"));
        assertThat(array.bytes()).isLessThan(6400 * 35);
    }

    private void set(long index, String value) {
        assertThat(array.set(index, new Item().of(Slice.of(value)))).isEqualTo(model.put(index, value) == null);
    }

    private void assertWalk(long from, long to, String place) {
        List<Map.Entry<Long, String>> seen = new ArrayList<>();
        for (ArrayCursor cursor = array.walk(from, to); cursor.next(); ) {
            seen.add(Map.entry(cursor.index(), cursor.item().text().toString()));
        }
        assertThat(seen).as(place).isEqualTo(List.copyOf(range(from, to).entrySet()));
        assertThat(array.walk(from, to).countUpTo(70)).as(place).isEqualTo(Math.min(70, seen.size()));
    }

    private NavigableMap<Long, String> range(long from, long to) {
        return (Long.compareUnsigned(from, to) <= 0 ? model : model.descendingMap()).subMap(from, true, to, true);
    }

    private static long index(Random random) {
        long centre = random.nextInt(10) == 0
                ? random.nextLong() >>> random.nextInt(64)
                : CENTRES[random.nextInt(CENTRES.length)];
        return nearby(centre, random.nextInt(-70, 70));
    }

    private static long nearby(long index, int distance) {
        return index + distance == LAST_INDEX + 1 ? LAST_INDEX : index + distance;
    }

    private static String value(Random random) {
        return random.nextInt(3) == 0
                ? Long.toString(random.nextLong() >> random.nextInt(64))
                : Character.toString(random.nextInt('a', 'z')).repeat(random.nextInt(80));
    }
}
