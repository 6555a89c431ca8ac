package dev.cinnabar.commands.sets;

import static dev.cinnabar.commands.CommandFlag.FAST;
import static dev.cinnabar.commands.CommandFlag.READONLY;
import static dev.cinnabar.commands.CommandFlag.WRITE;
import static dev.cinnabar.commands.KeyUse.ACCESS;
import static dev.cinnabar.commands.KeyUse.DELETE;
import static dev.cinnabar.commands.KeyUse.RO;
import static dev.cinnabar.commands.KeyUse.RW;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Call;
import dev.cinnabar.commands.Category;
import dev.cinnabar.commands.Declarations;
import dev.cinnabar.commands.EffectSeries;
import dev.cinnabar.commands.Effects;
import dev.cinnabar.commands.Family;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.config.KeyspaceEvents.Flag;
import dev.cinnabar.keyspace.Entry;
import dev.cinnabar.keyspace.Event;
import dev.cinnabar.keyspace.Keyspace;
import dev.cinnabar.keyspace.Kind;
import dev.cinnabar.keyspace.Type;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.CommandException;
import dev.cinnabar.resp.ReplyWriter;
import dev.cinnabar.structures.Sampler;
import dev.cinnabar.structures.set.MemberSet;
import dev.cinnabar.structures.set.MemberSet.Encoding;
import dev.cinnabar.structures.set.SetAlgebra;
import java.util.function.LongConsumer;

/** Commands that pick members at random. */
final class SetSampleCommands {
    private static final Event SPOP = new Event(Flag.SET, "spop");

    /** When this many members leave a table for each one that stays, it is those that stay that are picked. */
    private static final int LEAVERS_PER_SURVIVOR = 5;

    private final Keyspace keys;
    private final Effects effects;
    private final Sets sets;
    private final Sampler sampler;
    private final SetAlgebra algebra;

    private SetSampleCommands(Workspace workspace) {
        keys = workspace.keys();
        effects = workspace.effects();
        sets = new Sets(workspace);
        sampler = new Sampler(workspace.allocator(), workspace.random());
        algebra = new SetAlgebra(
                workspace.allocator(), workspace.newTable(), new ConfiguredSetLimits(workspace.config()));
    }

    static void declare(Declarations all) {
        Family<SetSampleCommands> family = all.family("set", SetSampleCommands::new, Category.SET);
        family.add("srandmember", -2, SetSampleCommands::srandmember)
                .flags(READONLY)
                .key(1, RO, ACCESS)
                .tips("nondeterministic_output")
                .syntax("key [count:int]")
                .summary("Returns random members, which may repeat if the count is negative.");
        family.add("spop", -2, SetSampleCommands::spop)
                .flags(WRITE, FAST)
                .key(1, RW, ACCESS, DELETE)
                .tips("nondeterministic_output")
                .syntax("key [count:int]")
                .summary("Removes random members and returns them.");
    }

    private void srandmember(Call call) {
        ReplyWriter reply = call.reply();
        boolean counted = hasCount(call.args());
        long count = counted ? call.args().integer(2, -Long.MAX_VALUE, Long.MAX_VALUE) : 1;
        MemberSet set = sets.read(call.args().get(1));
        if (counted) {
            reply.array(Sampler.sampleSize(set == null ? 0 : set.size(), count));
            if (set != null) {
                sampler.sample(set.members(), count, sets.sender(set, reply), reply::isAbandoned);
            }
        } else if (set == null) {
            reply.nil();
        } else {
            set.send(sampler.one(set.members()), reply);
        }
    }

    private void spop(Call call) {
        ReplyWriter reply = call.reply();
        boolean counted = hasCount(call.args());
        long wanted = counted ? call.args().nonNegative(2) : 1;
        Slice key = call.args().get(1);
        Entry entry = keys.write(key, Type.SET);
        long count = entry == null ? 0 : Math.min(wanted, sets.open(entry).size());
        if (counted) {
            reply.set(count);
        } else if (count == 0) {
            reply.nil();
        }
        if (entry == null || count == 0) {
            return;
        }
        MemberSet set = sets.open(entry);
        if (counted && count == set.size()) {
            effects.insteadDiscard(key);
            pop(key, entry, count, sets.sender(set, reply));
        } else if (effects.isOn()) {
            EffectSeries removals = new EffectSeries(effects, "SREM", key);
            pop(key, entry, count, sets.sender(set, reply).andThen(member -> set.send(member, removals.next())));
            removals.finish();
        } else {
            pop(key, entry, count, sets.sender(set, reply));
        }
    }

    private void pop(Slice key, Entry entry, long count, LongConsumer sender) {
        MemberSet set = sets.open(entry);
        long survivors = set.size() - count;
        if (survivors == 0) {
            set.members().forEach(sender);
            keys.changed(key, SPOP, count);
            keys.deleteEmptied(key, entry);
            return;
        }
        if (set.encoding() == Encoding.TABLE && survivors * LEAVERS_PER_SURVIVOR <= count) {
            try (algebra) {
                Kind kind = Sets.kindOf(algebra.draw(set, survivors, sampler).encoding());
                set.members().forEach(sender);
                keys.values().put(key, entry, kind, algebra.resultPayload(), entry.deadline());
            }
        } else {
            set.pop(count, sampler, sender);
        }
        keys.changed(key, SPOP, count);
    }

    private static boolean hasCount(Arguments args) {
        if (args.count() > 3) {
            throw CommandException.syntax();
        }
        return args.count() == 3;
    }
}
