package dev.cinnabar.structures.stream;

import static dev.cinnabar.memory.Memory.NULL;
import static dev.cinnabar.structures.stream.PendingList.NOBODY;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.bytes.KeyHasher;
import dev.cinnabar.bytes.Scratch;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.memory.Allocator;
import dev.cinnabar.memory.CheckedHeap;
import dev.cinnabar.memory.Memory;
import dev.cinnabar.memory.StringSink;
import dev.cinnabar.structures.Budget;
import dev.cinnabar.structures.Table;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StreamTest {
    private record Limits(long maxEntries, long maxBytes) implements BlockLimits {}

    private record Pairs(List<String> words) implements Fields {
        @Override
        public int count() {
            return words.size() / 2;
        }

        @Override
        public Slice name(int index) {
            return Slice.of(words.get(2 * index));
        }

        @Override
        public Slice value(int index) {
            return Slice.of(words.get(2 * index + 1));
        }
    }

    /** The owner is empty once released. */
    private record Delivery(StreamId id, String owner, long time) {}

    private final CheckedHeap heap = new CheckedHeap();
    private final Allocator allocator = heap.newAllocator();
    private final Table table = new Table(allocator, new KeyHasher(1));
    private final TreeMap<StreamId, List<String>> model = new TreeMap<>();
    private int jobs;
    private long root = allocator.allocate(Stream.ROOT_BYTES);
    private Stream stream = new Stream(allocator, table).create(root);

    @AfterEach
    void accountsForItsMemoryAndLeaksNone() {
        assertThat(stream.bytes()).isEqualTo(heap.usedBytes() - Allocator.capacity(Stream.ROOT_BYTES));
        destroy();
        heap.close();
    }

    @ParameterizedTest
    @CsvSource({"1, 1, 0", "2, 5, 0", "3, 0, 300", "4, 100, 4096", "5, 0, 0"})
    void entriesAgreeWithASortedMap(long seed, long maxEntries, long maxBytes) {
        SplittableRandom random = new SplittableRandom(seed);
        for (int step = 1; step <= 4000; step++) {
            StreamId near = id(
                    random.nextLong(stream.firstId().millis(), stream.lastId().millis() + 2), random.nextInt(3));
            switch (random.nextInt(40)) {
                case 0 -> trimToLength(Math.max(0, model.size() - random.nextInt(20)));
                case 1 -> trimToId(id(stream.firstId().millis() + random.nextInt(6), 1), References.DELREF);
                case 2, 3, 4, 5, 6, 7, 8, 9 ->
                    assertThat(stream.delete(near, References.KEEPREF) == Stream.Deletion.DELETED)
                            .isEqualTo(model.remove(near) != null);
                default -> append(random, new Limits(maxEntries, maxBytes));
            }
            EntryCursor cursor = stream.cursor();
            assertThat(cursor.atLeast(near) ? cursor.id() : null).isEqualTo(model.ceilingKey(near));
            assertThat(cursor.after(near) ? cursor.id() : null).isEqualTo(model.higherKey(near));
            assertThat(cursor.atMost(near) ? cursor.id() : null).isEqualTo(model.floorKey(near));
            StreamId far = id(near.millis() + random.nextInt(1, 40), 1);
            assertThat(cursor.atLeast(near) ? cursor.countUpTo(far, 30) : 0)
                    .isEqualTo(Math.min(30, model.subMap(near, true, far, true).size()));
            if (step % 500 == 0) {
                replaceWithCopy();
                checkEntries();
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"0, 1", "1, 1", "3, 1", "200, 1", "1100, 0"})
    void aLongTrimLeavesMostOfTheFreeingToAJob(int kept, int jobsEach) {
        Limits limits = new Limits(3, 0);
        for (int round = 0; round < 3; round++) {
            while (model.size() < 1200) {
                append(id(stream.lastId().millis() + 1, 0), List.of("a", "b"), limits);
            }
            switch (round) {
                case 0 -> trimToLength(kept);
                case 1 -> trimToId(id(stream.lastId().millis() + 1 - kept, 0), References.KEEPREF);
                default -> {
                    long removed = trim(new Trim().toLength(kept).approximately(900), References.KEEPREF);
                    assertThat(removed).isBetween(Math.min(898L, 1198L - kept), Math.min(900L, 1200L - kept));
                    model.headMap(stream.firstId()).clear();
                }
            }
            checkEntries();
            assertThat(jobs).isGreaterThanOrEqualTo(jobsEach * Math.min(round + 1, 2));
        }
    }

    @Test
    void staysInOrderWhenTheLastIdIsLoweredPastTrimmedEntries() {
        Limits limits = new Limits(4, 0);
        for (int millis = 1; millis <= 6; millis++) {
            append(id(millis, 0), List.of("a", "b"), limits);
        }
        Group group = stream.groups().add(Slice.of("g"));
        group.moveTo(id(6, 0), 6);
        group.pending().add(id(1, 0));
        assertThat(trim(new Trim().toLength(0), References.ACKED)).isEqualTo(5);
        model.tailMap(id(2, 0)).clear();
        stream.setLastId(id(1, 0));
        append(id(1, 5), List.of("c", "d"), limits);
        checkEntries();
        assertThat(stream.contains(id(1, 5))).isTrue();
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void pendingEntriesAgreeWithAList(long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        Map<StreamId, Delivery> deliveries = new LinkedHashMap<>();
        stream.groups().add(Slice.of("g"));
        for (int step = 1; step <= 6000; step++) {
            Group group = stream.groups().find(Slice.of("g"));
            PendingList list = group.pending();
            StreamId id = id(random.nextInt(600), 0);
            String name = "c" + random.nextInt(4);
            long found = group.consumers().find(Slice.of(name));
            long consumer = found != NULL ? found : group.consumers().add(Slice.of(name), 0);
            int choice = random.nextInt(400);
            if (choice == 0) {
                stream.groups().removeConsumer(group, consumer, new Budget().refill(random.nextInt(2)));
                deliveries.values().removeIf(delivery -> delivery.owner().equals(name));
                checkPending(group, List.copyOf(deliveries.values()));
            } else if (choice < 3) {
                stream.groups().tidy(new Budget().refill(40));
            } else if (choice < 120) {
                assertThat(list.remove(id)).isEqualTo(deliveries.remove(id) != null);
            } else {
                Delivery delivery = choice < 160 ? new Delivery(id, "", 0) : new Delivery(id, name, random.nextInt(50));
                assertThat(list.find(id) != NULL).isEqualTo(deliveries.containsKey(id));
                long pending = deliveries.remove(id) == null ? list.add(id) : list.find(id);
                list.assign(pending, delivery.owner().isEmpty() ? NOBODY : consumer, delivery.time());
                deliveries.put(id, delivery);
            }
            if (step % 500 == 0) {
                checkPending(group, List.copyOf(deliveries.values()));
                assertThat(stream.bytes()).isEqualTo(heap.usedBytes() - Allocator.capacity(Stream.ROOT_BYTES));
                replaceWithCopy();
                checkPending(stream.groups().find(Slice.of("g")), List.copyOf(deliveries.values()));
            }
        }
    }

    @Test
    void receiptsGoByCountAndByAge() {
        stream.producers().configure(10, 2);
        for (int second = 1; second <= 3; second++) {
            stream.producers().record(Slice.of("p"), Slice.of("m" + second), id(1000L * second, 0), 1000L * second);
        }
        stream.producers().record(Slice.of("q"), Slice.of("m1"), id(4000, 0), 4000);
        replaceWithCopy();
        Producers producers = stream.producers();
        assertThat(producers.find(Slice.of("p"), Slice.of("m1"))).isNull();
        assertThat(producers.find(Slice.of("p"), Slice.of("m2"))).isEqualTo(id(2000, 0));
        assertThat(producers.nextDeadline()).isEqualTo(12_000);

        producers.expire(13_001, Budget.unlimited());
        assertThat(List.of(producers.count(), producers.tracked(), producers.added()))
                .containsExactly(1L, 1L, 4L);
        assertThat(producers.find(Slice.of("q"), Slice.of("m1"))).isEqualTo(id(4000, 0));
    }

    private void checkPending(Group group, List<Delivery> expected) {
        PendingList list = group.pending();
        List<Delivery> byIdleness = new ArrayList<>();
        for (long pending = list.idlest(); pending != NULL; pending = list.lessIdle(pending)) {
            byIdleness.add(delivery(group, pending));
        }
        assertThat(byIdleness)
                .isEqualTo(expected.stream()
                        .sorted(Comparator.comparingLong(each -> each.owner().isEmpty() ? -1 : each.time()))
                        .toList());
        List<Delivery> byId =
                expected.stream().sorted(Comparator.comparing(Delivery::id)).toList();
        assertThat(walk(group, NOBODY)).isEqualTo(byId);
        assertThat(list.count()).isEqualTo(byId.size());
        if (!byId.isEmpty()) {
            assertThat(delivery(group, list.first())).isEqualTo(byId.getFirst());
            assertThat(delivery(group, list.last())).isEqualTo(byId.getLast());
        }
        for (long consumer : group.consumers().all()) {
            String name = group.consumers().name(consumer).toString();
            assertThat(walk(group, consumer))
                    .isEqualTo(byId.stream()
                            .filter(each -> each.owner().equals(name))
                            .toList());
        }
    }

    private static List<Delivery> walk(Group group, long consumer) {
        PendingList list = group.pending();
        List<Delivery> found = new ArrayList<>();
        for (long at = list.positionFrom(consumer, id(0, 0)); at != NULL; at = list.nextPosition(at)) {
            found.add(delivery(group, list.pendingAt(at)));
        }
        return found;
    }

    private static Delivery delivery(Group group, long pending) {
        PendingList list = group.pending();

        return new Delivery(
                list.id(pending, new StreamId()), group.ownerName(pending).toString(), list.deliveryTime(pending));
    }

    private void append(SplittableRandom random, Limits limits) {
        StreamId last = stream.lastId();
        StreamId next = random.nextBoolean()
                ? id(last.millis() + 1, random.nextInt(9) == 0 ? random.nextLong() >>> 1 : 0)
                : id(last.millis(), last.sequence() + 1);
        List<String> words = new ArrayList<>();
        for (int field = random.nextInt(9) == 0 ? random.nextInt(3) : 1; field >= 0; field--) {
            words.add(random.nextInt(20) == 0 ? word(random) : "field" + field);
            words.add(word(random));
        }
        append(next, words, limits);
    }

    private void append(StreamId id, List<String> words, Limits limits) {
        stream.append(id, new Pairs(words), limits);
        model.put(id, words);
    }

    private static String word(SplittableRandom random) {
        return switch (random.nextInt(8)) {
            case 0 -> "x".repeat(random.nextInt(240, 260));
            case 1 -> List.of("", "-0", "007", "-9223372036854775808").get(random.nextInt(4));
            case 2, 3, 4 -> Long.toString(random.nextLong() >> random.nextInt(64));
            default -> "y".repeat(random.nextInt(20));
        };
    }

    private void trimToLength(int length) {
        assertThat(trim(new Trim().toLength(length), References.KEEPREF)).isEqualTo(model.size() - length);
        while (model.size() > length) {
            model.pollFirstEntry();
        }
    }

    private void trimToId(StreamId minId, References references) {
        assertThat(trim(new Trim().toId(minId), references))
                .isEqualTo(model.headMap(minId).size());
        model.headMap(minId).clear();
    }

    private long trim(Trim trim, References references) {
        return stream.trim(trim, references, job -> {
            jobs++;
            assertThat(job.test(Budget.unlimited())).isTrue();
        });
    }

    private void checkEntries() {
        EntryCursor cursor = stream.cursor();
        List<Map.Entry<StreamId, List<String>>> forward = new ArrayList<>();
        List<StreamId> backward = new ArrayList<>();
        for (boolean found = cursor.first(); found; found = cursor.next()) {
            forward.add(Map.entry(new StreamId().set(cursor.id()), words(cursor)));
        }
        for (boolean found = cursor.last(); found; found = cursor.previous()) {
            backward.add(new StreamId().set(cursor.id()));
        }
        assertThat(forward).isEqualTo(List.copyOf(model.entrySet()));
        assertThat(backward).isEqualTo(List.copyOf(model.descendingKeySet()));
        assertThat(stream.length()).isEqualTo(model.size());
    }

    private List<String> words(EntryCursor cursor) {
        List<String> words = new ArrayList<>();
        StringSink sink = new StringSink() {
            @Override
            public void bulk(Memory memory, long address, int length) {
                words.add(memory.read(address, length, new Scratch()).toString());
            }

            @Override
            public void bulk(long value) {
                words.add(Long.toString(value));
            }
        };
        cursor.sendFields(sink, sink);
        assertThat(words).hasSize(2 * cursor.fieldCount());
        return words;
    }

    private void replaceWithCopy() {
        long copyRoot = allocator.allocate(Stream.ROOT_BYTES);
        Stream copy = new Stream(allocator, table).create(copyRoot);
        copy.copyFrom(stream);
        destroy();
        stream = copy;
        root = copyRoot;
    }

    /** Moves the root between the steps, as the keyspace may. */
    private void destroy() {
        while (!stream.open(root).release(new Budget().refill(7))) {
            root = allocator.resize(root, Stream.ROOT_BYTES, Stream.ROOT_BYTES);
        }
        allocator.free(root, Stream.ROOT_BYTES);
    }

    private static StreamId id(long millis, long sequence) {
        return new StreamId().set(millis, sequence);
    }
}
