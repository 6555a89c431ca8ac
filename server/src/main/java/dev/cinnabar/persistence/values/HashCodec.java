package dev.cinnabar.persistence.values;

import static dev.cinnabar.memory.Memory.NULL;
import static dev.cinnabar.persistence.values.ValueWriter.charge;
import static dev.cinnabar.rdb.EmptyValueException.requireElements;
import static dev.cinnabar.rdb.Soundness.require;
import static dev.cinnabar.structures.Table.NEVER;

import dev.cinnabar.bytes.Item;
import dev.cinnabar.bytes.ItemList;
import dev.cinnabar.commands.hashes.HashLimits;
import dev.cinnabar.config.Config;
import dev.cinnabar.config.Settings;
import dev.cinnabar.keyspace.Entry;
import dev.cinnabar.keyspace.Kind;
import dev.cinnabar.rdb.Blob;
import dev.cinnabar.rdb.Encoding;
import dev.cinnabar.rdb.Listpack;
import dev.cinnabar.rdb.ListpackWriter;
import dev.cinnabar.rdb.RdbException;
import dev.cinnabar.rdb.RdbReader;
import dev.cinnabar.rdb.RdbWriter;
import dev.cinnabar.rdb.Ziplist;
import dev.cinnabar.rdb.Zipmap;
import dev.cinnabar.structures.Budget;
import dev.cinnabar.structures.LongList;
import dev.cinnabar.structures.Payload;
import dev.cinnabar.structures.hash.Hash;
import dev.cinnabar.structures.hash.PackedHash;
import dev.cinnabar.structures.hash.TableHash;
import java.io.IOException;

/**
 * A hash is written as a listpack, or as a count and its fields and values. If a field has a deadline, a time that none
 * precedes comes first. Then a listpack has each deadline after its value, and the other form has it before its field,
 * counted from 1 at that time. In both, 0 stands for none.
 */
final class HashCodec implements Encoder, Decoder {
    /** Beyond this size a hash is not searched for its earliest deadline; the table's lower bound has to do. */
    private static final int MOST_SEARCHED_FIELDS = 4096;

    private static final long VALKEY_NO_DEADLINE = -1;

    private static final String TWICE = "a hash has a field twice";

    private final Config config;
    private final PackedHash packed;
    private final TableHash table;
    private final ListpackWriter listpack = new ListpackWriter();
    private final LongList found = new LongList();
    private final Arrivals arrivals;
    private final SeenNames seen = new SeenNames();
    private final ItemList items = new ItemList();
    private final Item blob = Blob.newHolder();
    private final Item field = new Item();
    private final Item value = new Item();
    private boolean isTable;
    private long earliest;
    private long cursor;

    HashCodec(Tools tools, Arrivals arrivals) {
        this.arrivals = arrivals;
        config = tools.config();
        packed = new PackedHash(tools.allocator());
        table = new TableHash(tools.allocator(), tools.newTable());
    }

    @Override
    public Encoding begin(Entry entry) {
        Hash hash = open(entry);
        cursor = 0;
        earliest = Math.max(0, hash.earliestDeadline());
        if (isTable && earliest != NEVER && hash.size() <= MOST_SEARCHED_FIELDS) {
            earliest = NEVER;
            hash.forEach(each -> earliest = Math.min(earliest, hash.deadline(each)));
        }
        if (earliest == NEVER) {
            return isTable ? Encoding.HASH : Encoding.HASH_LISTPACK;
        }
        return isTable ? Encoding.HASH_TIMED : Encoding.HASH_LISTPACK_TIMED;
    }

    @Override
    public void writeHead(Entry entry, RdbWriter output) {
        if (earliest != NEVER) {
            output.writeLittleEndian(earliest, Long.BYTES);
        }
        if (isTable) {
            output.writeLength(open(entry).size());
        }
    }

    @Override
    public boolean writeSome(Entry entry, RdbWriter output, Budget budget) {
        open(entry);
        if (!isTable) {
            int before = output.size();
            packed.sendAll(listpack.begin(), earliest != NEVER);
            listpack.writeTo(output);
            charge(budget, packed.size(), output, before);
            return true;
        }
        do {
            int before = output.size();
            found.clear();
            cursor = table.scan(cursor, found);
            writeFound(output);
            charge(budget, 1 + found.size(), output, before);
        } while (cursor != 0 && !budget.isSpent());
        return cursor == 0;
    }

    private Hash open(Entry entry) {
        isTable = entry.kind() == Kind.HASH_TABLE;
        return isTable ? table.open(entry) : packed.open(entry);
    }

