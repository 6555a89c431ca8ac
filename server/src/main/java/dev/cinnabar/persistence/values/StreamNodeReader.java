package dev.cinnabar.persistence.values;

import static dev.cinnabar.persistence.values.StreamNodeWriter.DELETED;
import static dev.cinnabar.persistence.values.StreamNodeWriter.ID_BYTES;
import static dev.cinnabar.persistence.values.StreamNodeWriter.SHARED_NAMES;
import static dev.cinnabar.rdb.Soundness.require;

import dev.cinnabar.bytes.Item;
import dev.cinnabar.bytes.LittleEndian;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.rdb.Elements;
import dev.cinnabar.rdb.Listpack;
import dev.cinnabar.rdb.RdbReader;
import dev.cinnabar.structures.stream.BlockLimits;
import dev.cinnabar.structures.stream.Fields;
import dev.cinnabar.structures.stream.Stream;
import dev.cinnabar.structures.stream.StreamId;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Appends the live entries of a node, which {@link StreamNodeWriter} describes, to a stream as one block. */
final class StreamNodeReader implements Fields {
    /** Every entry stands for all the shared names, so a small node could otherwise cost any time and memory. */
    private static final int GREATEST_EXPANSION = 4096;

    private record Limits(long maxEntries, long maxBytes) implements BlockLimits {}

    private static final BlockLimits NEW_BLOCK = new Limits(1, 0);
    private static final BlockLimits SAME_BLOCK = new Limits(0, 0);

    private final Item blob = new Item();
    private final Item element = new Item();
    private final StreamId base = new StreamId();
    private final StreamId id = new StreamId();
    private final List<Slice> sharedNames = new ArrayList<>();
    private final List<Slice> ownNames = new ArrayList<>();
    private final List<Slice> values = new ArrayList<>();
    private List<Slice> names = sharedNames;

    void read(RdbReader input, Stream stream) throws IOException {
        Slice key = input.readString(blob).text();
        require(key.length() == ID_BYTES, "a stream's node has no ID");
        base.set(bigEndian(key, 0), bigEndian(key, Long.BYTES));
        Slice bytes = input.readString(blob).text();
        Elements node = new Listpack(bytes);
        long live = node.nextNumber(element);
        long deleted = node.nextNumber(element);
        sharedNames.clear();
        for (long left = node.nextNumber(element); left > 0; left--) {
            sharedNames.add(nextText(node));
        }
        require(node.nextNumber(element) == 0, "a stream's node has no end to its names");
        long allowance = (long) bytes.length() * GREATEST_EXPANSION;
        BlockLimits limits = NEW_BLOCK;
        while (node.hasNext()) {
            if (readEntry(node)) {
                long textBytes = textBytes();
                allowance -= textBytes;
                require(textBytes <= Stream.MAX_ENTRY_BYTES && allowance >= 0, "a stream's entries are too large");
                require(stream.lastId().isBefore(id), "a stream's entries are out of order");
                stream.append(id, this, limits);
                limits = SAME_BLOCK;
                live--;
            } else {
                deleted--;
            }
        }
        require(live == 0 && deleted == 0, "a stream's node miscounts its entries");
    }

    /** Returns whether it is live. */
    private boolean readEntry(Elements node) throws IOException {
        long flags = node.nextNumber(element);
        id.set(base.millis() + node.nextNumber(element), base.sequence() + node.nextNumber(element));
        boolean shares = (flags & SHARED_NAMES) != 0;
        names = shares ? sharedNames : ownNames;
        ownNames.clear();
        values.clear();
        for (long left = shares ? sharedNames.size() : node.nextNumber(element); left > 0; left--) {
            if (!shares) {
                ownNames.add(nextText(node));
            }
            values.add(nextText(node));
        }
        require(!values.isEmpty(), "a stream's entry has no fields");
        require(
                node.nextNumber(element) == StreamNodeWriter.entryLength(values.size(), shares),
                "a stream's entry misstates its length");
        return (flags & DELETED) == 0;
    }

    /** It holds as long as the node does. */
    private Slice nextText(Elements node) throws IOException {
        return node.next(element).hasText()
                ? new Slice().wrap(element.text())
                : element.text().copy();
    }

    private static long bigEndian(Slice bytes, int at) {
        return Long.reverseBytes(LittleEndian.getLong(bytes.array(), bytes.offset() + at));
    }

    @Override
    public int count() {
        return values.size();
    }

    @Override
    public Slice name(int index) {
        return names.get(index);
    }

    @Override
    public Slice value(int index) {
        return values.get(index);
    }
}
