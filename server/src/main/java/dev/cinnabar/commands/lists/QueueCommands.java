package dev.cinnabar.commands.lists;

import static dev.cinnabar.commands.CommandFlag.BLOCKING;
import static dev.cinnabar.commands.CommandFlag.DENYOOM;
import static dev.cinnabar.commands.CommandFlag.FAST;
import static dev.cinnabar.commands.CommandFlag.WRITE;
import static dev.cinnabar.commands.KeyUse.ACCESS;
import static dev.cinnabar.commands.KeyUse.DELETE;
import static dev.cinnabar.commands.KeyUse.INSERT;
import static dev.cinnabar.commands.KeyUse.RW;
import static dev.cinnabar.structures.list.End.LEFT;
import static dev.cinnabar.structures.list.End.RIGHT;

import dev.cinnabar.bytes.Scratch;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Call;
import dev.cinnabar.commands.Category;
import dev.cinnabar.commands.Declaration;
import dev.cinnabar.commands.Declarations;
import dev.cinnabar.commands.Effect;
import dev.cinnabar.commands.Family;
import dev.cinnabar.commands.MultiPop;
import dev.cinnabar.commands.Wait;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.keyspace.Entry;
import dev.cinnabar.keyspace.Event;
import dev.cinnabar.keyspace.Type;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.CommandException;
import dev.cinnabar.structures.list.End;
import dev.cinnabar.structures.list.ListCursor;
import dev.cinnabar.structures.list.ListView;
import java.util.function.BiConsumer;

/** Commands that push and pop at the ends of lists, or wait until they can. */
final class QueueCommands {
    private static final Event LPUSH = Lists.event("lpush");
    private static final Event RPUSH = Lists.event("rpush");
    private static final Event LPOP = Lists.event("lpop");
    private static final Event RPOP = Lists.event("rpop");

    /** In place of a count: one element, not wrapped in an array. */
    private static final long BARE = -1;

    /** In place of a timeout, for the commands that never block. */
    private static final long NO_WAIT = -1;

    private final Lists lists;
    private final Scratch moved = new Scratch();

    private QueueCommands(Workspace workspace) {
        lists = new Lists(workspace);
    }

    static void declare(Declarations all) {
        Family<QueueCommands> family = all.family("list", QueueCommands::new, Category.LIST);
        declareAt(family, LEFT, "l", "left");
        declareAt(family, RIGHT, "r", "right");
        declareMoves(family);
        String multiPop = "numkeys:int key... <LEFT | RIGHT> [COUNT count:int]";
        family.add("lmpop", -4, (queues, call) -> queues.multiPop(call, 1))
                .flags(WRITE)
                .countedKeys(1, RW, ACCESS, DELETE)
                .since("7.0.0")
                .syntax(multiPop)
                .summary("Removes and returns elements from the first of several lists that has any.");
        family.add("blmpop", -5, (queues, call) -> queues.multiPop(call, 2))
                .flags(WRITE, BLOCKING)
                .countedKeys(2, RW, ACCESS, DELETE)
                .since("7.0.0")
                .syntax("timeout:double " + multiPop)
                .summary("As LMPOP, but waits for an element.");
    }

    private static void declareAt(Family<QueueCommands> family, End end, String letter, String side) {
        family.add(letter + "push", -3, (queues, call) -> queues.push(call, end))
                .flags(WRITE, DENYOOM, FAST)
                .key(1, RW, INSERT)
                .syntax("key element...")
                .summary("Adds elements, one by one, at the " + side + " end of a list.");
        family.add(letter + "pushx", -3, (queues, call) -> queues.pushIfExists(call, end))
                .flags(WRITE, DENYOOM, FAST)
                .key(1, RW, INSERT)
                .since("2.2.0")
                .syntax("key element...")
                .summary("Adds elements at the " + side + " end of a list, if it exists.");
        String pop = letter + "pop";
        family.add(pop, -2, (queues, call) -> queues.pop(call, end, pop))
                .flags(WRITE, FAST)
                .key(1, RW, ACCESS, DELETE)
                .syntax("key [count:int]")
                .summary("Removes and returns elements from the " + side + " end of a list.");
        family.add("b" + pop, -3, (queues, call) -> queues.blockingPop(call, end))
                .flags(WRITE, BLOCKING)
                .brief()
                .keys(1, -2, 1, RW, ACCESS, DELETE)
                .since("2.0.0")
                .syntax("key... timeout:double")
                .summary("Pops from the " + side + " end of the first list that has an element, or waits for one.");
    }

