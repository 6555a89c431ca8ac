package dev.cinnabar.structures.set;

import static dev.cinnabar.memory.Memory.NULL;

import dev.cinnabar.bytes.Item;
import dev.cinnabar.memory.Memory;
import dev.cinnabar.memory.StringSink;
import dev.cinnabar.structures.Budget;
import dev.cinnabar.structures.LongList;
import dev.cinnabar.structures.Mover;
import dev.cinnabar.structures.Payload;
import dev.cinnabar.structures.Population;
import dev.cinnabar.structures.Sampler;
import java.util.function.LongConsumer;

/** One way to store a set, as a view of a payload. The defaults suit a form that is wholly inside the payload. */
abstract sealed class Form implements Population permits IntegerForm, PackedForm, TableForm {
    final Memory memory;
    Payload payload;

    Form(Memory memory, Payload payload) {
        this.memory = memory;
        this.payload = payload;
    }

    /** Makes the payload an empty set. */
    abstract void create();

    abstract Item member(long handle, Item into);

    abstract void send(long handle, StringSink sink);

    void sendAll(StringSink sink) {
        forEach(handle -> send(handle, sink));
    }

    /** The member's handle, or NULL. */
    abstract long find(Item member);

    /** The member must be new, and one that this form can hold. */
    abstract void add(Item member);

    abstract void remove(long handle, Item member);

    /** Removes {@code count} random members, at most all, and shows each to the visitor first. */
    void pop(long count, Sampler sampler, Item spare, LongConsumer visitor) {
        for (long left = count; left > 0; left--) {
            long handle = sampler.one(this);
            visitor.accept(handle);
            remove(handle, member(handle, spare));
        }
    }

    /** Of ascending numbers, keeps those that are members or, if {@code members} is false, those that are not. */
    void sift(LongList numbers, boolean members, Item spare) {
        int kept = 0;
        for (int i = 0; i < numbers.size(); i++) {
            if ((find(spare.of(numbers.get(i))) != NULL) == members) {
                numbers.set(kept++, numbers.get(i));
            }
        }
        numbers.truncate(kept);
    }

    long scan(long cursor, LongConsumer visitor) {
        forEach(visitor);
        return 0;
    }

    void copyTo(Payload target) {}

    boolean release(Budget budget) {
        return true;
    }

    long relocate(long cursor, Mover mover) {
        return 0;
    }

    long bytes() {
        return 0;
    }
}
