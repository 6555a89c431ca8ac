package dev.cinnabar.structures.set;

import dev.cinnabar.bytes.Item;
import dev.cinnabar.memory.Memory;
import dev.cinnabar.memory.StringSink;
import dev.cinnabar.structures.Items;
import dev.cinnabar.structures.PackedRun;
import dev.cinnabar.structures.Payload;
import dev.cinnabar.structures.Sampler;
import java.util.function.LongConsumer;
import java.util.random.RandomGenerator;

/** A small set: a {@link PackedRun} of {@link Items}, in the order in which they were added. */
final class PackedForm extends Form {
    /** While popping, the members kept so far end at {@code gapStart}, and those not yet moved start at {@code gapEnd}. */
    private long gapStart;

    private long gapEnd;

    PackedForm(Memory memory, Payload payload) {
        super(memory, payload);
    }

    @Override
    void create() {
        PackedRun.create(memory, payload);
    }

    @Override
    public long size() {
        return PackedRun.count(memory, payload);
    }

    @Override
    Item member(long handle, Item into) {
        return Items.isNumber(memory, handle)
                ? into.of(Items.number(memory, handle))
                : into.of(Items.read(memory, handle, into.scratch()));
    }

    @Override
    void send(long handle, StringSink sink) {
        Items.send(memory, handle, sink);
    }

    @Override
    void sendAll(StringSink sink) {
        for (long at = PackedRun.start(payload), end = PackedRun.end(payload); at < end; ) {
            at = Items.send(memory, at, sink);
        }
    }

    @Override
    long find(Item member) {
        return Items.find(memory, PackedRun.start(payload), PackedRun.end(payload), member);
    }

    @Override
    void add(Item member) {
        long end = PackedRun.end(payload);
        Items.write(memory, PackedRun.splice(memory, payload, end, end, Items.size(member)), member);
        PackedRun.addToCount(memory, payload, 1);
    }

    @Override
    void remove(long handle, Item member) {
        PackedRun.splice(memory, payload, handle, Items.end(memory, handle), 0);
        PackedRun.addToCount(memory, payload, -1);
    }

    /** One walk picks the members and closes the gaps behind itself. */
    @Override
    void pop(long count, Sampler sampler, Item spare, LongConsumer visitor) {
        gapStart = PackedRun.start(payload);
        gapEnd = gapStart;
        sampler.distinct(this, count, handle -> {
            visitor.accept(handle);
            memory.copy(gapEnd, gapStart, handle - gapEnd);
            gapStart += handle - gapEnd;
            gapEnd = Items.end(memory, handle);
        });
        PackedRun.splice(memory, payload, gapStart, gapEnd, 0);
        PackedRun.addToCount(memory, payload, (int) -count);
    }

    @Override
    public long random(RandomGenerator random) {
        long handle = PackedRun.start(payload);
        for (int steps = random.nextInt((int) size()); steps > 0; steps--) {
            handle = Items.end(memory, handle);
        }
        return handle;
    }

    @Override
    public void forEach(LongConsumer visitor) {
        long end = PackedRun.end(payload);
        for (long handle = PackedRun.start(payload); handle < end; handle = Items.end(memory, handle)) {
            visitor.accept(handle);
        }
    }
}