    private static void declareMoves(Family<QueueCommands> family) {
        String keys = "source:key destination:key";
        String ends = " <LEFT | RIGHT> <LEFT | RIGHT>";
        declareMove(family, "lmove", 5, (queues, call) -> queues.move(call, end(call, 3), end(call, 4), NO_WAIT))
                .since("6.2.0")
                .syntax(keys + ends)
                .summary("Pops an element from one list, pushes it to another, and returns it.");
        declareMove(
                        family,
                        "blmove",
                        6,
                        (queues, call) -> queues.move(call, end(call, 3), end(call, 4), timeout(call, 5)))
                .flags(BLOCKING)
                .since("6.2.0")
                .syntax(keys + ends + " timeout:double")
                .summary("As LMOVE, but waits for an element.");
        declareMove(family, "rpoplpush", 3, (queues, call) -> queues.move(call, RIGHT, LEFT, NO_WAIT))
                .since("1.2.0")
                .syntax(keys)
                .deprecated("6.2.0", "LMOVE ... RIGHT LEFT")
                .summary("As LMOVE with RIGHT LEFT.");
        declareMove(family, "brpoplpush", 4, (queues, call) -> queues.move(call, RIGHT, LEFT, timeout(call, 3)))
                .flags(BLOCKING)
                .since("2.2.0")
                .syntax(keys + " timeout:double")
                .deprecated("6.2.0", "BLMOVE ... RIGHT LEFT")
                .summary("As BLMOVE with RIGHT LEFT.");
    }

    private static Declaration declareMove(
            Family<QueueCommands> family, String name, int arity, BiConsumer<QueueCommands, Call> handler) {
        return family.add(name, arity, handler)
                .flags(WRITE, DENYOOM)
                .brief()
                .key(1, RW, ACCESS, DELETE)
                .key(2, RW, INSERT);
    }

    private void push(Call call, End end) {
        Slice key = call.args().get(1);
        Entry entry = call.keys().write(key, Type.LIST);
        pushArguments(call, entry == null ? lists.create(key, call.args().get(2)) : entry, end);
    }

    private void pushIfExists(Call call, End end) {
        Entry entry = call.keys().write(call.args().get(1), Type.LIST);
        if (entry == null) {
            call.reply().integer(0);
        } else {
            pushArguments(call, entry, end);
        }
    }

    private void pushArguments(Call call, Entry entry, End end) {
        Arguments args = call.args();
        long textBytes = 0;
        for (int i = 2; i < args.count(); i++) {
            textBytes += args.get(i).length();
        }
        ListView list = lists.openToGrow(entry, args.count() - 2L, textBytes);
        for (int i = 2; i < args.count(); i++) {
            list.push(end, args.get(i), lists.limits());
        }
        call.reply().integer(list.size());
        call.keys().changed(args.get(1), pushEvent(end), args.count() - 2L);
    }

    private void pop(Call call, End end, String name) {
        Arguments args = call.args();
        if (args.count() > 3) {
            throw CommandException.wrongArity(name);
        }
        long count = args.count() == 3 ? args.nonNegative(2) : BARE;
        Entry entry = call.keys().write(args.get(1), Type.LIST);
        if (entry == null && count == BARE) {
            call.reply().nil();
        } else if (entry == null) {
            call.reply().nilArray();
        } else if (count == 0) {
            call.reply().array(0);
        } else {
            take(call, args.get(1), entry, end, count);
        }
    }

