package dev.cinnabar.persistence.values;

import static dev.cinnabar.persistence.values.StreamNodeWriter.DELETED;
import static dev.cinnabar.persistence.values.StreamNodeWriter.ID_BYTES;
import static dev.cinnabar.persistence.values.StreamNodeWriter.SHARED_NAMES;
import static dev.cinnabar.rdb.Soundness.require;

import dev.cinnabar.bytes.Item;
import dev.cinnabar.bytes.ItemList;
import dev.cinnabar.bytes.LittleEndian;
import dev.cinnabar.bytes.Scratch;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.rdb.Blob;
import dev.cinnabar.rdb.Listpack;
import dev.cinnabar.rdb.RdbException;
import dev.cinnabar.rdb.RdbReader;
import dev.cinnabar.structures.stream.BlockLimits;
import dev.cinnabar.structures.stream.Fields;
import dev.cinnabar.structures.stream.Stream;
import dev.cinnabar.structures.stream.StreamId;
import java.io.IOException;

/** Appends the live entries of a node, which {@link StreamNodeWriter} describes, to a stream as one block. */
final class StreamNodeReader implements Fields {
    /** Every entry stands for all the shared names, so a small node could otherwise cost any time and memory. */
    private static final int GREATEST_EXPANSION = 4096;

    private record Limits(long maxEntries, long maxBytes) implements BlockLimits {}

    private static final BlockLimits SAME_BLOCK = new Limits(0, 0);

    private final Item blob = Blob.newHolder();
    private final ItemList items = new ItemList();
    private final Scratch nameText = new Scratch();
    private final Scratch valueText = new Scratch();
    private final StreamId base = new StreamId();
    private final StreamId id = new StreamId();

    // Places in the list, and how many of the names at the second there are.
    private int next;
    private int firstShared;
    private int sharedCount;

    // The entry that was read last.
    private boolean shares;
    private int firstItem;
    private int fieldCount;

    void read(RdbReader input, Stream stream) throws IOException {
        Slice key = input.readString(blob).text();
        require(key.length() == ID_BYTES, "a stream's node has no ID");
        base.set(bigEndian(key, 0), bigEndian(key, Long.BYTES));
        Slice node = input.readString(blob).text();
        new Listpack(node).readInto(items);
        next = 0;
        long live = nextNumber();
        long deleted = nextNumber();
        long names = nextNumber();
        firstShared = skip(names, 1);
        sharedCount = (int) names;
        require(nextNumber() == 0, "a stream's node has no end to its names");
        long lengthBefore = stream.length();
        long passedOver = appendEntries(stream, node.length());
        require(
                stream.length() - lengthBefore == live && passedOver == deleted,
                "a stream's node miscounts its entries");
    }

    /** Returns the number of deleted ones. */
    private long appendEntries(Stream stream, int nodeBytes) throws RdbException {
        long allowance = (long) nodeBytes * GREATEST_EXPANSION;
        long sharedBytes = textBytes(firstShared, firstShared + sharedCount);
        long deleted = 0;
        boolean begun = false;
        boolean lastShared = false;
        while (next < items.size()) {
            if (!readEntry()) {
                deleted++;
                continue;
            }
            int end = next - 1;
            long textBytes = (shares ? sharedBytes : 0) + textBytes(firstItem, end);
            allowance -= textBytes;
            require(textBytes <= Stream.MAX_ENTRY_BYTES && allowance >= 0, "a stream's entries are too large");
            require(stream.lastId().isBefore(id), "a stream's entries are out of order");
            if (!begun) {
                stream.appendInNewBlock(id, this, nodeBytes);
            } else if (!(shares && lastShared && stream.tryAppendAlike(id, items, firstItem, end))) {
                stream.append(id, this, SAME_BLOCK);
            }
            begun = true;
            lastShared = shares;
        }
        return deleted;
    }

    /** Returns whether it is live. */
    private boolean readEntry() throws RdbException {
        long flags = nextNumber();
        id.set(base.millis() + nextNumber(), base.sequence() + nextNumber());
        shares = (flags & SHARED_NAMES) != 0;
        long fields = shares ? sharedCount : nextNumber();
        require(fields > 0, "a stream's entry has no fields");
        firstItem = skip(fields, shares ? 1 : 2);
        fieldCount = (int) fields;
        require(nextNumber() == StreamNodeWriter.entryLength(fields, shares), "a stream's entry misstates its length");
        return (flags & DELETED) == 0;
    }

    private long nextNumber() throws RdbException {
        require(next < items.size() && items.isNumber(next), "a stream's node lacks a number");
        return items.number(next++);
    }

    /** Steps over so many groups of items, and returns the place of the first. */
    private int skip(long groups, int itemsInEach) throws RdbException {
        int left = items.size() - next;
        require(groups >= 0 && groups <= left && groups * itemsInEach <= left, "a stream's node lacks a field");
        int first = next;
        next += (int) groups * itemsInEach;
        return first;
    }

    private long textBytes(int from, int to) {
        long total = 0;
        for (int i = from; i < to; i++) {
            total += items.length(i);
        }
        return total;
    }

    private static long bigEndian(Slice bytes, int at) {
        return Long.reverseBytes(LittleEndian.getLong(bytes.array(), bytes.offset() + at));
    }

    @Override
    public int count() {
        return fieldCount;
    }

    @Override
    public Slice name(int index) {
        return items.text(shares ? firstShared + index : firstItem + 2 * index, nameText);
    }

    @Override
    public Slice value(int index) {
        return items.text(shares ? firstItem + index : firstItem + 2 * index + 1, valueText);
    }
}
