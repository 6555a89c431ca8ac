package dev.cinnabar.commands.arrays;

import static dev.cinnabar.commands.CommandFlag.DENYOOM;
import static dev.cinnabar.commands.CommandFlag.FAST;
import static dev.cinnabar.commands.KeyUse.UPDATE;
import static dev.cinnabar.commands.arrays.SparseArrays.reading;
import static dev.cinnabar.commands.arrays.SparseArrays.writing;

import dev.cinnabar.bytes.Item;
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
import dev.cinnabar.structures.LoosePayload;
import dev.cinnabar.structures.array.ArrayCursor;
import dev.cinnabar.structures.array.SparseArray;

/** Commands that use an array as a log or a ring, by the position of its next insert. */
final class InsertCommands {
    private static final Event ARINSERT = SparseArrays.event("arinsert");
    private static final Event ARRING = SparseArrays.event("arring");
    private static final Event ARSEEK = SparseArrays.event("arseek");

    private final SparseArrays arrays;
    private final SparseArray formerRing;
    private final LoosePayload formerRoot;
    private final Item element = new Item();

    private InsertCommands(Workspace workspace) {
        arrays = new SparseArrays(workspace);
        formerRing = new SparseArray(workspace.allocator());
        formerRoot = new LoosePayload(workspace.allocator());
    }

    static void declare(Declarations all) {
        Family<InsertCommands> family = all.family("array", InsertCommands::new, Category.ARRAY);
        writing(family.add("arinsert", -3, InsertCommands::arinsert), UPDATE)
                .flags(DENYOOM, FAST)
                .syntax("key value...")
                .summary("Stores values from the insert position upwards, and returns the index of the last.");
        writing(family.add("arring", -4, InsertCommands::arring), UPDATE)
                .flags(DENYOOM)
                .syntax("key size:int value...")
                .summary("Inserts as ARINSERT does, but starts again at 0 after so many indexes.");
        writing(family.add("arseek", 3, InsertCommands::arseek), UPDATE)
                .flags(FAST)
                .syntax("key index:int")
                .summary("Moves the insert position.");
        reading(family.add("arnext", 2, InsertCommands::arnext))
                .flags(FAST)
                .syntax("key")
                .summary("Tells the insert position, or nil if it is past the last index.");
        reading(family.add("arlastitems", -3, InsertCommands::arlastitems))
                .syntax("key count:int [REV]")
                .summary("Returns what lies before the insert position, oldest or newest first.");
    }

    private void arinsert(Call call) {
        Arguments args = call.args();
        SparseArray array = arrays.writeOrCreate(args.get(1));
        long next = array.nextInsert();
        if (!SparseArrays.fits(next, args.count() - 2)) {
            throw new CommandException("ERR insert index overflow");
        }
        for (int i = 2; i < args.count(); i++) {
            array.set(next++, element.of(args.get(i)));
        }
        array.setNextInsert(next);
        call.keys().changed(args.get(1), ARINSERT, args.count() - 2);
        call.reply().unsigned(next - 1);
    }

    private void arring(Call call) {
        Arguments args = call.args();
        long size = args.integer(2, "ERR invalid size");
        if (size <= 0) {
            throw new CommandException("ERR size must be positive");
        }
        SparseArray array = arrays.writeOrCreate(args.get(1));
        long length = array.length();
        boolean hasWrapped = array.nextInsert() != 0 && Long.compareUnsigned(array.nextInsert(), length) < 0;
        if (Long.compareUnsigned(length, size) > 0 || (length < size && hasWrapped)) {
            call.keys().requireRoomFor(array.bytes());
            straighten(array, size);
        }
        long next = array.nextInsert();
        for (int i = 3; i < args.count(); i++) {
            next = Long.remainderUnsigned(next, size);
            array.set(next++, element.of(args.get(i)));
        }
        array.setNextInsert(next);
        call.keys().changed(args.get(1), ARRING, args.count() - 3);
        call.reply().integer(next - 1);
    }

    /** For a ring that changes its size: keeps the newest elements that follow on without a gap, from index 0. */
    private void straighten(SparseArray ring, long size) {
        long length = ring.length();
        long oldest = ring.nextInsert() == 0 ? length : Long.remainderUnsigned(ring.nextInsert() - 1, length) + 1;
        long kept = 0;
        for (long most = Math.min(size, ring.count()); kept < most; kept++) {
            long before = (oldest == 0 ? length : oldest) - 1;
            if (ring.get(before) == null) {
                break;
            }
            oldest = before;
        }
        ring.moveElementsTo(formerRing.create(formerRoot, ring.sliceSize()));
        ArrayCursor cursor = formerRing.walk(oldest, SparseArray.LAST_INDEX);
        for (long index = 0; index < kept; ) {
            if (cursor.next()) {
                ring.set(index++, cursor.item());
            } else {
                cursor = formerRing.walk(0, oldest);
            }
        }
        ring.setNextInsert(kept);
        formerRing.remove(0, SparseArray.LAST_INDEX);
        formerRoot.resize(0);
    }

    private void arseek(Call call) {
        long position = arrays.position(call.args().get(2));
        Entry entry = call.keys().write(call.args().get(1), Type.ARRAY);
        if (entry != null) {
            arrays.open(entry).setNextInsert(position);
            call.keys().changed(call.args().get(1), ARSEEK);
        }
        call.reply().flag(entry != null);
    }

    private void arnext(Call call) {
        SparseArray array = arrays.read(call);
        long next = array == null ? 0 : array.nextInsert();
        if (SparseArrays.fits(next, 1)) {
            call.reply().unsigned(next);
        } else {
            call.reply().nil();
        }
    }

    private void arlastitems(Call call) {
        Arguments args = call.args();
        long wanted = args.integer(2, "ERR invalid COUNT");
        if (wanted > 0 && args.count() > 3 && !(args.count() == 4 && args.is(3, "REV"))) {
            throw args.count() == 4 ? CommandException.syntax() : CommandException.wrongArity("arlastitems");
        }
        SparseArray array = wanted > 0 ? arrays.read(call) : null;
        if (array == null) {
            call.reply().array(0);
            return;
        }
        // The newer elements lie just below the insert position. If that is too near 0, the older are the array's last.
        long count = Math.min(wanted, array.count());
        long length = array.length();
        long end = array.nextInsert() == 0 ? length : array.nextInsert();
        long newer = Long.compareUnsigned(count, end) < 0 ? count : end;
        long older = count - newer;
        call.reply().array(count);
        if (args.count() == 3) {
            RangeCommands.replyRun(array, length - older, older, 1, call.reply());
            RangeCommands.replyRun(array, end - newer, newer, 1, call.reply());
        } else {
            RangeCommands.replyRun(array, end - 1, newer, -1, call.reply());
            RangeCommands.replyRun(array, length - 1, older, -1, call.reply());
        }
    }
}