    private void writeFound(RdbWriter output) {
        for (int i = 0; i < found.size(); i++) {
            if (earliest != NEVER) {
                long deadline = table.deadline(found.get(i));
                output.writeLength(deadline == NEVER ? 0 : deadline - earliest + 1);
            }
            table.sendField(found.get(i), output);
            table.sendValue(found.get(i), output);
        }
    }

    @Override
    public Kind read(Encoding encoding, RdbReader input, Payload target) throws IOException {
        isTable = false;
        seen.clear();
        boolean timed = encoding.includes(Encoding.HASH_TIMED);
        boolean hasEarliest = encoding == Encoding.HASH_TIMED || encoding == Encoding.HASH_LISTPACK_TIMED;
        long origin = hasEarliest ? input.readLittleEndian(Long.BYTES) - 1 : 0;
        switch (encoding) {
            case HASH_ZIPMAP -> readPacked(new Zipmap(input.readString(blob).text()), false, target);
            case HASH_ZIPLIST -> readPacked(new Ziplist(input.readString(blob).text()), false, target);
            case HASH_LISTPACK, HASH_LISTPACK_TIMED, HASH_LISTPACK_TIMED_PRERELEASE ->
                readPacked(new Listpack(input.readString(blob).text()), timed, target);
            default -> readCounted(encoding, input, origin, target);
        }
        requireElements((isTable ? table : packed).size());
        return isTable ? Kind.HASH_TABLE : timed ? Kind.HASH_PACKED_TIMED : Kind.HASH_PACKED;
    }

    private void readPacked(Blob elements, boolean timed, Payload target) throws RdbException {
        elements.readInto(items);
        int step = timed ? 3 : 2;
        require(items.size() % step == 0, "a hash's last field is incomplete");
        if (!timed && HashLimits.fitsPacked(config, items)) {
            require(seen.areDistinct(items, step), TWICE);
            packed.create(target, items);
            return;
        }
        packed.create(target);
        for (int i = 0; i < items.size(); i += step) {
            require(!timed || items.isNumber(i + 2), "a field's deadline is not a number");
            long deadline = timed ? items.number(i + 2) : 0;
            add(items.get(i, field), items.get(i + 1, value), deadline == 0 ? NEVER : checked(deadline), target);
        }
    }

    private void readCounted(Encoding encoding, RdbReader input, long origin, Payload target) throws IOException {
        long count = input.readCount();
        packed.create(target);
        if (count > config.get(Settings.HASH_MAX_LISTPACK_ENTRIES)) {
            convert(target);
        }
        arrivals.fill(
                target,
                isTable,
                count,
                place -> readField(encoding, input, origin, place),
                place -> add(arrivals.names[place], arrivals.values[place], arrivals.numbers[place], target));
    }

    private void readField(Encoding encoding, RdbReader input, long origin, int place) throws IOException {
        boolean deadlineFirst = encoding == Encoding.HASH_TIMED || encoding == Encoding.HASH_TIMED_PRERELEASE;
        long offset = deadlineFirst ? input.readLength() : 0;
        long deadline = offset == 0 ? NEVER : checked(origin + offset);
        input.readString(arrivals.names[place]);
        input.readString(arrivals.values[place]);
        if (encoding == Encoding.HASH_TIMED_VALKEY) {
            long stated = input.readLittleEndian(Long.BYTES);
            deadline = stated == VALKEY_NO_DEADLINE ? NEVER : checked(Math.min(stated, Hash.LATEST_DEADLINE));
        }
        arrivals.numbers[place] = deadline;
    }

    private static long checked(long deadline) throws RdbException {
        require(deadline >= 0 && deadline <= Hash.LATEST_DEADLINE, "a field's deadline is not between 1970 and 4199");
        return deadline;
    }

    private void add(Item name, Item text, long deadline, Payload target) throws RdbException {
        if (isTable || seen.mayRepeat(name)) {
            require((isTable ? table : packed).find(name.text()) == NULL, TWICE);
        }
        if (!isTable && !HashLimits.fitsPacked(config, packed.size() + 1, target, name.length(), text.length())) {
            convert(target);
        }
        if (isTable) {
            table.add(name.text(), text, deadline);
        } else {
            packed.addAfterTies(name, text, deadline);
        }
    }

    private void convert(Payload target) {
        table.convert(packed, target);
        isTable = true;
    }

    @Override
    public void release() {
        if (isTable) {
            table.release(Budget.unlimited());
        }
    }
}
