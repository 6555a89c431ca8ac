package dev.cinnabar.persistence.values;

import static dev.cinnabar.persistence.values.ValueWriter.charge;
import static dev.cinnabar.rdb.EmptyValueException.requireElements;
import static dev.cinnabar.rdb.Soundness.require;

import dev.cinnabar.bytes.Item;
import dev.cinnabar.bytes.ItemList;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.sets.ConfiguredSetLimits;
import dev.cinnabar.commands.sets.Sets;
import dev.cinnabar.keyspace.Entry;
import dev.cinnabar.keyspace.Kind;
import dev.cinnabar.rdb.Blob;
import dev.cinnabar.rdb.Encoding;
import dev.cinnabar.rdb.Intset;
import dev.cinnabar.rdb.Listpack;
import dev.cinnabar.rdb.ListpackWriter;
import dev.cinnabar.rdb.RdbException;
import dev.cinnabar.rdb.RdbReader;
import dev.cinnabar.rdb.RdbWriter;
import dev.cinnabar.structures.Budget;
import dev.cinnabar.structures.LongList;
import dev.cinnabar.structures.Payload;
import dev.cinnabar.structures.set.MemberSet;
import dev.cinnabar.structures.set.SetLimits;
import java.io.IOException;

/** A set is written as an intset, a listpack or a count and its members, as its own form suggests. */
final class SetCodec implements Encoder, Decoder {
    private static final String TWICE = "a set has a member twice";

    private final SetLimits limits;
    private final MemberSet set;
    private final ListpackWriter packed = new ListpackWriter();
    private final LongList found = new LongList();
    private final Arrivals arrivals;
    private final SeenNames seen = new SeenNames();
    private final ItemList items = new ItemList();
    private final Item blob = Blob.newHolder();
    private final Item member = new Item();
    private long cursor;

    SetCodec(Tools tools, Arrivals arrivals) {
        this.arrivals = arrivals;
        limits = new ConfiguredSetLimits(tools.config());
        set = new MemberSet(tools.allocator(), tools.newTable(), limits);
    }

    @Override
    public Encoding begin(Entry value) {
        cursor = 0;
        return switch (open(value).encoding()) {
            case INTEGERS -> Encoding.SET_INTSET;
            case PACKED -> Encoding.SET_LISTPACK;
            case TABLE -> Encoding.SET;
        };
    }

    @Override
    public void writeHead(Entry value, RdbWriter output) {
        if (value.kind() == Kind.SET_TABLE) {
            output.writeLength(open(value).size());
        }
    }

    @Override
    public boolean writeSome(Entry value, RdbWriter output, Budget budget) {
        if (open(value).encoding() == MemberSet.Encoding.PACKED) {
            int before = output.size();
            set.sendAll(packed.begin());
            packed.writeTo(output);
            charge(budget, set.size(), output, before);
            return true;
        }
        do {
            int before = output.size();
            found.clear();
            cursor = set.scan(cursor, found);
            if (set.encoding() == MemberSet.Encoding.INTEGERS) {
                writeIntegers(output);
            } else {
                writeMembers(output);
            }
            charge(budget, 1 + found.size(), output, before);
        } while (cursor != 0 && !budget.isSpent());
        return cursor == 0;
    }

    private MemberSet open(Entry value) {
        return set.open(value, Sets.encodingOf(value));
    }

    private void writeMembers(RdbWriter output) {
        for (int i = 0; i < found.size(); i++) {
            set.send(found.get(i), output);
        }
    }

    private void writeIntegers(RdbWriter output) {
        for (int i = 0; i < found.size(); i++) {
            found.set(i, set.member(found.get(i)).number());
        }
        Intset.write(found, output);
    }

    @Override
    public Kind read(Encoding encoding, RdbReader input, Payload target) throws IOException {
        seen.clear();
        switch (encoding) {
            case SET_INTSET -> readIntegers(input.readString(blob).text(), target);
            case SET_LISTPACK -> readPacked(input.readString(blob).text(), target);
            default -> readCounted(input, target);
        }
        requireElements(set.size());
        return Sets.kindOf(set.encoding());
    }

    private void readIntegers(Slice intset, Payload target) throws RdbException {
        new Intset(intset).readInto(items);
        found.clear();
        for (int i = 0; i < items.size(); i++) {
            found.accept(items.number(i));
        }
        set.create(target, MemberSet.Encoding.INTEGERS).fill(found);
    }

    private void readPacked(Slice listpack, Payload target) throws RdbException {
        new Listpack(listpack).readInto(items);
        if (set.fitsPacked(items)) {
            require(seen.areDistinct(items, 1), TWICE);
            set.createPacked(target, items);
            return;
        }
        set.create(target, MemberSet.Encoding.PACKED);
        for (int i = 0; i < items.size(); i++) {
            add(items.get(i, member));
        }
    }

    private void readCounted(RdbReader input, Payload target) throws IOException {
        long count = input.readCount();
        boolean isTable = count > limits.mostIntegers();
        set.create(target, isTable ? MemberSet.Encoding.TABLE : MemberSet.Encoding.INTEGERS);
        arrivals.fill(
                target,
                isTable,
                count,
                place -> input.readString(arrivals.names[place]),
                place -> add(arrivals.names[place]));
    }

    private void add(Item next) throws RdbException {
        if (set.encoding() == MemberSet.Encoding.TABLE || seen.mayRepeat(next)) {
            require(!set.contains(next), TWICE);
        }
        set.addNew(next);
    }

    @Override
    public void release() {
        set.release(Budget.unlimited());
    }
}
