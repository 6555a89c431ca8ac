package dev.cinnabar.commands.lists;

import static dev.cinnabar.commands.CommandFlag.DENYOOM;
import static dev.cinnabar.commands.CommandFlag.FAST;
import static dev.cinnabar.commands.CommandFlag.READONLY;
import static dev.cinnabar.commands.CommandFlag.WRITE;
import static dev.cinnabar.commands.KeyUse.ACCESS;
import static dev.cinnabar.commands.KeyUse.DELETE;
import static dev.cinnabar.commands.KeyUse.INSERT;
import static dev.cinnabar.commands.KeyUse.RO;
import static dev.cinnabar.commands.KeyUse.RW;
import static dev.cinnabar.commands.KeyUse.UPDATE;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Call;
import dev.cinnabar.commands.Category;
import dev.cinnabar.commands.Declarations;
import dev.cinnabar.commands.Family;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.keyspace.Entry;
import dev.cinnabar.keyspace.Event;
import dev.cinnabar.keyspace.Kind;
import dev.cinnabar.keyspace.Type;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.CommandException;
import dev.cinnabar.structures.list.End;
import dev.cinnabar.structures.list.ListView;

/** Commands that reach the elements of a list by index or by value. */
public final class ListCommands {
    private static final Event LSET = Lists.event("lset");
    private static final Event LTRIM = Lists.event("ltrim");
    private static final Event LINSERT = Lists.event("linsert");
    private static final Event LREM = Lists.event("lrem");

    private final Lists lists;
    private final PositionQuery positions = new PositionQuery();

    private ListCommands(Workspace workspace) {
        lists = new Lists(workspace);
    }

    public static void declare(Declarations all) {
        all.layout(Kind.LIST_CHAIN, ChainLayout::new);
        Family<ListCommands> family = all.family("list", ListCommands::new, Category.LIST);
        declareReads(family);
        declareWrites(family);
        QueueCommands.declare(all);
    }

    private static void declareReads(Family<ListCommands> family) {
        family.add("llen", 2, ListCommands::llen)
                .flags(READONLY, FAST)
                .key(1, RO)
                .syntax("key")
                .summary("Counts the elements of a list.");
        family.add("lindex", 3, ListCommands::lindex)
                .flags(READONLY)
                .brief()
                .key(1, RO, ACCESS)
                .syntax("key index:int")
                .summary("Returns the element at an index. Negative indexes count from the right.");
        family.add("lrange", 4, ListCommands::lrange)
                .flags(READONLY)
                .key(1, RO, ACCESS)
                .syntax("key start:int stop:int")
                .summary("Returns the elements from one index to another, both included.");
        family.add("lpos", -3, ListCommands::lpos)
                .flags(READONLY)
                .key(1, RO, ACCESS)
                .since("6.0.6")
                .syntax("key element [RANK rank:int] [COUNT num-matches:int] [MAXLEN len:int]")
                .summary("Finds the indexes at which an element occurs.");
    }

    private static void declareWrites(Family<ListCommands> family) {
        family.add("lset", 4, ListCommands::lset)
                .flags(WRITE, DENYOOM)
                .brief()
                .key(1, RW, UPDATE)
                .syntax("key index:int element")
                .summary("Replaces the element at an index.");
        family.add("ltrim", 4, ListCommands::ltrim)
                .flags(WRITE)
                .key(1, RW, DELETE)
                .syntax("key start:int stop:int")
                .summary("Keeps only the elements from one index to another.");
        family.add("linsert", 5, ListCommands::linsert)
                .flags(WRITE, DENYOOM)
                .key(1, RW, INSERT)
                .since("2.2.0")
                .syntax("key <BEFORE | AFTER> pivot element")
                .summary("Inserts an element beside the first occurrence of another.");
        family.add("lrem", 4, ListCommands::lrem)
                .flags(WRITE)
                .key(1, RW, DELETE)
                .syntax("key count:int element")
                .summary(
                        "Removes occurrences of an element: so many from the left or, if negative, the right; 0 for all.");
    }

    private void llen(Call call) {
        Entry entry = call.keys().read(call.args().get(1), Type.LIST);
        call.reply().integer(entry == null ? 0 : lists.open(entry).size());
    }

