package dev.cinnabar.structures.hash;

import static dev.cinnabar.memory.Memory.NULL;
import static dev.cinnabar.structures.Table.NEVER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.bytes.KeyHasher;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.memory.Allocator;
import dev.cinnabar.memory.CheckedHeap;
import dev.cinnabar.structures.Budget;
import dev.cinnabar.structures.LoosePayload;
import dev.cinnabar.structures.SampleItems;
import dev.cinnabar.structures.Table;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import java.util.SplittableRandom;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HashTest {
    private record Field(String name, String value, long deadline) {}

    private final CheckedHeap heap = new CheckedHeap();
    private final Allocator allocator = heap.newAllocator();
    private final LoosePayload payload = new LoosePayload(allocator);
    private final PackedHash packed = new PackedHash(allocator).create(payload);
    private final TableHash table = new TableHash(allocator, new Table(allocator, new KeyHasher(1)));
    private Hash hash = packed;

    /** Sorted stably by deadline, it has the packed form's order. */
    private final SequencedMap<String, Field> model = new LinkedHashMap<>();

    private long now = 1000;

    @AfterEach
    void leaksNothing() {
        release(payload);
        heap.close();
    }

    @ParameterizedTest
    @CsvSource({"1, 3, 3000", "2, 40, 3000", "3, 40, 500", "4, 300, 0"})
    void agreesWithAMapInBothForms(long seed, int fields, int packedSteps) {
        SplittableRandom random = new SplittableRandom(seed);
        for (int step = 0; step < 3000; step++) {
            if (step == packedSteps) {
                hash = table.convert(packed, payload);
            }
            change(SampleItems.of(random.nextInt(fields)), random);
            if (step % 50 == 0) {
                expireInSlices(now += 3);
                assertAgrees();
            }
        }
        replaceWithCopy();
        expireInSlices(now + 10);
        assertAgrees();
    }

    @Test
    void aLargeHashExpiresInSlices() {
        hash = table.convert(packed, payload);
        for (int id = 0; id < 10_000; id++) {
            add(new Field("f" + id, "v", id % 10 == 0 ? NEVER : now + id % 10));
        }
        assertThat(expireInSlices(now + 5)).isGreaterThan(3);
        assertAgrees();
        expireInSlices(Hash.LATEST_DEADLINE);
        assertThat(hash.earliestDeadline()).isEqualTo(NEVER);
    }

    @Test
    void aFieldOfATableCostsTwoBytesBeyondItsText() {
        hash = table.convert(packed, payload);
        hash.add(Slice.of("first"), Slice.of("x"), NEVER);
        long before = heap.usedBytes();
        hash.add(Slice.of("a".repeat(9)), Slice.of("b".repeat(16)), NEVER);
        assertThat(heap.usedBytes() - before).isEqualTo(27);
    }

    private void change(String name, SplittableRandom random) {
        Slice field = Slice.of(name);
        String value = SampleItems.of(random.nextInt(100));
        long deadline =
                random.nextBoolean() ? NEVER : random.nextInt(9) == 0 ? Hash.LATEST_DEADLINE : now + random.nextInt(20);
        long entry = hash.find(field);
        Field old = model.get(name);
        assertThat(entry == NULL ? null : read(entry)).isEqualTo(old);
        if (old == null) {
            add(new Field(name, value, deadline));
        } else if (random.nextInt(3) == 0) {
            hash.remove(entry, field);
            model.remove(name);
        } else if (random.nextBoolean()) {
            model.put(name, new Field(name, value, old.deadline));
            assertThat(read(hash.setValue(entry, field, Slice.of(value)))).isEqualTo(model.get(name));
        } else {
            place(new Field(name, old.value, deadline));
            assertThat(read(hash.setDeadline(entry, field, deadline))).isEqualTo(model.get(name));
        }
    }

    private void add(Field field) {
        place(field);
        assertThat(read(hash.add(Slice.of(field.name), Slice.of(field.value), field.deadline)))
                .isEqualTo(field);
    }

    private void place(Field field) {
        if (field.deadline == NEVER) {
            model.putLast(field.name, field);
        } else {
            model.putFirst(field.name, field);
        }
    }

    private int expireInSlices(long time) {
        int slices = 0;
        for (; hash.earliestDeadline() < time; slices++) {
            hash.expire(time, new Budget().refill(10), name -> {
                assertThat(model.remove(name.toString())).matches(field -> field.deadline < time);
            });
        }
        assertThat(model.values()).noneMatch(field -> field.deadline < time);
        return slices;
    }

    private void assertAgrees() {
        List<Field> fields = new ArrayList<>();
        hash.forEach(entry -> fields.add(read(entry)));
        assertThat(hash.size()).isEqualTo(model.size()).isEqualTo(fields.size());
        if (hash instanceof PackedHash) {
            assertThat(fields)
                    .isEqualTo(model.values().stream()
                            .sorted(Comparator.comparingLong(Field::deadline))
                            .toList());
        } else {
            assertThat(new HashSet<>(fields).equals(new HashSet<>(model.values())))
                    .isTrue();
            assertThat(table.bytes() + Allocator.capacity(payload.length())).isEqualTo(heap.usedBytes());
        }
    }

    private Field read(long entry) {
        assertThat(hash.valueLength(entry)).isEqualTo(hash.value(entry).length());
        return new Field(hash.field(entry).toString(), hash.value(entry).toString(), hash.deadline(entry));
    }

    private void replaceWithCopy() {
        LoosePayload copy = new LoosePayload(allocator);
        copy.copyBytesOf(payload);
        if (hash instanceof TableHash) {
            table.copyTo(copy);
        }
        release(payload);
        copy.moveTo(payload);
    }

    private void release(LoosePayload value) {
        boolean done = hash instanceof PackedHash;
        while (!done) {
            done = table.release(new Budget().refill(10));
        }
        value.resize(0);
    }
}
