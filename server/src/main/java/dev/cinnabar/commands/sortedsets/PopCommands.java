package dev.cinnabar.commands.sortedsets;

import static dev.cinnabar.commands.CommandFlag.BLOCKING;
import static dev.cinnabar.commands.CommandFlag.FAST;
import static dev.cinnabar.commands.CommandFlag.WRITE;
import static dev.cinnabar.commands.KeyUse.ACCESS;
import static dev.cinnabar.commands.KeyUse.DELETE;
import static dev.cinnabar.commands.KeyUse.RW;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Call;
import dev.cinnabar.commands.Category;
import dev.cinnabar.commands.Declarations;
import dev.cinnabar.commands.Family;
import dev.cinnabar.commands.MultiPop;
import dev.cinnabar.commands.Wait;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.config.KeyspaceEvents.Flag;
import dev.cinnabar.keyspace.Entry;
import dev.cinnabar.keyspace.Event;
import dev.cinnabar.keyspace.Type;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.CommandException;
import dev.cinnabar.structures.sorted.Cursor;
import dev.cinnabar.structures.sorted.SortedSet;

/** Commands that take the lowest or highest members from a sorted set, or wait until they can. */
final class PopCommands {
    private static final Event ZPOPMIN = new Event(Flag.SORTED_SET, "zpopmin");
    private static final Event ZPOPMAX = new Event(Flag.SORTED_SET, "zpopmax");

    private final SortedSets sets;

    private PopCommands(Workspace workspace) {
        sets = new SortedSets(workspace);
    }

    static void declare(Declarations all) {
        Family<PopCommands> family = all.family("sorted-set", PopCommands::new, Category.SORTEDSET);
        declareAtEnd(family, "zpopmin", false);
        declareAtEnd(family, "zpopmax", true);
        String multiPop = "numkeys:int key... <MIN | MAX> [COUNT count:int]";
        family.add("zmpop", -4, PopCommands::zmpop)
                .flags(WRITE)
                .countedKeys(1, RW, ACCESS, DELETE)
                .since("7.0.0")
                .syntax(multiPop)
                .summary("Removes and returns members from the first of several sorted sets that has any.");
        family.add("bzmpop", -5, PopCommands::bzmpop)
                .flags(WRITE, BLOCKING)
                .countedKeys(2, RW, ACCESS, DELETE)
                .since("7.0.0")
                .syntax("timeout:double " + multiPop)
                .summary("As ZMPOP, but waits for a member.");
    }

    private static void declareAtEnd(Family<PopCommands> family, String name, boolean highest) {
        String which = highest ? "highest" : "lowest";
        family.add(name, -2, (self, call) -> self.pop(call, highest))
                .flags(WRITE, FAST)
                .key(1, RW, ACCESS, DELETE)
                .since("5.0.0")
                .syntax("key [count:int]")
                .summary("Removes and returns the members with the " + which + " scores.");
        family.add("b" + name, -3, (self, call) -> self.blockingPop(call, highest))
                .flags(WRITE, BLOCKING, FAST)
                .keys(1, -2, 1, RW, ACCESS, DELETE)
                .since("5.0.0")
                .syntax("key... timeout:double")
                .summary("Pops the " + which + " member of the first sorted set that has one, or waits for one.");
    }

    private void pop(Call call, boolean highest) {
        Arguments args = call.args();
        if (args.count() > 3) {
            throw CommandException.syntax();
        }
        boolean counted = args.count() == 3;
        long count = counted ? args.nonNegative(2) : 1;
        Entry entry = call.keys().write(args.get(1), Type.SORTED_SET);
        if (entry == null) {
            call.reply().array(0);
            return;
        }
        Cursor popped = end(entry, highest, count);
        sets.replyRange(call.reply(), counted ? Listing.of(true, call.reply()) : Listing.ALTERNATING, popped);
        remove(args.get(1), entry, highest, popped.length());
    }

    private void blockingPop(Call call, boolean highest) {
        int last = call.args().count() - 1;
        long timeout = Wait.parseSeconds(call.args().get(last), call.keys().now());
        for (int index = 1; index < last; index++) {
            Slice key = call.args().get(index);
            Entry entry = call.keys().write(key, Type.SORTED_SET);
            if (entry != null) {
                Cursor popped = end(entry, highest, 1);
                popped.next();
                call.reply().array(3);
                call.reply().bulk(key);
                sets.replyEntry(call.reply(), Listing.ALTERNATING, popped.entry(), popped.score());
                call.effects().instead(highest ? "ZPOPMAX" : "ZPOPMIN").add(key).log();
                remove(key, entry, highest, 1);
                return;
            }
        }
        await(call, 1, last - 1, timeout);
    }

    private void zmpop(Call call) {
        if (!popFromFirst(call, MultiPop.parse(call.args(), 1, "MAX", "MIN"))) {
            call.reply().nilArray();
        }
    }

    private void bzmpop(Call call) {
        MultiPop request = MultiPop.parse(call.args(), 2, "MAX", "MIN");
        long timeout = Wait.parseSeconds(call.args().get(1), call.keys().now());
        if (!popFromFirst(call, request)) {
            await(call, request.firstKey(), request.keyCount(), timeout);
        }
    }

    /** Returns false, with no reply, if none of the keys exists. */
    private boolean popFromFirst(Call call, MultiPop request) {
        boolean highest = request.atFirstEnd();
        for (int i = 0; i < request.keyCount(); i++) {
            Slice key = call.args().get(request.firstKey() + i);
            Entry entry = call.keys().write(key, Type.SORTED_SET);
            if (entry != null) {
                Cursor popped = end(entry, highest, request.count());
                call.reply().array(2);
                call.reply().bulk(key);
                sets.replyRange(call.reply(), Listing.PAIRS, popped);
                call.effects()
                        .instead(highest ? "ZPOPMAX" : "ZPOPMIN")
                        .add(key)
                        .add(popped.length())
                        .log();
                remove(key, entry, highest, popped.length());
                return true;
            }
        }
        return false;
    }

    private Cursor end(Entry entry, boolean highest, long most) {
        SortedSet set = sets.open(entry);
        long count = Math.min(most, set.size());
        return set.range(highest ? set.size() - count : 0, count, highest);
    }

    private void remove(Slice key, Entry entry, boolean highest, long count) {
        long firstRank = highest ? sets.open(entry).size() - count : 0;
        sets.removeRange(key, entry, firstRank, count, highest ? ZPOPMAX : ZPOPMIN);
    }

    private static void await(Call call, int firstKey, int keyCount, long timeout) {
        if (call.mayWait()) {
            call.await(new Wait(Type.SORTED_SET, firstKey, keyCount, timeout));
        } else {
            call.reply().nilArray();
        }
    }
}
