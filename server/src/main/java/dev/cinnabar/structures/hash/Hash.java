package dev.cinnabar.structures.hash;

import dev.cinnabar.bytes.Scratch;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.memory.Memory;
import dev.cinnabar.memory.StringSink;
import dev.cinnabar.structures.Budget;
import dev.cinnabar.structures.Items;
import dev.cinnabar.structures.Population;
import dev.cinnabar.structures.Table;
import java.util.function.Consumer;
import java.util.function.LongConsumer;

/**
 * One thread's view of a hash, in either form.
 *
 * <p>A field is named by its <i>entry</i>, an address that holds until the hash changes. A method that changes an entry
 * also takes the field's name, whose table hash is already known. A deadline is {@link Table#NEVER} or at most
 * {@link #LATEST_DEADLINE}. The hash knows no clock: a field stays until it is removed or {@link #expire} finds it.
 */
public abstract sealed class Hash implements Population permits PackedHash, TableHash {
    public static final long LATEST_DEADLINE = (1L << 46) - 1;

    final Memory memory;
    final Scratch fieldScratch = new Scratch();
    private final Scratch valueScratch = new Scratch();

    Hash(Memory memory) {
        this.memory = memory;
    }

    /** The field's entry, or NULL. */
    public abstract long find(Slice field);

    /** Holds until the next call. */
    public abstract Slice field(long entry);

    /** Holds until the next call. */
    public final Slice value(long entry) {
        return Items.read(memory, valueItem(entry), valueScratch);
    }

    public final int valueLength(long entry) {
        long item = valueItem(entry);
        return Items.isNumber(memory, item) ? value(entry).length() : Items.textLength(memory, item);
    }

    public abstract void sendField(long entry, StringSink sink);

    public final void sendValue(long entry, StringSink sink) {
        Items.send(memory, valueItem(entry), sink);
    }

    public final long deadline(long entry) {
        return Values.deadline(memory, afterField(entry));
    }

    /** No field's deadline is earlier. */
    public abstract long earliestDeadline();

    /** The field must be new. Returns its entry. */
    public abstract long add(Slice field, Slice value, long deadline);

    /** Keeps the deadline, and returns the new entry. */
    public abstract long setValue(long entry, Slice field, Slice value);

    /** Returns the new entry. */
    public abstract long setDeadline(long entry, Slice field, long deadline);

    public abstract void remove(long entry, Slice field);

    /** As {@link Table#scan}. */
    public abstract long scan(long cursor, LongConsumer visitor);

    /** Removes fields whose deadline is before {@code now}, naming each first, until none is left or the budget is spent. */
    public abstract void expire(long now, Budget budget, Consumer<Slice> expired);

    abstract long afterField(long entry);

    final long valueItem(long entry) {
        return Values.item(memory, afterField(entry));
    }
}
