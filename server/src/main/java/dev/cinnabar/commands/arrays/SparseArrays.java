package dev.cinnabar.commands.arrays;

import static dev.cinnabar.commands.CommandFlag.READONLY;
import static dev.cinnabar.commands.CommandFlag.WRITE;
import static dev.cinnabar.commands.KeyUse.ACCESS;
import static dev.cinnabar.commands.KeyUse.RO;
import static dev.cinnabar.commands.KeyUse.RW;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.bytes.UnsignedParser;
import dev.cinnabar.commands.Call;
import dev.cinnabar.commands.Declaration;
import dev.cinnabar.commands.Declarations;
import dev.cinnabar.commands.KeyUse;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.config.Config;
import dev.cinnabar.config.KeyspaceEvents.Flag;
import dev.cinnabar.config.Settings;
import dev.cinnabar.keyspace.Entry;
import dev.cinnabar.keyspace.Event;
import dev.cinnabar.keyspace.Keyspace;
import dev.cinnabar.keyspace.Kind;
import dev.cinnabar.keyspace.Type;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.CommandException;
import dev.cinnabar.structures.array.SparseArray;
import org.jspecify.annotations.Nullable;

/** Joins a {@link SparseArray} to the keyspace. It shows one array at a time: the one last opened. */
public final class SparseArrays {
    private final Keyspace keys;
    private final Config config;
    private final SparseArray array;
    private final UnsignedParser numbers = new UnsignedParser();

    SparseArrays(Workspace workspace) {
        keys = workspace.keys();
        config = workspace.config();
        array = new SparseArray(workspace.allocator());
    }

    public static void declare(Declarations all) {
        all.layout(Kind.ARRAY, ArrayLayout::new);
        ElementCommands.declare(all);
        InsertCommands.declare(all);
        RangeCommands.declare(all);
    }

    static Declaration reading(Declaration command) {
        return command.flags(READONLY).key(1, RO, ACCESS).since("8.8.0");
    }

    static Declaration writing(Declaration command, KeyUse use) {
        return command.flags(WRITE).key(1, RW, use).since("8.8.0");
    }

    static Event event(String name) {
        return new Event(Flag.ARRAY, name);
    }

    /** Whether so many indexes, from this one on, all exist. */
    static boolean fits(long first, int count) {
        return Long.compareUnsigned(first, SparseArray.LAST_INDEX - (count - 1)) <= 0;
    }

    long index(Slice text) {
        long index = position(text);
        if (index == SparseArray.LAST_INDEX + 1) {
            throw invalidIndex();
        }
        return index;
    }

    /** An index, or the place after the last. */
    long position(Slice text) {
        if (!numbers.parse(text, 0, text.length())) {
            throw invalidIndex();
        }
        return numbers.value();
    }

    /** Checks every so many arguments, from the first after the key. */
    void checkIndexes(Arguments args, int step) {
        for (int i = 2; i < args.count(); i += step) {
            index(args.get(i));
        }
    }

    @Nullable
    SparseArray read(Call call) {
        Entry entry = keys.read(call.args().get(1), Type.ARRAY);
        return entry == null ? null : array.open(entry);
    }

    SparseArray open(Entry entry) {
        return array.open(entry);
    }

    /** The caller gives a new array its first element. */
    SparseArray writeOrCreate(Slice key) {
        Entry entry = keys.write(key, Type.ARRAY);
        return entry != null
                ? array.open(entry)
                : array.create(
                        keys.create(key, Kind.ARRAY, SparseArray.ROOT_BYTES), config.get(Settings.ARRAYS.sliceSize));
    }

    private static CommandException invalidIndex() {
        return new CommandException("ERR invalid array index");
    }
}
