package dev.cinnabar.structures.list;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.bytes.Scratch;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.memory.Allocator;
import dev.cinnabar.memory.CheckedHeap;
import dev.cinnabar.structures.Budget;
import dev.cinnabar.structures.LoosePayload;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class ListViewTest {
    /** On both sides of each change in the size of a head or a trailer. */
    private static final int[] EDGE_LENGTHS = {0, 63, 64, 125, 126, 4095, 4096, 8193, 16378, 16379};

    private final CheckedHeap heap = new CheckedHeap();
    private final Allocator allocator = heap.newAllocator();
    private final LoosePayload payload = new LoosePayload(allocator);
    private final ListView list = new ListView(allocator).create(payload);
    private final List<String> model = new ArrayList<>();
    private final Scratch scratch = new Scratch();
    private BlockLimits limits = new BlockLimits(-2);

    @AfterEach
    void copiesAndReleasesWithoutLeaks() {
        assertThat(heap.usedBytes()).isEqualTo(Allocator.capacity(payload.length()) + list.usedBytes());
        LoosePayload copied = new LoosePayload(allocator);
        copied.copyBytesOf(payload);
        list.copyBlocksTo(copied);
        boolean chained = list.isChained();
        releaseInSteps(payload);
        list.open(copied, chained);
        assertSameAsModel("the copy");
        releaseInSteps(copied);
        heap.close();
    }

    @ParameterizedTest
    @CsvSource({"1, 1", "2, 4", "3, 7", "4, 128", "5, -1", "6, -2", "7, -5"})
    void agreesWithAnArrayListWhileGrowingAndShrinking(long seed, int setting) {
        SplittableRandom random = new SplittableRandom(seed);
        limits = new BlockLimits(setting);
        for (double addShare : new double[] {0.5, 0.95, 0.6, 0.1, 0.5, 0.8}) {
            for (int step = 0; step < 1500; step++) {
                if (model.isEmpty() || random.nextDouble() < addShare) {
                    add(random);
                } else {
                    take(random);
                }
                String where = "seed " + seed + ", step " + step;
                assertThat(list.size()).as(where).isEqualTo(model.size());
                if (!model.isEmpty()) {
                    look(random, where);
                }
            }
            assertSameAsModel("seed " + seed);
        }
    }

    @Test
    void keepsEveryWidthOfInteger() {
        for (int shift = 0; shift < Long.SIZE; shift++) {
            for (long value : new long[] {1L << shift, (1L << shift) - 1, -(1L << shift), -(1L << shift) - 1}) {
                push(End.RIGHT, Long.toString(value));
            }
        }
        List.of("-0", "01", "+1", "9223372036854775808", "x".repeat(3_000_000)).forEach(text -> push(End.LEFT, text));
        assertSameAsModel("integers");
    }

    @ParameterizedTest
    @EnumSource(End.class)
    void seldomMovesTheElementsOfAQueue(End in) {
        for (int i = 0; i < 150; i++) {
            push(in, "x".repeat(40));
        }
        int moves = 0;
        for (int i = 0; i < 1000; i++) {
            long before = list.cursor(in.opposite()).next().textAddress();
            push(in, "x".repeat(40));
            moves += list.cursor(in.opposite()).next().textAddress() == before ? 0 : 1;
            remove(in.opposite(), 1);
        }
        assertThat(list.isChained()).isFalse();
        assertThat(moves).isLessThan(150);
    }

    @Test
    void splitsBlocksThatReplacementsSwell() {
        for (int i = 0; i < 600; i++) {
            push(End.RIGHT, "a");
        }
        for (int i = 0; i < 600; i++) {
            replace(i, "b".repeat(2000) + i);
        }
        assertSameAsModel("swollen");
        remove(End.LEFT, 599);
        assertThat(list.isChained()).isFalse();
    }

    private void add(SplittableRandom random) {
        String text = element(random);
        End side = end(random);
        int choice = model.isEmpty() ? 0 : random.nextInt(4);
        if (choice < 2) {
            push(side, text);
        } else if (choice == 2) {
            replace(random.nextInt(model.size()), text);
        } else {
            int rank = random.nextInt(model.size());
            list.expect(1, text.length(), limits);
            list.insert(rank, side, Slice.of(text), limits);
            model.add(side == End.LEFT ? rank : rank + 1, text);
        }
    }

    private void take(SplittableRandom random) {
        End from = end(random);
        if (random.nextBoolean()) {
            remove(from, Math.min(model.size(), random.nextInt(40) == 0 ? random.nextInt(60) : 1));
            return;
        }
        String text = element(random);
        int most = random.nextInt(20) == 0 ? Integer.MAX_VALUE : random.nextInt(1, 4);
        List<String> inwards = from == End.LEFT ? model : model.reversed();
        int removed = 0;
        while (removed < most && inwards.contains(text)) {
            inwards.remove(inwards.indexOf(text));
            removed++;
        }
        assertThat(list.removeMatches(Slice.of(text), from, most)).isEqualTo(removed);
        list.packIfShrunk(limits);
    }

    private void look(SplittableRandom random, String where) {
        int rank = random.nextInt(model.size());
        End from = end(random);
        assertThat(list.cursor(rank, from).next().read(scratch)).as(where).hasToString(model.get(rank));
        String sought = element(random);
        int most = Math.min(model.size(), 50);
        int steps = (from == End.LEFT ? model : model.reversed()).indexOf(sought) + 1;
        assertThat(list.cursor(from).advanceTo(Slice.of(sought), most))
                .as(where)
                .isEqualTo(steps <= most ? steps : 0);
    }

    private void push(End end, String text) {
        list.expect(1, text.length(), limits);
        list.push(end, Slice.of(text), limits);
        model.add(end == End.LEFT ? 0 : model.size(), text);
    }

    private void replace(int rank, String text) {
        list.expect(1, text.length(), limits);
        list.replace(rank, Slice.of(text), limits);
        list.packIfShrunk(limits);
        model.set(rank, text);
    }

    private void remove(End from, int count) {
        list.remove(from, count);
        list.packIfShrunk(limits);
        (from == End.LEFT ? model.subList(0, count) : model.subList(model.size() - count, model.size())).clear();
    }

    private void assertSameAsModel(String where) {
        assertThat(list.size()).as(where).isEqualTo(model.size());
        for (End from : model.isEmpty() ? new End[0] : End.values()) {
            ListCursor cursor = list.cursor(from);
            for (String expected : from == End.LEFT ? model : model.reversed()) {
                assertThat(cursor.next().read(scratch)).as(where).hasToString(expected);
            }
        }
    }

    private void releaseInSteps(LoosePayload value) {
        boolean done;
        do {
            done = list.open(value, list.isChained()).release(new Budget().refill(3));
        } while (!done);
        value.resize(0);
    }

    private static End end(SplittableRandom random) {
        return random.nextBoolean() ? End.LEFT : End.RIGHT;
    }

    private static String element(SplittableRandom random) {
        return switch (random.nextInt(10)) {
            case 0, 1 -> Integer.toString(random.nextInt(-2, 3) * 3000);
            case 2 -> Long.toString(random.nextLong() >> random.nextInt(Long.SIZE));
            case 3, 4, 5 -> "common:" + random.nextInt(4);
            case 6 -> "e".repeat(EDGE_LENGTHS[random.nextInt(random.nextInt(10) == 0 ? EDGE_LENGTHS.length : 5)]);
            default -> "t".repeat(random.nextInt(40)) + random.nextInt(1000);
        };
    }
}
