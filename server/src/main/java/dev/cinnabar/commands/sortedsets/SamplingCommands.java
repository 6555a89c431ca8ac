package dev.cinnabar.commands.sortedsets;

import static dev.cinnabar.commands.CommandFlag.READONLY;
import static dev.cinnabar.commands.KeyUse.ACCESS;
import static dev.cinnabar.commands.KeyUse.RO;

import dev.cinnabar.bytes.Doubles;
import dev.cinnabar.bytes.LongDouble;
import dev.cinnabar.bytes.Scratch;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Call;
import dev.cinnabar.commands.Category;
import dev.cinnabar.commands.CountOptions;
import dev.cinnabar.commands.Declaration;
import dev.cinnabar.commands.Declarations;
import dev.cinnabar.commands.Family;
import dev.cinnabar.commands.Scan;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.resp.ReplyWriter;
import dev.cinnabar.structures.LongList;
import dev.cinnabar.structures.Sampler;
import dev.cinnabar.structures.sorted.SortedSet;

/** Commands that show part of a sorted set in no order: the next few members, or some at random. */
final class SamplingCommands {
    private final SortedSets sets;
    private final Sampler sampler;
    private final Scan scan = new Scan();
    private final Scratch digits = new Scratch();

    private SamplingCommands(Workspace workspace) {
        sets = new SortedSets(workspace);
        sampler = new Sampler(workspace.allocator(), workspace.random());
    }

    static void declare(Declarations all) {
        Family<SamplingCommands> family = all.family("sorted-set", SamplingCommands::new, Category.SORTEDSET);
        sampling(family.add("zscan", -3, SamplingCommands::zscan))
                .since("2.8.0")
                .syntax("key cursor:int [MATCH pattern:pattern] [COUNT count:int]")
                .summary("Returns some members and their scores, and a cursor that leads to the rest.");
        sampling(family.add("zrandmember", -2, SamplingCommands::zrandmember))
                .since("6.2.0")
                .syntax("key [count:int [WITHSCORES]]")
                .summary("Returns random members, which may repeat if the count is negative.");
    }

    private static Declaration sampling(Declaration command) {
        return command.flags(READONLY).key(1, RO, ACCESS).tips("nondeterministic_output");
    }

    private void zscan(Call call) {
        long cursor = Scan.cursor(call.args(), 2);
        SortedSet set = sets.read(call.args().get(1));
        ReplyWriter reply = call.reply();
        if (set.size() == 0) {
            Scan.replyEmpty(reply);
            return;
        }
        scan.parseOptions(call.args(), 3, Scan.Extra.NONE);
        LongList page = scan.walk(set::scan, cursor, entry -> scan.matches(entry, set::member), reply);
        Listing.ALTERNATING.begin(reply, page.size());
        for (int i = 0; i < page.size(); i++) {
            sets.replyMember(reply, page.get(i));
            reply.bulk(scanText(set.score(page.get(i)), set.isPacked()));
        }
    }

    /** Here alone, Redis prints the scores of a large set as C's {@code %.17g} does. For most that is the usual text. */
    private Slice scanText(double score, boolean packed) {
        if (packed || Double.isInfinite(score) || (score == Math.rint(score) && Math.abs(score) < 1e17)) {
            Slice text = digits.take(Doubles.MAX_LENGTH);
            return text.wrap(text.array(), 0, Doubles.write(score, text.array(), 0));
        }
        return Slice.of(LongDouble.of(score).significantDigits());
    }

    private void zrandmember(Call call) {
        if (call.args().count() > 2) {
            sample(call, call.args().integer(2, -Long.MAX_VALUE, Long.MAX_VALUE));
            return;
        }
        SortedSet set = sets.read(call.args().get(1));
        if (set.size() == 0) {
            call.reply().nil();
        } else {
            sets.replyMember(call.reply(), sampler.one(set));
        }
    }

    private void sample(Call call, long count) {
        boolean withScores = CountOptions.samplesPairs(call.args(), count, "WITHSCORES");
        SortedSet set = sets.read(call.args().get(1));
        ReplyWriter reply = call.reply();
        Listing listing = Listing.of(withScores, reply);
        listing.begin(reply, Sampler.sampleSize(set.size(), count));
        sampler.sample(
                set, count, entry -> sets.replyEntry(reply, listing, entry, set.score(entry)), reply::isAbandoned);
    }
}
