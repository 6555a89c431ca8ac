package dev.cinnabar.commands.bloom;

import static dev.cinnabar.commands.bloom.BloomCommands.reading;
import static dev.cinnabar.commands.bloom.BloomCommands.writing;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Call;
import dev.cinnabar.commands.Category;
import dev.cinnabar.commands.Declarations;
import dev.cinnabar.commands.Family;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.keyspace.Entry;
import dev.cinnabar.keyspace.Keyspace;
import dev.cinnabar.keyspace.Kind;
import dev.cinnabar.keyspace.Type;
import dev.cinnabar.memory.Memory;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.CommandException;
import dev.cinnabar.resp.ReplyWriter;
import dev.cinnabar.structures.bloom.BloomDump;
import dev.cinnabar.structures.bloom.BloomDump.Stretch;
import dev.cinnabar.structures.bloom.BloomFilter;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Commands that describe, dump and load Bloom filters. */
final class BloomInspectionCommands {
    private static final int CHUNK_BYTES = 1 << 20;

    /** The iterator that comes with a dump's header. Each chunk of bits adds its length to it. */
    private static final int AFTER_HEADER = 1;

    private enum Figure {
        CAPACITY("Capacity"),
        SIZE("Size"),
        FILTERS("Number of filters"),
        ITEMS("Number of items inserted"),
        EXPANSION("Expansion rate");

        final String label;

        Figure(String label) {
            this.label = label;
        }
    }

    private final Keyspace keys;
    private final Memory memory;
    private final BloomFilter filter;

    private BloomInspectionCommands(Workspace workspace) {
        keys = workspace.keys();
        memory = workspace.memory();
        filter = new BloomFilter(workspace.allocator());
    }

    static void declare(Declarations all) {
        Family<BloomInspectionCommands> family = all.family("bf", BloomInspectionCommands::new, Category.BLOOM);
        reading(family.add("bf.card", 2, BloomInspectionCommands::card))
                .since("2.4.4")
                .syntax("key")
                .summary("Counts the items that a Bloom filter has taken as new.");
        reading(family.add("bf.info", -2, BloomInspectionCommands::info))
                .syntax("key [CAPACITY | SIZE | FILTERS | ITEMS | EXPANSION]")
                .summary("Describes a Bloom filter.");
        reading(family.add("bf.scandump", 3, BloomInspectionCommands::scandump))
                .syntax("key iterator:int")
                .summary("Returns the next piece of a Bloom filter, for BF.LOADCHUNK.");
        writing(family.add("bf.loadchunk", 4, BloomInspectionCommands::loadchunk))
                .syntax("key iterator:int data")
                .summary("Rebuilds a Bloom filter from the pieces that BF.SCANDUMP gave.");
    }

    private void card(Call call) {
        Entry entry = keys.read(call.args().get(1), Type.BLOOM);
        call.reply().integer(entry == null ? 0 : filter.at(entry).items());
    }

    private void info(Call call) {
        Arguments args = call.args();
        if (args.count() > 3) {
            throw CommandException.wrongArity("bf.info");
        }
        Entry entry = open(keys.read(args.get(1), Type.BLOOM));
        List<Figure> figures = Arrays.stream(Figure.values())
                .filter(figure -> args.count() == 2 || args.is(2, figure.name()))
                .toList();
        if (figures.isEmpty()) {
            throw new CommandException("Invalid information value");
        }
        ReplyWriter reply = call.reply();
        if (figures.size() == 1 && !reply.isResp3()) {
            reply.array(1);
            reply(reply, figures.getFirst(), entry);
            return;
        }
        reply.map(figures.size());
        for (Figure figure : figures) {
            reply.status(figure.label);
            reply(reply, figure, entry);
        }
    }

    private void reply(ReplyWriter reply, Figure figure, Entry entry) {
        long value = switch (figure) {
            case CAPACITY -> filter.capacity();
            case SIZE -> keys.values().bytes(entry, 0);
            case FILTERS -> filter.layers();
            case ITEMS -> filter.items();
            case EXPANSION -> filter.expansion();
        };
        if (figure == Figure.EXPANSION && value == 0) {
            reply.nil();
        } else {
            reply.integer(value);
        }
    }

    private void scandump(Call call) {
        open(keys.read(call.args().get(1), Type.BLOOM));
        long iterator = call.args().integer(2, "Second argument must be numeric");
        call.reply().array(2);
        if (iterator == 0) {
            call.reply().integer(AFTER_HEADER);
            call.reply().bulk(BloomDump.header(filter));
            return;
        }
        Stretch bits = BloomDump.bitsFrom(filter, iterator - AFTER_HEADER);
        int length = (int) Math.min(bits.length(), CHUNK_BYTES);
        call.reply().integer(length == 0 ? 0 : iterator + length);
        call.reply().bulk(memory, bits.address(), length);
    }

    private void loadchunk(Call call) {
        long iterator = call.args().integer(2, "ERR Second argument must be numeric");
        Slice key = call.args().get(1);
        Slice data = call.args().get(3);
        Entry entry = keys.write(key, Type.BLOOM);
        if (entry == null && iterator == AFTER_HEADER) {
            require(BloomDump.isValidHeader(data), "ERR received bad data");
            keys.requireRoomFor(BloomDump.bitBytes(data));
            BloomDump.initialize(filter.at(keys.create(key, Kind.BLOOM, 0)), data);
        } else {
            open(entry);
            require(iterator >= data.length() && iterator > 0, "ERR received bad data");
            Stretch bits = BloomDump.bitsFrom(filter, iterator - data.length() - AFTER_HEADER);
            require(bits.length() > 0, "ERR invalid offset - no link found");
            require(data.length() <= bits.length(), "ERR invalid chunk - Too big for current filter");
            memory.write(bits.address(), data);
        }
        keys.modified(key);
        call.reply().ok();
    }

    private Entry open(@Nullable Entry entry) {
        if (entry == null) {
            throw new CommandException(BloomCommands.NOT_FOUND);
        }
        filter.at(entry);
        return entry;
    }

    private static void require(boolean condition, String error) {
        if (!condition) {
            throw new CommandException(error);
        }
    }
}
