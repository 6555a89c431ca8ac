package dev.cinnabar.commands.sets;

import static dev.cinnabar.commands.CommandFlag.DENYOOM;
import static dev.cinnabar.commands.CommandFlag.FAST;
import static dev.cinnabar.commands.CommandFlag.READONLY;
import static dev.cinnabar.commands.CommandFlag.WRITE;
import static dev.cinnabar.commands.KeyUse.ACCESS;
import static dev.cinnabar.commands.KeyUse.DELETE;
import static dev.cinnabar.commands.KeyUse.INSERT;
import static dev.cinnabar.commands.KeyUse.RO;
import static dev.cinnabar.commands.KeyUse.RW;

import dev.cinnabar.bytes.Item;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Call;
import dev.cinnabar.commands.Category;
import dev.cinnabar.commands.Declarations;
import dev.cinnabar.commands.Family;
import dev.cinnabar.commands.Scan;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.config.KeyspaceEvents.Flag;
import dev.cinnabar.keyspace.Entry;
import dev.cinnabar.keyspace.Event;
import dev.cinnabar.keyspace.Keyspace;
import dev.cinnabar.keyspace.Kind;
import dev.cinnabar.keyspace.Type;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.CommandException;
import dev.cinnabar.structures.LongList;
import dev.cinnabar.structures.set.MemberSet;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** Commands that add, remove, find and list members. */
public final class SetCommands {
    private static final Event SADD = new Event(Flag.SET, "sadd");
    private static final Event SREM = new Event(Flag.SET, "srem");

    private final Keyspace keys;
    private final Sets sets;
    private final Item member = new Item();
    private final Scan scan = new Scan();

    private SetCommands(Workspace workspace) {
        keys = workspace.keys();
        sets = new Sets(workspace);
    }

    /** Declares all commands on sets. */
    public static void declare(Declarations all) {
        Family<SetCommands> family = all.family("set", SetCommands::new, Category.SET);
        declareWrites(family);
        declareReads(family);
        SetSampleCommands.declare(all);
        SetAlgebraCommands.declare(all);
        all.layout(Kind.SET_TABLE, SetLayout::new);
    }

    private static void declareWrites(Family<SetCommands> family) {
        family.add("sadd", -3, SetCommands::sadd)
                .flags(WRITE, DENYOOM, FAST)
                .key(1, RW, INSERT)
                .member(2)
                .syntax("key member...")
                .summary("Adds members, and counts the new ones.");
        family.add("srem", -3, SetCommands::srem)
                .flags(WRITE, FAST)
                .key(1, RW, DELETE)
                .member(2)
                .syntax("key member...")
                .summary("Removes members.");
        family.add("smove", 4, SetCommands::smove)
                .flags(WRITE, FAST)
                .key(1, RW, ACCESS, DELETE)
                .key(2, RW, INSERT)
                .member(3)
                .syntax("source:key destination:key member")
                .summary("Moves a member to another set.");
    }

    private static void declareReads(Family<SetCommands> family) {
        family.add("scard", 2, SetCommands::scard)
                .flags(READONLY, FAST)
                .key(1, RO)
                .syntax("key")
                .summary("Counts a set's members.");
        family.add("sismember", 3, SetCommands::sismember)
                .flags(READONLY, FAST)
                .key(1, RO)
                .member(2)
                .syntax("key member")
                .summary("Tells whether a set has a member.");
        family.add("smismember", -3, SetCommands::smismember)
                .flags(READONLY, FAST)
                .key(1, RO, ACCESS)
                .member(2)
                .since("6.2.0")
                .syntax("key member...")
                .summary("Tells, for each of several members, whether a set has it.");
        family.add("smembers", 2, SetCommands::smembers)
                .flags(READONLY)
                .key(1, RO, ACCESS)
                .tips("nondeterministic_output_order")
                .syntax("key")
                .summary("Returns all members.");
        family.add("sscan", -3, SetCommands::sscan)
                .flags(READONLY)
                .key(1, RO, ACCESS)
                .tips("nondeterministic_output")
                .since("2.8.0")
                .syntax("key cursor:int [MATCH pattern:pattern] [COUNT count:int]")
                .summary("Returns some members, and a cursor that leads to the rest.");
    }

