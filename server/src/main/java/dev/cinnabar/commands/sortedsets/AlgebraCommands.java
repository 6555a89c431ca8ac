package dev.cinnabar.commands.sortedsets;

import static dev.cinnabar.commands.CommandFlag.DENYOOM;
import static dev.cinnabar.commands.CommandFlag.READONLY;
import static dev.cinnabar.commands.CommandFlag.WRITE;
import static dev.cinnabar.commands.KeyUse.ACCESS;
import static dev.cinnabar.commands.KeyUse.OW;
import static dev.cinnabar.commands.KeyUse.RO;
import static dev.cinnabar.commands.KeyUse.UPDATE;

import dev.cinnabar.bytes.Doubles;
import dev.cinnabar.commands.Call;
import dev.cinnabar.commands.Category;
import dev.cinnabar.commands.CountOptions;
import dev.cinnabar.commands.Declarations;
import dev.cinnabar.commands.Family;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.config.KeyspaceEvents.Flag;
import dev.cinnabar.keyspace.Event;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.CommandException;
import dev.cinnabar.structures.sorted.Draft;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Commands that combine sorted sets, and sets as if all their scores were 1. */
final class AlgebraCommands {
    private enum Operation {
        UNION,
        INTERSECTION,
        DIFFERENCE
    }

    private final SortedSets sets;
    private final Algebra algebra;

    private AlgebraCommands(Workspace workspace) {
        sets = new SortedSets(workspace);
        algebra = new Algebra(workspace);
    }

    static void declare(Declarations all) {
        Family<AlgebraCommands> family = all.family("sorted-set", AlgebraCommands::new, Category.SORTEDSET);
        declare(family, "zunion", Operation.UNION, "the members that are in any of several sorted sets.");
        declare(family, "zinter", Operation.INTERSECTION, "the members that are in all of several sorted sets.");
        declare(family, "zdiff", Operation.DIFFERENCE, "the members of a sorted set that are in none of the others.");
        family.add("zintercard", -3, AlgebraCommands::zintercard)
                .flags(READONLY)
                .countedKeys(1, RO, ACCESS)
                .since("7.0.0")
                .syntax("numkeys:int key... [LIMIT limit:int]")
                .summary("Counts the members that are in all of several sorted sets.");
    }

    private static void declare(Family<AlgebraCommands> family, String name, Operation operation, String result) {
        boolean merges = operation != Operation.DIFFERENCE;
        String sources =
                "numkeys:int key..." + (merges ? " [WEIGHTS weight:int...] [AGGREGATE <SUM | MIN | MAX | COUNT>]" : "");
        family.add(name, -3, (self, call) -> self.combine(call, name, operation, null))
                .flags(READONLY)
                .countedKeys(1, RO, ACCESS)
                .since("6.2.0")
                .syntax(sources + " [WITHSCORES]")
                .summary("Returns " + result);
        Event stored = new Event(Flag.SORTED_SET, name + "store");
        family.add(stored.name(), -4, (self, call) -> self.combine(call, stored.name(), operation, stored))
                .flags(WRITE, DENYOOM)
                .key(1, OW, UPDATE)
                .countedKeys(2, RO, ACCESS)
                .since(merges ? "2.0.0" : "6.2.0")
                .syntax("destination:key " + sources)
                .summary("Stores " + result);
    }

    /** With an event, the first argument is the key under which to store the result. */
    private void combine(Call call, String name, Operation operation, @Nullable Event stored) {
        Arguments args = call.args();
        int countIndex = stored == null ? 1 : 2;
        Source[] sources = readSources(args, countIndex, name);
        boolean merges = operation != Operation.DIFFERENCE;
        Aggregate aggregate = Aggregate.SUM;
        boolean withScores = false;
        for (int at = countIndex + 1 + sources.length; at < args.count(); at++) {
            if (merges && args.is(at, "WEIGHTS") && at + sources.length < args.count()) {
                readWeights(args, at + 1, sources);
                at += sources.length;
            } else if (merges && args.is(at, "AGGREGATE") && at + 1 < args.count()) {
                aggregate = Aggregate.parse(args.get(++at));
            } else if (stored == null && args.is(at, "WITHSCORES")) {
                withScores = true;
            } else {
                throw CommandException.syntax();
            }
        }
        try (Draft result = sets.draft().begin()) {
            switch (operation) {
                case UNION -> algebra.union(sources, aggregate, result);
                case INTERSECTION -> algebra.intersection(sources, aggregate, result);
                case DIFFERENCE -> algebra.difference(sources, result);
            }
            if (stored == null) {
                sets.replyRange(
                        call.reply(),
                        Listing.of(withScores, call.reply()),
                        result.view().all());
            } else {
                call.reply().integer(sets.store(args.get(1), result, stored));
            }
        }
    }

    private void zintercard(Call call) {
        Arguments args = call.args();
        Source[] sources = readSources(args, 1, "zintercard");
        long limit = CountOptions.intersectionLimit(args, 2 + sources.length);
        call.reply().integer(algebra.intersectionSize(sources, limit));
    }

    private Source[] readSources(Arguments args, int countIndex, String name) {
        long count = args.integer(countIndex);
        if (count < 1) {
            throw new CommandException("ERR at least 1 input key is needed for '" + name + "' command");
        }
        if (count >= args.count() - countIndex) {
            throw CommandException.syntax();
        }
        Source[] sources = new Source[(int) count];
        Arrays.setAll(sources, i -> algebra.source(args.get(countIndex + 1 + i)));
        return sources;
    }

    private static void readWeights(Arguments args, int from, Source[] sources) {
        for (int i = 0; i < sources.length; i++) {
            double weight = Doubles.parse(args.get(from + i));
            if (Double.isNaN(weight)) {
                throw new CommandException("ERR weight value is not a float");
            }
            sources[i] = sources[i].weighted(weight);
        }
    }
}
