package dev.cinnabar.structures.stream;

import static dev.cinnabar.memory.Memory.NULL;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.structures.Mover;
import dev.cinnabar.structures.Payload;
import dev.cinnabar.structures.Relocation;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Predicate;
import java.util.function.ToLongBiFunction;

/**
 * The walk over a stream: a stack of walks, one for each of its trees and tables. Each finds its part again by name at every
 * step, and ends if that is gone.
 */
public final class StreamRelocation implements Relocation {
    private final Stream stream;
    private final Mover mover;
    private final Deque<Relocation> walks = new ArrayDeque<>();

    /** Each step opens the view anew. */
    public StreamRelocation(Stream view, Mover mover) {
        stream = view;
        this.mover = mover;
        StreamId from = new StreamId();
        walks.push(_ -> stream.entries().relocate(from, mover));
        walks.push(Relocation.byCursor((_, cursor) -> stream.groups().relocate(cursor, mover, this::walkGroup)));
        walks.push(Relocation.byCursor((_, cursor) -> stream.producers().relocate(cursor, mover, this::walkProducer)));
    }

    @Override
    public boolean step(Payload value) {
        stream.open(value.address());
        Relocation walk = walks.element();
        if (walk.step(value)) {
            walks.remove(walk);
        }
        return walks.isEmpty();
    }

    private void walkProducer(Slice name) {
        walks.push(Relocation.byCursor((_, cursor) -> stream.producers().relocateReceipts(name, cursor, mover)));
    }

    private void walkGroup(Slice name) {
        StreamId fromId = new StreamId();
        StreamId fromTime = new StreamId();
        pushTree(name, group -> group.pending().relocate(fromId, mover));
        pushTree(name, group -> group.pending().relocateTimes(fromTime, mover));
        pushTable(
                name,
                (group, cursor) -> group.consumers()
                        .relocate(cursor, mover, group.pending(), consumer -> walkConsumer(name, consumer)));
    }

    private void walkConsumer(Slice groupName, Slice name) {
        StreamId from = new StreamId();
        pushTree(groupName, group -> {
            long consumer = group.consumers().find(name);
            return consumer == NULL || group.pending().relocateIndexOf(consumer, from, mover);
        });
    }

    private void pushTree(Slice groupName, Predicate<Group> step) {
        walks.push(_ -> {
            Group group = stream.groups().find(groupName);
            return group == null || step.test(group);
        });
    }

    private void pushTable(Slice groupName, ToLongBiFunction<Group, Long> step) {
        walks.push(Relocation.byCursor((_, cursor) -> {
            Group group = stream.groups().find(groupName);
            return group == null ? 0 : step.applyAsLong(group, cursor);
        }));
    }
}
