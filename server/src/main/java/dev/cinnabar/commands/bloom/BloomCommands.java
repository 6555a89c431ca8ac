package dev.cinnabar.commands.bloom;

import static dev.cinnabar.commands.CommandFlag.DENYOOM;
import static dev.cinnabar.commands.CommandFlag.FAST;
import static dev.cinnabar.commands.CommandFlag.READONLY;
import static dev.cinnabar.commands.CommandFlag.WRITE;
import static dev.cinnabar.commands.KeyUse.ACCESS;
import static dev.cinnabar.commands.KeyUse.RO;
import static dev.cinnabar.commands.KeyUse.RW;
import static dev.cinnabar.commands.KeyUse.UPDATE;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Call;
import dev.cinnabar.commands.Category;
import dev.cinnabar.commands.Declaration;
import dev.cinnabar.commands.Declarations;
import dev.cinnabar.commands.Family;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.keyspace.Entry;
import dev.cinnabar.keyspace.Keyspace;
import dev.cinnabar.keyspace.Kind;
import dev.cinnabar.keyspace.Type;
import dev.cinnabar.resp.CommandException;
import dev.cinnabar.structures.bloom.BloomFilter;
import dev.cinnabar.structures.bloom.BloomFilter.Addition;
import dev.cinnabar.structures.bloom.BloomFilter.Shape;
import org.jspecify.annotations.Nullable;

/** Commands that make, fill and ask Bloom filters. As in Redis, they send no keyspace events of their own. */
public final class BloomCommands {
    static final String NOT_FOUND = "ERR not found";

    private final Keyspace keys;
    private final BloomFilter filter;

    private BloomCommands(Workspace workspace) {
        keys = workspace.keys();
        filter = new BloomFilter(workspace.allocator());
    }

    public static void declare(Declarations all) {
        all.layout(Kind.BLOOM, BloomLayout::new);
        Family<BloomCommands> family = all.family("bf", BloomCommands::new, Category.BLOOM);
        writing(family.add("bf.reserve", -4, BloomCommands::reserve))
                .flags(FAST)
                .syntax("key error_rate:double capacity:int [EXPANSION expansion:int] [NONSCALING]")
                .summary("Makes an empty Bloom filter for so many items and such a rate of false positives.");
        writing(family.add("bf.add", 3, BloomCommands::add))
                .syntax("key item")
                .summary("Adds an item to a Bloom filter, and tells whether it was new.");
        writing(family.add("bf.madd", -3, (self, call) -> self.addAll(call, Shapes.DEFAULT, 2)))
                .syntax("key item...")
                .summary("Adds items to a Bloom filter, and tells which were new.");
        writing(family.add("bf.insert", -4, BloomCommands::insert))
                .syntax("key [CAPACITY capacity:int] [ERROR error:double] [EXPANSION expansion:int] [NOCREATE]"
                        + " [NONSCALING] ITEMS item...")
                .summary("Adds items to a Bloom filter, which it first makes as described if need be.");
        reading(family.add("bf.exists", 3, BloomCommands::answerEach))
                .syntax("key item")
                .summary("Tells whether a Bloom filter may have seen an item.");
        reading(family.add("bf.mexists", -3, BloomCommands::mexists))
                .syntax("key item...")
                .summary("Tells which of the items a Bloom filter may have seen.");
        BloomInspectionCommands.declare(all);
    }

    static Declaration writing(Declaration command) {
        return command.flags(WRITE, DENYOOM).brief().key(1, RW, ACCESS, UPDATE);
    }

    static Declaration reading(Declaration command) {
        return command.flags(READONLY, FAST).key(1, RO, ACCESS);
    }

    private void reserve(Call call) {
        Shape shape = Shapes.ofReserve(call.args());
        if (keys.write(call.args().get(1), Type.BLOOM) != null) {
            throw new CommandException("ERR item exists");
        }
        create(call.args().get(1), shape);
        call.reply().ok();
    }

    private void add(Call call) {
        open(call.args().get(1), Shapes.DEFAULT);
        addEach(call, 2);
    }

    private void insert(Call call) {
        Shapes.Insertion insertion = Shapes.ofInsert(call.args());
        addAll(call, insertion.shape(), insertion.firstItem());
    }

    private void addAll(Call call, @Nullable Shape shape, int firstItem) {
        open(call.args().get(1), shape);
        int opened = call.reply().open();
        call.reply().closeArray(opened, addEach(call, firstItem));
    }

    /** Returns the number of replies. The first item that does not fit gets an error, and is the last. */
    private int addEach(Call call, int firstItem) {
        long itemsBefore = filter.items();
        int index = firstItem;
        boolean fits = true;
        while (fits && index < call.args().count()) {
            Addition addition = filter.add(call.args().get(index++));
            fits = addition == Addition.ADDED || addition == Addition.PRESENT;
            if (fits) {
                call.reply().bool(addition == Addition.ADDED);
            } else {
                call.reply()
                        .error(
                                addition == Addition.FULL
                                        ? "ERR non scaling filter is full"
                                        : "ERR problem inserting into filter");
            }
        }
        if (filter.items() != itemsBefore) {
            keys.modified(call.args().get(1));
        }
        return index - firstItem;
    }

    private void mexists(Call call) {
        call.reply().array(call.args().count() - 2);
        answerEach(call);
    }

    private void answerEach(Call call) {
        Entry entry = keys.read(call.args().get(1), Type.BLOOM);
        for (int index = 2; index < call.args().count(); index++) {
            call.reply()
                    .bool(entry != null && filter.at(entry).contains(call.args().get(index)));
        }
    }

    private void open(Slice key, @Nullable Shape shape) {
        Entry entry = keys.write(key, Type.BLOOM);
        if (entry != null) {
            filter.at(entry);
        } else if (shape != null) {
            create(key, shape);
        } else {
            throw new CommandException(NOT_FOUND);
        }
    }

    private void create(Slice key, Shape shape) {
        if (shape.isTooLarge()) {
            throw new CommandException("ERR Insufficient memory to create filter");
        }
        keys.requireRoomFor(shape.firstBytes());
        filter.at(keys.create(key, Kind.BLOOM, 0)).initialize(shape);
        keys.modified(key);
    }
}
