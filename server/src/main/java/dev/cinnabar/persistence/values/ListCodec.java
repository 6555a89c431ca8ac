package dev.cinnabar.persistence.values;

import static dev.cinnabar.persistence.values.ValueWriter.charge;
import static dev.cinnabar.rdb.EmptyValueException.requireElements;
import static dev.cinnabar.rdb.Soundness.require;

import dev.cinnabar.bytes.Item;
import dev.cinnabar.bytes.ItemList;
import dev.cinnabar.commands.lists.Lists;
import dev.cinnabar.config.Config;
import dev.cinnabar.config.Settings;
import dev.cinnabar.keyspace.Entry;
import dev.cinnabar.keyspace.Kind;
import dev.cinnabar.memory.Memory;
import dev.cinnabar.rdb.Blob;
import dev.cinnabar.rdb.Encoding;
import dev.cinnabar.rdb.Listpack;
import dev.cinnabar.rdb.ListpackWriter;
import dev.cinnabar.rdb.RdbException;
import dev.cinnabar.rdb.RdbReader;
import dev.cinnabar.rdb.RdbWriter;
import dev.cinnabar.rdb.Ziplist;
import dev.cinnabar.structures.Budget;
import dev.cinnabar.structures.Payload;
import dev.cinnabar.structures.list.BlockLimits;
import dev.cinnabar.structures.list.End;
import dev.cinnabar.structures.list.ListView;
import java.io.IOException;

/** A list is written as nodes, one for each of our blocks: a listpack, or the bare text of an oversized element. */
final class ListCodec implements Encoder, Decoder {
    private static final int BARE_NODE = 1;
    private static final int PACKED_NODE = 2;

    private final Config config;
    private final Memory memory;
    private final ListView list;
    private final ListpackWriter node = new ListpackWriter();
    private final ItemList items = new ItemList();
    private final Item blob = Blob.newHolder();
    private final Item element = new Item();
    private BlockLimits limits = new BlockLimits(0);
    private int nextBlock;
    private long nextRank;

    ListCodec(Tools tools) {
        config = tools.config();
        memory = tools.memory();
        list = new ListView(tools.allocator());
    }

    @Override
    public Encoding begin(Entry value) {
        nextBlock = 0;
        nextRank = 0;
        return Encoding.LIST_OF_LISTPACKS;
    }

    @Override
    public void writeHead(Entry value, RdbWriter output) {
        output.writeLength(open(value).blockCount());
    }

    @Override
    public boolean writeSome(Entry value, RdbWriter output, Budget budget) {
        open(value);
        do {
            int before = output.size();
            int count = list.sizeOfBlock(nextBlock);
            boolean bare = list.isOversized(nextBlock);
            output.writeLength(bare ? BARE_NODE : PACKED_NODE);
            if (bare) {
                list.cursor(nextRank, End.RIGHT).send(1, output);
            } else {
                node.begin().addEncoded(memory, list.entriesOfBlock(nextBlock), list.bytesOfBlock(nextBlock), count);
                node.writeTo(output);
            }
            nextBlock++;
            nextRank += count;
            charge(budget, count, output, before);
        } while (nextRank < list.size() && !budget.isSpent());
        return nextRank == list.size();
    }

    private ListView open(Entry value) {
        return list.open(value, value.kind() == Kind.LIST_CHAIN);
    }

    @Override
    public Kind read(Encoding encoding, RdbReader input, Payload target) throws IOException {
        limits = new BlockLimits(config.get(Settings.LIST_MAX_LISTPACK_SIZE));
        list.create(target);
        boolean hasNodes = encoding == Encoding.LIST_OF_ZIPLISTS || encoding == Encoding.LIST_OF_LISTPACKS;
        for (long nodes = hasNodes ? input.readCount() : 1; nodes > 0; nodes--) {
            readNode(encoding, input);
        }
        requireElements(list.size());
        list.finish(limits);
        return Lists.kindOf(list);
    }

    private void readNode(Encoding encoding, RdbReader input) throws IOException {
        if (encoding == Encoding.LIST) {
            appendCounted(input, input.readCount());
        } else if (encoding != Encoding.LIST_OF_LISTPACKS) {
            new Ziplist(input.readString(blob).text()).readInto(items);
            appendItems();
        } else {
            long form = input.readLength();
            require(form == BARE_NODE || form == PACKED_NODE, "a list's node has an unknown form");
            if (form == BARE_NODE) {
                appendCounted(input, 1);
            } else {
                appendPacked(new Listpack(input.readString(blob).text()));
            }
        }
    }

    /** Our blocks hold elements as a listpack does, so a regular one is taken whole. */
    private void appendPacked(Listpack listpack) throws RdbException {
        listpack.readInto(items);
        if (items.size() == 0
                || !listpack.isRegular()
                || !list.appendEntries(listpack.elements(), items.size(), limits)) {
            appendItems();
        }
    }

    private void appendItems() {
        for (int i = 0; i < items.size(); i++) {
            list.append(items.text(i, element.scratch()), limits);
        }
    }

    private void appendCounted(RdbReader input, long count) throws IOException {
        for (long left = count; left > 0; left--) {
            list.append(input.readString(element).text(), limits);
        }
    }

    @Override
    public void release() {
        list.release(Budget.unlimited());
    }
}