    private void lindex(Call call) {
        Entry entry = call.keys().read(call.args().get(1), Type.LIST);
        if (entry == null) {
            call.reply().nil();
            return;
        }
        ListView list = lists.open(entry);
        long rank = rankOf(call.args().integer(2), list);
        if (rank >= 0 && rank < list.size()) {
            list.cursor(rank, End.RIGHT).send(1, call.reply());
        } else {
            call.reply().nil();
        }
    }

    private void lrange(Call call) {
        long start = call.args().integer(2);
        long stop = call.args().integer(3);
        Entry entry = call.keys().read(call.args().get(1), Type.LIST);
        if (entry == null) {
            call.reply().array(0);
            return;
        }
        ListView list = lists.open(entry);
        long from = rangeStart(start, list);
        long count = rangeLength(from, stop, list);
        if (count == 0) {
            call.reply().array(0);
        } else {
            lists.replyArray(list.cursor(from, End.RIGHT), count, call.reply());
        }
    }

    private void lpos(Call call) {
        positions.parse(call.args());
        Entry entry = call.keys().read(call.args().get(1), Type.LIST);
        positions.answer(entry == null ? null : lists.open(entry), call.args().get(2), call.reply());
    }

    private void lset(Call call) {
        Slice key = call.args().get(1);
        Slice element = call.args().get(3);
        Entry entry = call.keys().write(key, Type.LIST);
        if (entry == null) {
            throw new CommandException("ERR no such key");
        }
        long index = call.args().integer(2);
        ListView list = lists.openToGrow(entry, 1, element.length()); // Even for a bad index, as in Redis.
        long rank = rankOf(index, list);
        if (rank < 0 || rank >= list.size()) {
            throw new CommandException("ERR index out of range");
        }
        list.replace(rank, element, lists.limits());
        lists.shrunk(key, entry, LSET, 1);
        call.reply().ok();
    }

    private void ltrim(Call call) {
        long start = call.args().integer(2);
        long stop = call.args().integer(3);
        Slice key = call.args().get(1);
        Entry entry = call.keys().write(key, Type.LIST);
        if (entry != null) {
            ListView list = lists.open(entry);
            long from = rangeStart(start, list);
            long kept = rangeLength(from, stop, list);
            long removed = list.size() - kept;
            if (kept == 0) { // Deleting the key is quick at any size.
                call.keys().changed(key, LTRIM, removed);
                call.keys().deleteEmptied(key, entry);
            } else {
                list.remove(End.LEFT, from);
                list.remove(End.RIGHT, list.size() - kept);
                lists.shrunk(key, entry, LTRIM, removed);
            }
        }
        call.reply().ok();
    }

    private void linsert(Call call) {
        Arguments args = call.args();
        End side = Lists.parseEnd(args, 2, "BEFORE", "AFTER");
        Entry entry = call.keys().write(args.get(1), Type.LIST);
        if (entry == null) {
            call.reply().integer(0);
            return;
        }
        ListView list = lists.openToGrow(entry, 1, args.get(4).length()); // Even without a pivot, as in Redis.
        long steps = list.cursor(End.LEFT).advanceTo(args.get(3), list.size());
        if (steps > 0) {
            list.insert(steps - 1, side, args.get(4), lists.limits());
            call.keys().changed(args.get(1), LINSERT);
        }
        call.reply().integer(steps > 0 ? list.size() : -1);
    }

    private void lrem(Call call) {
        Arguments args = call.args();
        long count = args.integer(2, -Long.MAX_VALUE, Long.MAX_VALUE);
        Entry entry = call.keys().write(args.get(1), Type.LIST);
        long removed = 0;
        if (entry != null) {
            long most = count == 0 ? Long.MAX_VALUE : Math.abs(count);
            removed = lists.open(entry).removeMatches(args.get(3), count < 0 ? End.RIGHT : End.LEFT, most);
            if (removed > 0) {
                lists.shrunk(args.get(1), entry, LREM, removed);
            }
        }
        call.reply().integer(removed);
    }

    private static long rankOf(long index, ListView list) {
        return index < 0 ? list.size() + index : index;
    }

    private static long rangeStart(long start, ListView list) {
        return Math.clamp(rankOf(start, list), 0, list.size());
    }

    private static long rangeLength(long from, long stop, ListView list) {
        return Math.clamp(rankOf(stop, list), from - 1, list.size() - 1) + 1 - from;
    }
}
