package dev.cinnabar.commands.sortedsets;

import static dev.cinnabar.commands.CommandFlag.DENYOOM;
import static dev.cinnabar.commands.CommandFlag.FAST;
import static dev.cinnabar.commands.CommandFlag.READONLY;
import static dev.cinnabar.commands.CommandFlag.WRITE;
import static dev.cinnabar.commands.KeyUse.ACCESS;
import static dev.cinnabar.commands.KeyUse.DELETE;
import static dev.cinnabar.commands.KeyUse.OW;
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
import dev.cinnabar.commands.sortedsets.Range.By;
import dev.cinnabar.config.KeyspaceEvents.Flag;
import dev.cinnabar.keyspace.Entry;
import dev.cinnabar.keyspace.Event;
import dev.cinnabar.keyspace.Type;
import dev.cinnabar.structures.sorted.Cursor;
import dev.cinnabar.structures.sorted.Draft;

/** Commands that list, count, store or remove a range of a sorted set. */
final class RangeCommands {
    private static final Event ZRANGESTORE = new Event(Flag.SORTED_SET, "zrangestore");
    private static final String LIMIT = " [LIMIT offset:int count:int]";

    private final SortedSets sets;
    private final Range range = new Range();
    private final RangeQuery query = new RangeQuery();

    private RangeCommands(Workspace workspace) {
        sets = new SortedSets(workspace);
    }

    static void declare(Declarations all) {
        Family<RangeCommands> family = all.family("sorted-set", RangeCommands::new, Category.SORTEDSET);
        reading(family.add("zrange", -4, (self, call) -> self.list(call, self.query.open(true))))
                .since("1.2.0")
                .syntax("key start stop [BYSCORE | BYLEX] [REV]" + LIMIT + " [WITHSCORES]")
                .summary("Returns a range of members by place, score or name.");
        family.add("zrangestore", -5, RangeCommands::zrangestore)
                .flags(WRITE, DENYOOM)
                .key(1, OW, UPDATE)
                .key(2, RO, ACCESS)
                .since("6.2.0")
                .syntax("dst:key src:key min max [BYSCORE | BYLEX] [REV]" + LIMIT)
                .summary("Stores a range of members under another key.");
        counting(family, "zcount", By.SCORE)
                .since("2.0.0")
                .syntax("key min:double max:double")
                .summary("Counts the members between two scores.");
        counting(family, "zlexcount", By.NAME)
                .since("2.8.9")
                .syntax("key min max")
                .summary("Counts the members between two names.");
        removing(family, "zremrangebyrank", By.RANK)
                .since("2.0.0")
                .syntax("key start:int stop:int")
                .summary("Removes the members between two places.");
        removing(family, "zremrangebyscore", By.SCORE)
                .since("1.2.0")
                .syntax("key min:double max:double")
                .summary("Removes the members between two scores.");
        removing(family, "zremrangebylex", By.NAME)
                .since("2.8.9")
                .syntax("key min max")
                .summary("Removes the members between two names.");
        declareOlderForms(family);
    }

    private static void declareOlderForms(Family<RangeCommands> family) {
        listing(family, "zrevrange", By.RANK, true)
                .since("1.2.0")
                .syntax("key start:int stop:int [WITHSCORES]")
                .deprecated("6.2.0", "ZRANGE ... REV")
                .summary("Returns the members between two places, highest score first.");
        listing(family, "zrangebyscore", By.SCORE, false)
                .since("1.0.5")
                .syntax("key min:double max:double [WITHSCORES]" + LIMIT)
                .deprecated("6.2.0", "ZRANGE ... BYSCORE")
                .summary("Returns the members between two scores.");
        listing(family, "zrevrangebyscore", By.SCORE, true)
                .since("2.2.0")
                .syntax("key max:double min:double [WITHSCORES]" + LIMIT)
                .deprecated("6.2.0", "ZRANGE ... BYSCORE REV")
                .summary("Returns the members between two scores, highest first.");
        listing(family, "zrangebylex", By.NAME, false)
                .since("2.8.9")
                .syntax("key min max" + LIMIT)
                .deprecated("6.2.0", "ZRANGE ... BYLEX")
                .summary("Returns the members between two names.");
        listing(family, "zrevrangebylex", By.NAME, true)
                .since("2.8.9")
                .syntax("key max min" + LIMIT)
                .deprecated("6.2.0", "ZRANGE ... BYLEX REV")
                .summary("Returns the members between two names, last first.");
    }

    private static Declaration listing(Family<RangeCommands> family, String name, By by, boolean descending) {
        return reading(family.add(name, -4, (self, call) -> self.list(call, self.query.fixed(by, descending))));
    }

    private static Declaration counting(Family<RangeCommands> family, String name, By by) {
        return reading(family.add(name, 4, (self, call) -> self.count(call, by)))
                .flags(FAST);
    }

    private static Declaration removing(Family<RangeCommands> family, String name, By by) {
        Event event = new Event(Flag.SORTED_SET, name);
        return family.add(name, 4, (self, call) -> self.remove(call, by, event))
                .flags(WRITE)
                .key(1, RW, DELETE);
    }

    private static Declaration reading(Declaration command) {
        return command.flags(READONLY).key(1, RO, ACCESS);
    }

    private void list(Call call, RangeQuery wanted) {
        Cursor cursor = wanted.select(call.args(), 1, sets);
        sets.replyRange(call.reply(), Listing.of(wanted.withScores(), call.reply()), cursor);
    }

    /** The result changes its form when Redis's does, as that decides which zeros keep their sign. */
    private void zrangestore(Call call) {
        Cursor cursor = query.open(false).select(call.args(), 2, sets);
        try (Draft draft = sets.draft().beginPacked()) {
            draft.view().expect(query.by() == By.RANK ? cursor.length() : 0, sets.limits());
            while (cursor.next()) {
                draft.view().add(cursor.member(), cursor.score(), sets.limits());
            }
            call.reply().integer(sets.store(call.args().get(1), draft, ZRANGESTORE));
        }
    }

    private void count(Call call, By by) {
        range.parse(call.args(), 2, by, false);
        call.reply().integer(range.locate(sets.read(call.args().get(1))).count());
    }

    private void remove(Call call, By by, Event event) {
        range.parse(call.args(), 2, by, false);
        Slice key = call.args().get(1);
        Entry entry = call.keys().write(key, Type.SORTED_SET);
        if (entry == null) {
            call.reply().integer(0);
            return;
        }
        range.locate(sets.open(entry));
        sets.removeRange(key, entry, range.firstRank(), range.count(), event);
        call.reply().integer(range.count());
    }
}
