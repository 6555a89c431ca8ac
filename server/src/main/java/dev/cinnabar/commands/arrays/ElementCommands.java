package dev.cinnabar.commands.arrays;

import static dev.cinnabar.commands.CommandFlag.DENYOOM;
import static dev.cinnabar.commands.CommandFlag.FAST;
import static dev.cinnabar.commands.KeyUse.DELETE;
import static dev.cinnabar.commands.KeyUse.UPDATE;
import static dev.cinnabar.commands.arrays.SparseArrays.reading;
import static dev.cinnabar.commands.arrays.SparseArrays.writing;

import dev.cinnabar.bytes.Item;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Call;
import dev.cinnabar.commands.Category;
import dev.cinnabar.commands.Declarations;
import dev.cinnabar.commands.Family;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.keyspace.Entry;
import dev.cinnabar.keyspace.Event;
import dev.cinnabar.keyspace.Type;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.CommandException;
import dev.cinnabar.resp.ReplyWriter;
import dev.cinnabar.structures.array.ArrayCursor;
import dev.cinnabar.structures.array.SparseArray;
import org.jspecify.annotations.Nullable;

/** Commands that read, set and remove the elements of an array by index. */
final class ElementCommands {
    private static final Event ARSET = SparseArrays.event("arset");
    private static final Event ARMSET = SparseArrays.event("armset");
    private static final Event ARDEL = SparseArrays.event("ardel");
    private static final Event ARDELRANGE = SparseArrays.event("ardelrange");

    private final SparseArrays arrays;
    private final Item element = new Item();

    private ElementCommands(Workspace workspace) {
        arrays = new SparseArrays(workspace);
    }

    static void declare(Declarations all) {
        Family<ElementCommands> family = all.family("array", ElementCommands::new, Category.ARRAY);
        reading(family.add("arget", 3, ElementCommands::arget))
                .flags(FAST)
                .syntax("key index:int")
                .summary("Returns the element at an index, or nil for a gap.");
        reading(family.add("armget", -3, ElementCommands::armget))
                .flags(FAST)
                .syntax("key index:int...")
                .summary("Returns the element at each of these indexes.");
        reading(family.add("arlen", 2, ElementCommands::arlen))
                .flags(FAST)
                .syntax("key")
                .summary("Tells how far an array reaches: one past its highest index in use.");
        reading(family.add("arcount", 2, ElementCommands::arcount))
                .flags(FAST)
                .syntax("key")
                .summary("Counts the elements of an array, without its gaps.");
        writing(family.add("arset", -4, ElementCommands::arset), UPDATE)
                .flags(DENYOOM, FAST)
                .syntax("key index:int value...")
                .summary("Stores values from an index upwards, and counts the gaps that they filled.");
        writing(family.add("armset", -4, ElementCommands::armset), UPDATE)
                .flags(DENYOOM, FAST)
                .syntax("key (index:int value)...")
                .summary("Stores each value at its own index, and counts the gaps that they filled.");
        writing(family.add("ardel", -3, ElementCommands::ardel), DELETE)
                .flags(FAST)
                .syntax("key index:int...")
                .summary("Turns these indexes into gaps. No other element moves.");
        writing(family.add("ardelrange", -4, ElementCommands::ardelrange), DELETE)
                .syntax("key (start:int end:int)...")
                .summary("Turns whole ranges of indexes into gaps.");
    }

    private void arget(Call call) {
        replyElement(arrays.read(call), call.args().get(2), call.reply());
    }

    private void armget(Call call) {
        Arguments args = call.args();
        SparseArray array = arrays.read(call);
        arrays.checkIndexes(args, 1);
        call.reply().array(args.count() - 2);
        for (int i = 2; i < args.count(); i++) {
            replyElement(array, args.get(i), call.reply());
        }
    }

    private void replyElement(@Nullable SparseArray array, Slice indexText, ReplyWriter reply) {
        long index = arrays.index(indexText);
        ArrayCursor found = array == null ? null : array.get(index);
        if (found == null) {
            reply.nil();
        } else {
            found.send(reply);
        }
    }

    private void arlen(Call call) {
        SparseArray array = arrays.read(call);
        call.reply().unsigned(array == null ? 0 : array.length());
    }

    private void arcount(Call call) {
        SparseArray array = arrays.read(call);
        call.reply().integer(array == null ? 0 : array.count());
    }

    private void arset(Call call) {
        Arguments args = call.args();
        long first = arrays.index(args.get(2));
        int count = args.count() - 3;
        if (!SparseArrays.fits(first, count)) {
            throw new CommandException("ERR array index overflow");
        }
        SparseArray array = arrays.writeOrCreate(args.get(1));
        int added = 0;
        for (int i = 0; i < count; i++) {
            added += array.set(first + i, element.of(args.get(3 + i))) ? 1 : 0;
        }
        call.keys().changed(args.get(1), ARSET, count);
        call.reply().integer(added);
    }

    private void armset(Call call) {
        Arguments args = call.args();
        requirePairs(args, "armset");
        arrays.checkIndexes(args, 2);
        SparseArray array = arrays.writeOrCreate(args.get(1));
        int added = 0;
        for (int i = 2; i < args.count(); i += 2) {
            added += array.set(arrays.index(args.get(i)), element.of(args.get(i + 1))) ? 1 : 0;
        }
        call.keys().changed(args.get(1), ARMSET, args.count() / 2 - 1);
        call.reply().integer(added);
    }

    private void ardel(Call call) {
        remove(call, 1, ARDEL);
    }

    private void ardelrange(Call call) {
        requirePairs(call.args(), "ardelrange");
        remove(call, 2, ARDELRANGE);
    }

    private void remove(Call call, int wordsPerRange, Event event) {
        Arguments args = call.args();
        arrays.checkIndexes(args, 1);
        Entry entry = call.keys().write(args.get(1), Type.ARRAY);
        if (entry == null) {
            call.reply().integer(0);
            return;
        }
        SparseArray array = arrays.open(entry);
        long removed = 0;
        for (int i = 2; i < args.count(); i += wordsPerRange) {
            removed += array.remove(arrays.index(args.get(i)), arrays.index(args.get(i + wordsPerRange - 1)));
        }
        boolean emptied = array.count() == 0;
        if (removed > 0) {
            call.keys().changed(args.get(1), event, removed);
        }
        if (emptied) {
            call.keys().deleteEmptied(args.get(1), entry);
        }
        call.reply().integer(removed);
    }

    private static void requirePairs(Arguments args, String command) {
        if (args.count() % 2 != 0) {
            throw CommandException.wrongArity(command);
        }
    }
}