    private void sadd(Call call) {
        Arguments args = call.args();
        call.reply().integer(add(args.get(1), keys.write(args.get(1), Type.SET), args, 2));
    }

    /** Adds the arguments from {@code first} on, and returns how many were new. */
    private int add(Slice key, @Nullable Entry existing, Arguments args, int first) {
        int count = args.count() - first;
        Entry entry = existing == null ? sets.create(key, member.of(args.get(first)), count) : existing;
        MemberSet set = sets.open(entry);
        set.expect(count);
        int added = 0;
        for (int index = first; index < args.count(); index++) {
            added += set.add(member.of(args.get(index))) ? 1 : 0;
        }
        entry.setKind(Sets.kindOf(set.encoding()));
        if (added > 0) {
            keys.changed(key, SADD, added);
        }
        return added;
    }

    private void srem(Call call) {
        Arguments args = call.args();
        Entry entry = keys.write(args.get(1), Type.SET);
        call.reply().integer(entry == null ? 0 : remove(args.get(1), entry, args, 2));
    }

    /** Removes the arguments from {@code first} on, and returns how many were there. */
    private int remove(Slice key, Entry entry, Arguments args, int first) {
        MemberSet set = sets.open(entry);
        int removed = 0;
        for (int index = first; index < args.count(); index++) {
            removed += set.remove(member.of(args.get(index))) ? 1 : 0;
        }
        if (removed > 0) {
            sets.shrunk(key, entry, SREM, removed);
        }
        return removed;
    }

    private void smove(Call call) {
        Arguments args = call.args();
        Entry source = keys.write(args.get(1), Type.SET);
        Entry destination = keys.write(args.get(2));
        if (source == null) {
            call.reply().flag(false);
        } else if (destination != null && destination.type() != Type.SET) {
            throw CommandException.wrongType();
        } else if (args.get(1).equals(args.get(2))) {
            call.reply().flag(sets.open(source).contains(member.of(args.get(3))));
        } else {
            boolean moves = remove(args.get(1), source, args, 3) > 0;
            if (moves) {
                add(args.get(2), destination, args, 3);
            }
            call.reply().flag(moves);
        }
    }

    private void scard(Call call) {
        MemberSet set = sets.read(call.args().get(1));
        call.reply().integer(set == null ? 0 : set.size());
    }

    private void sismember(Call call) {
        replyMembership(call, sets.read(call.args().get(1)), 2);
    }

    private void smismember(Call call) {
        MemberSet set = sets.read(call.args().get(1));
        call.reply().array(call.args().count() - 2L);
        for (int index = 2; index < call.args().count(); index++) {
            replyMembership(call, set, index);
        }
    }

    private void replyMembership(Call call, @Nullable MemberSet set, int index) {
        call.reply().flag(set != null && set.contains(member.of(call.args().get(index))));
    }

    private void smembers(Call call) {
        sets.replyMembers(sets.read(call.args().get(1)), call.reply());
    }

    private void sscan(Call call) {
        long cursor = Scan.cursor(call.args(), 2);
        MemberSet set = sets.read(call.args().get(1));
        if (set == null) {
            Scan.replyEmpty(call.reply());
            return;
        }
        scan.parseOptions(call.args(), 3, Scan.Extra.NONE);
        LongFunction<Slice> nameOf = handle -> set.member(handle).text();
        LongList page = scan.walk(set::scan, cursor, handle -> scan.matches(handle, nameOf), call.reply());
        call.reply().array(page.size());
        for (int i = 0; i < page.size(); i++) {
            set.send(page.get(i), call.reply());
        }
    }
}
