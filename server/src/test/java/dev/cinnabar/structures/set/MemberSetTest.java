package dev.cinnabar.structures.set;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.bytes.Item;
import dev.cinnabar.bytes.KeyHasher;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.memory.Allocator;
import dev.cinnabar.memory.CheckedHeap;
import dev.cinnabar.memory.OutOfSpaceException;
import dev.cinnabar.structures.Budget;
import dev.cinnabar.structures.LoosePayload;
import dev.cinnabar.structures.SampleItems;
import dev.cinnabar.structures.Sampler;
import dev.cinnabar.structures.Table;
import dev.cinnabar.structures.Uniformity;
import dev.cinnabar.structures.set.MemberSet.Encoding;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class MemberSetTest {
    private record Limits(long mostIntegers, long mostPacked, long longestPackedMember) implements SetLimits {}

    private static final Limits LIMITS = new Limits(100, 60, 2000);

    private final CheckedHeap heap = new CheckedHeap();
    private final Allocator allocator = heap.newAllocator();
    private final Table table = new Table(allocator, new KeyHasher(1));
    private final Sampler sampler = new Sampler(allocator, new SplittableRandom(1));
    private final SetAlgebra algebra = new SetAlgebra(allocator, table, LIMITS);
    private final List<Modelled> sets = new ArrayList<>();

    /** A set beside its model. */
    private final class Modelled {
        final LoosePayload payload = new LoosePayload(allocator);
        final MemberSet set = new MemberSet(allocator, table, LIMITS);
        final Set<String> model = new LinkedHashSet<>();

        Modelled(Encoding encoding) {
            set.create(payload, encoding);
            sets.add(this);
        }

        void add(String member) {
            assertThat(set.add(item(member))).isEqualTo(model.add(member));
        }

        void pop(long count) {
            long left = set.size() - count;
            set.pop(
                    count,
                    sampler,
                    handle -> assertThat(model.remove(text(set, handle))).isTrue());
            assertThat(model.size()).isEqualTo(left);
        }

        void release() {
            boolean done = false;
            while (!done) {
                done = set.release(new Budget().refill(10));
            }
            payload.resize(0);
        }
    }

    @AfterEach
    void leaksNothing() {
        sets.forEach(Modelled::release);
        heap.close();
    }

    @ParameterizedTest
    @CsvSource({"1, 90, true, INTEGERS", "2, 400, true, TABLE", "3, 50, false, PACKED", "4, 400, false, TABLE"})
    void agreesWithAModel(long seed, int members, boolean integers, Encoding last) {
        SplittableRandom random = new SplittableRandom(seed);
        Modelled subject = new Modelled(last == Encoding.PACKED ? last : Encoding.INTEGERS);
        for (int step = 1; step <= 3000; step++) {
            String member = member(random.nextInt(members), integers);
            assertThat(subject.set.contains(item(member))).isEqualTo(subject.model.contains(member));
            if (random.nextInt(3) > 0) {
                subject.add(member);
            } else {
                assertThat(subject.set.remove(item(member))).isEqualTo(subject.model.remove(member));
            }
            if (step % 300 == 0) {
                subject.pop(random.nextLong(subject.set.size() + 1));
                assertHolds(subject.set, subject.model);
            }
        }
        assertThat(subject.set.encoding()).isEqualTo(last);
        assertThat(subject.set.bytes() + Allocator.capacity(subject.payload.length()))
                .isEqualTo(heap.usedBytes());

        LoosePayload copy = new LoosePayload(allocator);
        copy.copyBytesOf(subject.payload);
        subject.set.copyTo(copy);
        subject.release();
        copy.moveTo(subject.payload);
        assertHolds(subject.set, subject.model);
    }

    @Test
    void integersStayInOrderWhenTextJoinsThem() {
        Modelled subject = new Modelled(Encoding.INTEGERS);
        List.of("5", "-9223372036854775808", "300", "a", "1").forEach(subject::add);
        assertThat(list(subject.set)).containsExactly("-9223372036854775808", "5", "300", "a", "1");
    }

    @Test
    void combinesSetsOfEveryFormAsJavaDoes() {
        SplittableRandom random = new SplittableRandom(1);
        for (int round = 0; round < 100; round++) {
            List<Modelled> operands = new ArrayList<>();
            for (int left = 1 + random.nextInt(4); left > 0; left--) {
                Modelled operand = new Modelled(Encoding.INTEGERS);
                boolean integers = random.nextInt(4) > 0;
                random.ints(1 + random.nextInt(400), 0, 120).forEach(id -> operand.add(member(id, integers)));
                operands.add(operand);
            }
            assertCombines(operands);
        }
    }

    @ParameterizedTest
    @EnumSource
    void picksEvenlyAfterMostMembersHaveLeft(Encoding encoding) {
        Modelled subject = new Modelled(encoding);
        for (int member = encoding == Encoding.TABLE ? 6000 : 50; member > 0; member--) {
            subject.add(Integer.toString(member));
        }
        subject.pop(subject.set.size() - 20);
        Uniformity picks = new Uniformity();
        Uniformity pops = new Uniformity();
        for (int round = 0; round < 2000; round++) {
            sampler.distinct(subject.set.members(), 3, handle -> picks.count(text(subject.set, handle)));
            List<String> popped = new ArrayList<>();
            subject.set.pop(3, sampler, handle -> popped.add(text(subject.set, handle)));
            popped.forEach(pops::count);
            popped.forEach(member -> subject.set.add(item(member)));
        }
        picks.assertEvenOver(20);
        pops.assertEvenOver(20);
    }

    private void assertCombines(List<Modelled> operands) {
        Set<String> union = new HashSet<>(operands.getFirst().model);
        Set<String> intersection = new HashSet<>(union);
        Set<String> difference = new HashSet<>(union);
        for (Modelled other : operands.subList(1, operands.size())) {
            union.addAll(other.model);
            intersection.retainAll(other.model);
            difference.removeAll(other.model);
        }
        try (SetAlgebra it = over(operands)) {
            assertThat(new HashSet<>(list(it.union(it.quickestEncoding())))).isEqualTo(union);
        }
        try (SetAlgebra it = over(operands)) {
            assertThat(new HashSet<>(list(it.difference(Encoding.INTEGERS)))).isEqualTo(difference);
        }
        try (SetAlgebra it = over(operands)) {
            assertThat(new HashSet<>(list(it.intersection()))).isEqualTo(intersection);
            assertThat(it.intersect(5, _ -> {})).isEqualTo(Math.min(5, intersection.size()));
        }
    }

    @Test
    void anIntersectionThatRunsOutOfMemoryLeavesNothing() {
        Modelled table = new Modelled(Encoding.TABLE);
        for (long i = 0; i < 90; i++) {
            table.add(Long.toString(i << 40));
        }
        long usedBytes = heap.usedBytes();
        Encoding made = null;
        for (int blocks = 0; made == null; blocks++) {
            heap.refuseOnceAfter(blocks);
            try (SetAlgebra it = over(List.of(table))) {
                made = it.intersection().encoding();
            } catch (OutOfSpaceException _) {
                assertThat(heap.usedBytes()).as("after %d blocks", blocks).isEqualTo(usedBytes);
            }
        }
        assertThat(made).isEqualTo(Encoding.INTEGERS);
    }

    private SetAlgebra over(List<Modelled> operands) {
        operands.forEach(operand -> algebra.addOperand(operand.payload, operand.set.encoding()));
        return algebra;
    }

    private static void assertHolds(MemberSet set, Set<String> model) {
        List<String> members = list(set);
        switch (set.encoding()) {
            case INTEGERS -> assertThat(members).isSortedAccordingTo(Comparator.comparingLong(Long::parseLong));
            case PACKED -> assertThat(members).isEqualTo(List.copyOf(model));
            case TABLE -> {}
        }
        assertThat(new HashSet<>(members)).isEqualTo(model);
    }

    private static List<String> list(MemberSet set) {
        List<String> members = new ArrayList<>();
        set.members().forEach(handle -> members.add(text(set, handle)));
        assertThat(members).doesNotHaveDuplicates().hasSize((int) set.size());
        return members;
    }

    private static String text(MemberSet set, long handle) {
        return set.member(handle).text().toString();
    }

    private static String member(int id, boolean integer) {
        return integer ? Long.toString(SampleItems.integer(id)) : SampleItems.of(id);
    }

    private static Item item(String text) {
        return new Item().of(Slice.of(text));
    }
}
