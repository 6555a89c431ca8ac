package dev.cinnabar.structures.sorted;

import static dev.cinnabar.memory.Memory.NULL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.bytes.KeyHasher;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.memory.Allocator;
import dev.cinnabar.memory.CheckedHeap;
import dev.cinnabar.structures.Budget;
import dev.cinnabar.structures.LoosePayload;
import dev.cinnabar.structures.Uniformity;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SortedSetTest {
    private static final Limits USUAL = new Limits(128, 64);
    private static final double[] ODD_SCORES = {
        Double.NEGATIVE_INFINITY, -0x1p63, -1, 0, 246, 247, 0x1p55, 0x1p56, 0x1p63, Double.POSITIVE_INFINITY
    };

    private final CheckedHeap heap = new CheckedHeap();
    private final Allocator allocator = heap.newAllocator();
    private final KeyHasher hasher = new KeyHasher(1);
    private final LoosePayload payload = new LoosePayload(allocator);
    private final SortedSet set = new SortedSet(allocator, hasher).open(payload, true);
    private final Boundary boundary = new Boundary();
    private final List<Pair> order = new ArrayList<>();
    private final Map<String, Pair> byMember = new HashMap<>();

    private record Limits(long members, long memberBytes) implements SortedSet.Limits {}

    private record Pair(String member, double score) implements Comparable<Pair> {
        @Override
        public int compareTo(Pair other) {
            return score == other.score ? member.compareTo(other.member) : Double.compare(score, other.score);
        }
    }

    @AfterEach
    void releasesInStepsWithoutLeaks() {
        Budget budget = new Budget();
        while (!set.release(budget.refill(3))) {
            set.open(payload, false);
        }
        payload.resize(0);
        heap.close();
    }

    @ParameterizedTest(name = "seed {0}")
    @CsvSource({
        "1, 20, 128, 0, 5",
        "2, 300, 128, 0, 1000",
        "3, 400, 1000, 300, 50",
        "4, 9000, 0, 0, 100000",
        "5, 9000, 0, 0, 3"
    })
    void agreesWithASortedListWhileGrowingAndShrinking(long seed, int members, int packed, int padding, int scores) {
        SplittableRandom random = new SplittableRandom(seed);
        Limits limits = new Limits(packed, 1000);
        for (double addShare : new double[] {0.95, 0.5, 0.03, 0.8}) {
            for (int step = 0; step < 2 * members + 500; step++) {
                int id = random.nextInt(members);
                String member = id + "\u00ff".repeat(id % 5 == 0 ? 0 : padding);
                checkMember(member);
                if (random.nextDouble() < addShare) {
                    put(member, anyScore(random, scores), limits);
                } else if (random.nextInt(300) == 0) {
                    int first = random.nextInt(order.size() + 1);
                    removeRange(first, random.nextInt(Math.min(order.size() - first, 200) + 1));
                } else {
                    remove(member);
                }
                if (step % 16 == 0) {
                    checkScoreBoundary(anyScore(random, scores));
                    checkSomeRange(random);
                }
            }
            assertThat(contents(set.all())).isEqualTo(order);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {100, 5000})
    void findsMembersByNameAmongEqualScores(int size) {
        for (int id = 0; id < size; id++) {
            put("m" + id, 7, USUAL);
        }
        for (int rank = 0; rank < size; rank++) {
            String member = order.get(rank).member();
            assertThat(set.countBefore(boundary.atMember(Slice.of(member), false)))
                    .isEqualTo(rank);
            assertThat(set.countBefore(boundary.atMember(Slice.of(member), true)))
                    .isEqualTo(rank + 1);
            assertThat(set.countBefore(boundary.atMember(Slice.of(member + "!"), false)))
                    .isEqualTo(rank + 1);
        }
        assertThat(set.countBefore(boundary.atEdge(false))).isZero();
        assertThat(set.countBefore(boundary.atEdge(true))).isEqualTo(size);
    }

    @Test
    void accountsForItsMemoryAndGivesItBack() {
        SplittableRandom random = new SplittableRandom(1);
        int size = 30_000;
        for (int id = 0; id < size; id++) {
            put("a:" + (1_000_000 + id), random.nextInt(1_000_000, 2_000_000), USUAL);
        }
        assertThat(set.bytes() + payload.length()).isEqualTo(heap.usedBytes());
        assertThat(set.bytes() / (double) size).isLessThan(42);
        removeRange(10, size - 20);
        assertThat(contents(set.all())).isEqualTo(order);
        assertThat(set.bytes()).isLessThan(2000);
    }

    @ParameterizedTest
    @ValueSource(ints = {100, 3000})
    void picksUniformlyAfterMostMembersHaveGone(int size) {
        for (int id = 0; id < size; id++) {
            put("m" + id, id, USUAL);
        }
        removeRange(20, size - 40);
        SplittableRandom random = new SplittableRandom(size);
        Uniformity picks = new Uniformity();
        for (int pick = 0; pick < 20_000; pick++) {
            picks.count(set.member(set.random(random)).toString());
        }
        picks.assertEvenOver(40);
    }

    @ParameterizedTest
    @ValueSource(ints = {100, 1000})
    void aCopyOwnsItsOwnMemory(int size) {
        for (int id = 0; id < size; id++) {
            put("m" + id, id % 7, USUAL);
        }
        LoosePayload copy = new LoosePayload(allocator);
        set.copyTo(copy);
        set.release(Budget.unlimited());
        payload.copyBytesOf(copy);
        copy.resize(0);
        assertThat(contents(set.open(payload, false).all())).isEqualTo(order);
    }

    @ParameterizedTest
    @CsvSource({"128, 1, true", "129, 1, false", "3, 64, true", "3, 65, false"})
    void aDraftMergesScoresAndTakesTheFormThatFits(int size, int firstLength, boolean packed) {
        try (Draft draft = new Draft(allocator, hasher).begin()) {
            for (int id = 0; id < size; id++) {
                String member = id == 0 ? "x".repeat(firstLength) : "m" + id;
                draft.accumulate(Slice.of(member), id, Double::sum);
                draft.accumulate(Slice.of(member), -2.5 * id, Double::sum);
                order.addFirst(new Pair(member, id - 2.5 * id));
            }
            draft.sort();
            assertThat(draft.moveTo(payload, USUAL)).isEqualTo(packed);
        }
        assertThat(contents(set.open(payload, packed).all())).isEqualTo(order);
    }

    private static double anyScore(SplittableRandom random, int scores) {
        return switch (random.nextInt(30)) {
            case 0 -> ODD_SCORES[random.nextInt(ODD_SCORES.length)];
            case 1 -> random.nextDouble(-scores, scores);
            default -> random.nextInt(-scores, scores);
        };
    }

    private void put(String member, double score, Limits limits) {
        Pair pair = new Pair(member, score);
        Pair old = byMember.put(member, pair);
        if (old == null) {
            set.add(Slice.of(member), score, limits);
        } else {
            set.rescore(set.find(Slice.of(member)), Slice.of(member), score);
            order.remove(Collections.binarySearch(order, old));
        }
        order.add(~Collections.binarySearch(order, pair), pair);
    }

    private void remove(String member) {
        Pair old = byMember.remove(member);
        set.remove(Slice.of(member));
        if (old != null) {
            order.remove(Collections.binarySearch(order, old));
        }
    }

    private void removeRange(int first, int count) {
        set.removeRange(first, count);
        List<Pair> range = order.subList(first, first + count);
        range.forEach(pair -> byMember.remove(pair.member()));
        range.clear();
    }

    private void checkMember(String member) {
        long entry = set.find(Slice.of(member));
        Pair pair = byMember.get(member);
        assertThat(set.size()).isEqualTo(order.size());
        assertThat(entry == NULL ? null : new Pair(set.member(entry).toString(), set.score(entry)))
                .isEqualTo(pair);
        if (pair != null) {
            assertThat(set.rank(entry, Slice.of(member))).isEqualTo(Collections.binarySearch(order, pair));
        }
    }

    private void checkScoreBoundary(double score) {
        assertThat(set.countBefore(boundary.atScore(score, false)))
                .isEqualTo(~Collections.binarySearch(order, new Pair("", score)));
        assertThat(set.countBefore(boundary.atScore(score, true)))
                .isEqualTo(~Collections.binarySearch(order, new Pair("z", score)));
    }

    private void checkSomeRange(SplittableRandom random) {
        int first = random.nextInt(order.size() + 1);
        int count = random.nextInt(Math.min(order.size() - first, 150) + 1);
        boolean descending = random.nextBoolean();
        List<Pair> expected = order.subList(first, first + count);
        assertThat(contents(set.range(first, count, descending)))
                .isEqualTo(descending ? expected.reversed() : expected);
    }

    private static List<Pair> contents(Cursor cursor) {
        List<Pair> pairs = new ArrayList<>();
        while (cursor.next()) {
            pairs.add(new Pair(cursor.member().toString(), cursor.score()));
        }
        return pairs;
    }
}