    private void blockingPop(Call call, End end) {
        int last = call.args().count() - 1;
        long timeout = timeout(call, last);
        if (!takeFromFirst(call, 1, last - 1, end, BARE) && !await(call, 1, last - 1, timeout)) {
            call.reply().nilArray();
        }
    }

    /** BLMPOP has its timeout where LMPOP has the number of keys. */
    private void multiPop(Call call, int countIndex) {
        MultiPop pop = MultiPop.parse(call.args(), countIndex, "LEFT", "RIGHT");
        long timeout = countIndex == 1 ? NO_WAIT : timeout(call, 1);
        if (!takeFromFirst(call, pop.firstKey(), pop.keyCount(), pop.atFirstEnd() ? LEFT : RIGHT, pop.count())
                && !await(call, pop.firstKey(), pop.keyCount(), timeout)) {
            call.reply().nilArray();
        }
    }

    private void move(Call call, End from, End to, long timeout) {
        Slice sourceKey = call.args().get(1);
        Slice targetKey = call.args().get(2);
        Entry source = call.keys().write(sourceKey, Type.LIST);
        if (source == null) {
            if (!await(call, 1, 1, timeout)) {
                call.reply().nil();
            }
            return;
        }
        Entry target = call.keys().write(targetKey, Type.LIST);
        ListView list = lists.open(source);
        ListCursor popped = list.cursor(from).next();
        Slice element = popped.read(moved);
        int textBytes = popped.isText() ? element.length() : 0; // Redis's estimate leaves a moved integer out.
        call.keys().requireRoomFor(element.length() * 3L / 2);
        list.remove(from, 1);
        lists.openToGrow(target == null ? lists.create(targetKey, element) : target, 1, textBytes)
                .push(to, element, lists.limits());
        call.keys().changed(targetKey, pushEvent(to));
        call.reply().bulk(element);
        lists.open(source);
        lists.shrunk(sourceKey, source, popEvent(from), 0);
        if (timeout != NO_WAIT) {
            int words = call.args().count() - 1; // All but the timeout.
            call.effects()
                    .instead(words == 3 ? "RPOPLPUSH" : "LMOVE")
                    .add(call.args(), 1, words)
                    .log();
        }
    }

    /** Replies with the first key that holds a list and what it gives. Returns false if there is none. */
    private boolean takeFromFirst(Call call, int firstKey, int keyCount, End end, long count) {
        for (int i = firstKey; i < firstKey + keyCount; i++) {
            Slice key = call.args().get(i);
            Entry entry = call.keys().write(key, Type.LIST);
            if (entry != null) {
                call.reply().array(2);
                call.reply().bulk(key);
                long taken = take(call, key, entry, end, count);
                Effect pop =
                        call.effects().instead(end == LEFT ? "LPOP" : "RPOP").add(key);
                (count == BARE ? pop : pop.add(taken)).log();
                return true;
            }
        }
        return false;
    }

    private long take(Call call, Slice key, Entry entry, End end, long count) {
        ListView list = lists.open(entry);
        long taken = count == BARE ? 1 : Math.min(count, list.size());
        if (count == BARE) {
            list.cursor(end).send(1, call.reply());
        } else {
            lists.replyArray(list.cursor(end), taken, call.reply());
        }
        list.remove(end, taken);
        lists.shrunk(key, entry, popEvent(end), taken);
        return taken;
    }

    /** Returns false if the command has to answer now. */
    private static boolean await(Call call, int firstKey, int keyCount, long timeout) {
        boolean waits = timeout != NO_WAIT && call.mayWait();
        if (waits) {
            call.await(new Wait(Type.LIST, firstKey, keyCount, timeout));
        }
        return waits;
    }

    private static End end(Call call, int index) {
        return Lists.parseEnd(call.args(), index, "LEFT", "RIGHT");
    }

    private static long timeout(Call call, int index) {
        return Wait.parseSeconds(call.args().get(index), call.keys().now());
    }

    private static Event pushEvent(End end) {
        return end == LEFT ? LPUSH : RPUSH;
    }

    private static Event popEvent(End end) {
        return end == LEFT ? LPOP : RPOP;
    }
}
