package dev.cinnabar.persistence.values;

import static dev.cinnabar.persistence.values.ValueWriter.charge;
import static dev.cinnabar.rdb.EmptyValueException.requireElements;
import static dev.cinnabar.rdb.Soundness.require;

import dev.cinnabar.bytes.Item;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.sets.ConfiguredSetLimits;
import dev.cinnabar.commands.sets.Sets;
import dev.cinnabar.keyspace.Entry;
import dev.cinnabar.keyspace.Kind;
import dev.cinnabar.memory.StringSink;
import dev.cinnabar.rdb.Elements;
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
    private final SetLimits limits;
    private final MemberSet set;
    private final ListpackWriter packed = new ListpackWriter();
    private final LongList found = new LongList();
    private final Arrivals arrivals;
    private final SeenNames seen = new SeenNames();
    private final Item blob = new Item();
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
        open(value);
        do {
            int before = output.size();
            found.clear();
            cursor = set.scan(cursor, found);
            switch (set.encoding()) {
                case INTEGERS -> writeIntegers(output);
                case PACKED -> {
                    send(packed.begin());
                    packed.writeTo(output);
                }
                case TABLE -> send(output);
            }
            charge(budget, 1 + found.size(), output, before);
        } while (cursor != 0 && !budget.isSpent());
        return cursor == 0;
    }

    private MemberSet open(Entry value) {
        return set.open(value, Sets.encodingOf(value));
    }

    private void send(StringSink sink) {
        for (int i = 0; i < found.size(); i++) {
            set.send(found.get(i), sink);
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
        if (encoding == Encoding.SET) {
            long count = input.readCount();
            boolean isTable = count > limits.mostIntegers();
            set.create(target, isTable ? MemberSet.Encoding.TABLE : MemberSet.Encoding.INTEGERS);
            arrivals.fill(
                    target,
                    isTable,
                    count,
                    place -> input.readString(arrivals.names[place]),
                    place -> add(arrivals.names[place]));
        } else {
            Slice bytes = input.readString(blob).text();
            boolean isIntset = encoding == Encoding.SET_INTSET;
            set.create(target, isIntset ? MemberSet.Encoding.INTEGERS : MemberSet.Encoding.PACKED);
            for (Elements members = isIntset ? new Intset(bytes) : new Listpack(bytes); members.hasNext(); ) {
                add(members.next(member));
            }
        }
        requireElements(set.size());
        return Sets.kindOf(set.encoding());
    }

    private void add(Item next) throws RdbException {
        if (set.encoding() == MemberSet.Encoding.TABLE || seen.mayRepeat(next)) {
            require(!set.contains(next), "a set has a member twice");
        }
        set.addNew(next);
    }

    @Override
    public void release() {
        set.release(Budget.unlimited());
    }
}
