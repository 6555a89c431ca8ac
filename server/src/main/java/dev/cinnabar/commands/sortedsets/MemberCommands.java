package dev.cinnabar.commands.sortedsets;

import static dev.cinnabar.commands.CommandFlag.DENYOOM;
import static dev.cinnabar.commands.CommandFlag.FAST;
import static dev.cinnabar.commands.CommandFlag.READONLY;
import static dev.cinnabar.commands.CommandFlag.WRITE;
import static dev.cinnabar.commands.KeyUse.ACCESS;
import static dev.cinnabar.commands.KeyUse.DELETE;
import static dev.cinnabar.commands.KeyUse.RO;
import static dev.cinnabar.commands.KeyUse.RW;
import static dev.cinnabar.commands.KeyUse.UPDATE;
import static dev.cinnabar.memory.Memory.NULL;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Call;
import dev.cinnabar.commands.Category;
import dev.cinnabar.commands.Declaration;
import dev.cinnabar.commands.Declarations;
import dev.cinnabar.commands.Family;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.config.KeyspaceEvents.Flag;
import dev.cinnabar.keyspace.Entry;
import dev.cinnabar.keyspace.Event;
import dev.cinnabar.keyspace.Type;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.CommandException;
import dev.cinnabar.resp.ReplyWriter;
import dev.cinnabar.structures.sorted.SortedSet;

/** Commands that name members of a sorted set. */
final class MemberCommands {
    private static final Event ZREM = new Event(Flag.SORTED_SET, "zrem");

    private final SortedSets sets;
    private final Addition addition;

    private MemberCommands(Workspace workspace) {
        sets = new SortedSets(workspace);
        addition = new Addition(sets);
    }

    static void declare(Declarations all) {
        Family<MemberCommands> family = all.family("sorted-set", MemberCommands::new, Category.SORTEDSET);
        family.add("zadd", -4, MemberCommands::zadd)
                .flags(WRITE, DENYOOM, FAST)
                .key(1, RW, UPDATE)
                .member(3)
                .since("1.2.0")
                .syntax("key [NX | XX] [GT | LT] [CH] [INCR] (score:double member)...")
                .summary("Adds members to a sorted set, or changes their scores.");
        family.add("zincrby", 4, MemberCommands::zincrby)
                .flags(WRITE, DENYOOM, FAST)
                .key(1, RW, ACCESS, UPDATE)
                .member(3)
                .since("1.2.0")
                .syntax("key increment:int member")
                .summary("Adds to a member's score, which starts at 0.");
        family.add("zrem", -3, MemberCommands::zrem)
                .flags(WRITE, FAST)
                .key(1, RW, DELETE)
                .member(2)
                .since("1.2.0")
                .syntax("key member...")
                .summary("Removes members from a sorted set.");
        family.add("zcard", 2, MemberCommands::zcard)
                .flags(READONLY, FAST)
                .key(1, RO)
                .since("1.2.0")
                .syntax("key")
                .summary("Counts the members of a sorted set.");
        lookup(family.add("zscore", 3, MemberCommands::zscore))
                .since("1.2.0")
                .syntax("key member")
                .summary("Returns a member's score.");
        lookup(family.add("zmscore", -3, MemberCommands::zmscore))
                .since("6.2.0")
                .syntax("key member...")
                .summary("Returns the scores of several members.");
        lookup(family.add("zrank", -3, (self, call) -> self.rank(call, false)))
                .since("2.0.0")
                .syntax("key member [WITHSCORE]")
                .summary("Returns a member's place, counted from the lowest score.");
        lookup(family.add("zrevrank", -3, (self, call) -> self.rank(call, true)))
                .since("2.0.0")
                .syntax("key member [WITHSCORE]")
                .summary("Returns a member's place, counted from the highest score.");
    }

    private static Declaration lookup(Declaration command) {
        return command.flags(READONLY, FAST).key(1, RO, ACCESS).member(2);
    }

    private void zadd(Call call) {
        addition.begin();
        add(call);
    }

    private void zincrby(Call call) {
        addition.begin();
        addition.increment();
        add(call);
    }

    private void add(Call call) {
        Arguments args = call.args();
        int first = 2;
        while (first < args.count()
                && (addition.takeOption(args.get(first)) || addition.takeScoreOption(args.get(first)))) {
            first++;
        }
        int rest = args.count() - first;
        if (rest == 0 || rest % 2 != 0) {
            throw CommandException.syntax();
        }
        addition.checkOptions(rest / 2);
        for (int index = first; index < args.count(); index += 2) {
            addition.takeScore(args.real(index));
        }
        addition.apply(call, first + 1, 2);
    }

    private void zrem(Call call) {
        Arguments args = call.args();
        Slice key = args.get(1);
        Entry entry = call.keys().write(key, Type.SORTED_SET);
        if (entry == null) {
            call.reply().integer(0);
            return;
        }
        SortedSet set = sets.open(entry);
        long before = set.size();
        for (int index = 2; index < args.count(); index++) {
            set.remove(args.get(index));
        }
        long left = set.size();
        if (left < before) {
            call.keys().changed(key, ZREM, before - left);
        }
        if (left == 0) {
            call.keys().deleteEmptied(key, entry);
        }
        call.reply().integer(before - left);
    }

    private void zcard(Call call) {
        call.reply().integer(sets.read(call.args().get(1)).size());
    }

    private void zscore(Call call) {
        replyScore(call, sets.read(call.args().get(1)), 2);
    }

    private void zmscore(Call call) {
        SortedSet set = sets.read(call.args().get(1));
        call.reply().array(call.args().count() - 2);
        for (int index = 2; index < call.args().count(); index++) {
            replyScore(call, set, index);
        }
    }

    private static void replyScore(Call call, SortedSet set, int memberIndex) {
        long entry = set.find(call.args().get(memberIndex));
        if (entry == NULL) {
            call.reply().nil();
        } else {
            call.reply().real(set.score(entry));
        }
    }

    private void rank(Call call, boolean descending) {
        Arguments args = call.args();
        if (args.count() > 4) {
            throw CommandException.wrongArity(descending ? "zrevrank" : "zrank");
        }
        boolean withScore = args.count() == 4;
        if (withScore && !args.is(3, "WITHSCORE")) {
            throw CommandException.syntax();
        }
        SortedSet set = sets.read(args.get(1));
        long entry = set.find(args.get(2));
        ReplyWriter reply = call.reply();
        if (entry == NULL) {
            if (withScore) {
                reply.nilArray();
            } else {
                reply.nil();
            }
            return;
        }
        if (withScore) {
            reply.array(2);
        }
        long rank = set.rank(entry, args.get(2));
        reply.integer(descending ? set.size() - 1 - rank : rank);
        if (withScore) {
            reply.real(set.score(entry));
        }
    }
}
