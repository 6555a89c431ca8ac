package dev.cinnabar.structures.set;

import static dev.cinnabar.memory.Memory.NULL;

import dev.cinnabar.bytes.Item;
import dev.cinnabar.bytes.ItemList;
import dev.cinnabar.memory.Allocator;
import dev.cinnabar.memory.OutOfSpaceException;
import dev.cinnabar.memory.StringSink;
import dev.cinnabar.structures.Budget;
import dev.cinnabar.structures.LongList;
import dev.cinnabar.structures.LoosePayload;
import dev.cinnabar.structures.Mover;
import dev.cinnabar.structures.PackedRun;
import dev.cinnabar.structures.Payload;
import dev.cinnabar.structures.Population;
import dev.cinnabar.structures.Sampler;
import dev.cinnabar.structures.Table;
import java.util.function.LongConsumer;

/**
 * One thread's view of a set. It changes the set's form at the moments when Redis would, and whoever opened it must then
 * store the new {@link #encoding}. A member is named by a handle, which holds until the set changes.
 */
public final class MemberSet {
    public enum Encoding {
        INTEGERS,
        PACKED,
        TABLE
    }

    private static final int MOST_INTEGERS = PackedRun.MOST_BYTES / Long.BYTES;

    private final SetLimits limits;
    private final IntegerForm integers;
    private final PackedForm packed;
    private final TableForm table;
    private final LoosePayload underConstruction;
    private final Item shown = new Item();
    private final Item spare = new Item();
    private Encoding encoding = Encoding.INTEGERS;
    private Form form;

    public MemberSet(Allocator allocator, Table tables, SetLimits limits) {
        this.limits = limits;
        underConstruction = new LoosePayload(allocator);
        integers = new IntegerForm(allocator.memory(), underConstruction);
        packed = new PackedForm(allocator.memory(), underConstruction);
        table = new TableForm(allocator, tables, underConstruction);
        form = integers;
    }

    public MemberSet open(Payload payload, Encoding stored) {
        encoding = stored;
        form = switch (stored) {
            case INTEGERS -> integers;
            case PACKED -> packed;
            case TABLE -> table;
        };
        form.payload = payload;
        return this;
    }

    public MemberSet create(Payload payload, Encoding wanted) {
        open(payload, wanted);
        form.create();
        return this;
    }

    /** Whether {@link #createPacked} may have these members. */
    public boolean fitsPacked(ItemList members) {
        return members.size() <= limits.mostPacked()
                && members.lengthBound() <= limits.longestPackedMember()
                && PackedRun.fit(members);
    }

    /** The members must all differ. */
    public void createPacked(Payload payload, ItemList members) {
        PackedRun.create(packed.memory, payload, members.size(), members);
        open(payload, Encoding.PACKED);
    }

    /** The form in which to start a set that is about to get {@code count} members. */
    public Encoding encodingFor(Item first, long count) {
        if (first.isNumber() && count <= mostIntegers()) {
            return Encoding.INTEGERS;
        }
        return count <= limits.mostPacked() ? Encoding.PACKED : Encoding.TABLE;
    }

    public Encoding encoding() {
        return encoding;
    }

    public long size() {
        return form.size();
    }

    /** The handles of the members. */
    public Population members() {
        return form;
    }

    /** Holds until the next call. */
    public Item member(long handle) {
        return form.member(handle, shown);
    }

    public void send(long handle, StringSink sink) {
        form.send(handle, sink);
    }

    public void sendAll(StringSink sink) {
        form.sendAll(sink);
    }

    public boolean contains(Item member) {
        return form.find(member) != NULL;
    }

    /** Goes straight to a table if {@code count} additions alone could outgrow the present form. */
    public void expect(long count) {
        if (encoding != Encoding.TABLE
                && count > (encoding == Encoding.INTEGERS ? mostIntegers() : limits.mostPacked())) {
            convert(Encoding.TABLE);
        }
    }

    /** False if it was there already. */
    public boolean add(Item member) {
        if (contains(member)) {
            return false;
        }
        addNew(member);
        return true;
    }

    /** False if it was not there. */
    public boolean remove(Item member) {
        long handle = form.find(member);
        if (handle != NULL) {
            form.remove(handle, member);
        }
        return handle != NULL;
    }

    /** Removes {@code count} random members, at most all, and shows each one's handle to the visitor first. */
    public void pop(long count, Sampler sampler, LongConsumer visitor) {
        form.pop(count, sampler, spare, visitor);
    }

    /** As {@link Table#scan}. */
    public long scan(long cursor, LongConsumer visitor) {
        return form.scan(cursor, visitor);
    }

    /** Makes {@code target}, which starts with the same bytes as this set's payload, independent of it. */
    public void copyTo(Payload target) {
        form.copyTo(target);
    }

    /** Frees everything but the payload, within the budget. Returns true once that is done. */
    public boolean release(Budget budget) {
        return form.release(budget);
    }

    public long relocate(long cursor, Mover mover) {
        return form.relocate(cursor, mover);
    }

    /** Without the payload. */
    public long bytes() {
        return form.bytes();
    }

    public void addNew(Item member) {
        Encoding needed = encodingWith(member);
        if (needed != encoding) {
            convert(needed);
        }
        form.add(member);
    }

    /** Only for {@link Encoding#INTEGERS}. */
    void merge(LongList numbers, LongList union) {
        integers.merge(numbers, union);
    }

    /** Gives an empty set of {@link Encoding#INTEGERS} these ascending numbers. */
    public void fill(LongList numbers) {
        if (numbers.size() > 0 && numbers.size() <= mostIntegers()) {
            integers.fill(numbers);
        } else {
            for (int i = 0; i < numbers.size(); i++) {
                addNew(shown.of(numbers.get(i)));
            }
        }
    }

    void sift(LongList numbers, boolean members) {
        form.sift(numbers, members, spare);
    }

    /** The members must all be integers. */
    void preferIntegers() {
        if (encoding != Encoding.INTEGERS && size() <= mostIntegers()) {
            convert(Encoding.INTEGERS);
        }
    }

    private Encoding encodingWith(Item member) {
        return switch (encoding) {
            case INTEGERS -> {
                if (member.isNumber()) {
                    yield size() < mostIntegers() ? Encoding.INTEGERS : Encoding.TABLE;
                }
                yield packedOrTable(Math.max(member.length(), integers.longestText()));
            }
            case PACKED -> packedOrTable(member.length());
            case TABLE -> Encoding.TABLE;
        };
    }

    private Encoding packedOrTable(int length) {
        boolean fits = size() < limits.mostPacked()
                && length <= limits.longestPackedMember()
                && length <= PackedRun.MOST_BYTES - form.payload.length();
        return fits ? Encoding.PACKED : Encoding.TABLE;
    }

    /** Whether any set with these members is a table, whatever the order in which they are added. */
    boolean needsTable() {
        return encoding == Encoding.TABLE && size() > Math.max(mostIntegers(), limits.mostPacked());
    }

    long mostIntegers() {
        return Math.min(limits.mostIntegers(), MOST_INTEGERS);
    }

    private void convert(Encoding wanted) {
        Form old = form;
        Encoding oldEncoding = encoding;
        try {
            create(underConstruction, wanted);
            old.forEach(handle -> form.add(old.member(handle, spare)));
            old.release(Budget.unlimited());
            underConstruction.moveTo(old.payload);
        } catch (OutOfSpaceException e) {
            if (underConstruction.length() > 0) {
                form.release(Budget.unlimited());
                underConstruction.resize(0);
            }
            open(old.payload, oldEncoding);
            throw e;
        }
        open(old.payload, wanted);
    }
}
