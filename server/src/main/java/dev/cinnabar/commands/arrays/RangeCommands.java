package dev.cinnabar.commands.arrays;

import static dev.cinnabar.commands.arrays.SparseArrays.reading;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Call;
import dev.cinnabar.commands.Category;
import dev.cinnabar.commands.Declarations;
import dev.cinnabar.commands.Family;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.config.Settings;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.CommandException;
import dev.cinnabar.resp.ReplyWriter;
import dev.cinnabar.structures.array.ArrayCursor;
import dev.cinnabar.structures.array.SparseArray;
import dev.cinnabar.structures.regex.RegexException;
import org.jspecify.annotations.Nullable;

/** Commands that read a range of an array. A range runs either way, and includes both its ends. */
final class RangeCommands {
    private static final long LONGEST_RANGE = 1_000_000;

    private final SparseArrays arrays;

    private RangeCommands(Workspace workspace) {
        arrays = new SparseArrays(workspace);
    }

    static void declare(Declarations all) {
        Family<RangeCommands> family = all.family("array", RangeCommands::new, Category.ARRAY);
        reading(family.add("argetrange", 4, RangeCommands::argetrange))
                .syntax("key start:int end:int")
                .summary("Returns what each index of a range holds, with nil for a gap.");
        reading(family.add("arscan", -4, RangeCommands::arscan))
                .syntax("key start:int end:int [LIMIT limit:int]")
                .summary("Lists the elements of a range with their indexes, and skips the gaps.");
        reading(family.add("argrep", -6, RangeCommands::argrep))
                .syntax("key start end <EXACT string | MATCH string | GLOB pattern | RE pattern>..."
                        + " [AND | OR | LIMIT limit:int | WITHVALUES | NOCASE]...")
                .summary("Finds the indexes in a range whose text passes any or all of some tests.");
        reading(family.add("arop", -5, RangeCommands::arop))
                .syntax("key start:int end:int <SUM | MIN | MAX | AND | OR | XOR | MATCH value | USED>")
                .summary("Reduces a range to one number.");
        reading(family.add("arinfo", -2, RangeCommands::arinfo))
                .syntax("key [FULL]")
                .summary("Describes an array's size, and how its elements are spread.");
    }

    /** The elements and gaps at so many indexes, which go by steps of 1 or -1. */
    static void replyRun(@Nullable SparseArray array, long first, long count, int step, ReplyWriter reply) {
        long sent = 0;
        if (array != null && count > 0) {
            for (ArrayCursor cursor = array.walk(first, first + (count - 1) * step); cursor.next(); sent++) {
                for (long place = (cursor.index() - first) * step; sent < place; sent++) {
                    reply.nil();
                }
                cursor.send(reply);
            }
        }
        for (; sent < count; sent++) {
            reply.nil();
        }
    }

    static long limit(Arguments args, int index) {
        long limit = args.integer(index);
        if (limit <= 0) {
            throw new CommandException("ERR LIMIT must be positive");
        }
        return limit;
    }

    private void argetrange(Call call) {
        long from = arrays.index(call.args().get(2));
        long to = arrays.index(call.args().get(3));
        SparseArray array = arrays.read(call);
        int step = Long.compareUnsigned(from, to) <= 0 ? 1 : -1;
        long count = (to - from) * step + 1;
        if (Long.compareUnsigned(count, LONGEST_RANGE) > 0) {
            throw new CommandException("ERR range exceeds maximum of " + LONGEST_RANGE + " items");
        }
        call.reply().array(count);
        replyRun(array, from, count, step, call.reply());
    }

    private void arscan(Call call) {
        Arguments args = call.args();
        long from = arrays.index(args.get(2));
        long to = arrays.index(args.get(3));
        if (args.count() != 4 && !(args.count() == 6 && args.is(4, "LIMIT"))) {
            throw args.count() == 6 ? CommandException.syntax() : CommandException.wrongArity("arscan");
        }
        long limit = args.count() == 4 ? Long.MAX_VALUE : limit(args, 5);
        SparseArray array = arrays.read(call);
        long count = array == null ? 0 : array.walk(from, to).countUpTo(limit);
        call.reply().array(count);
        if (array != null) {
            for (ArrayCursor cursor = array.walk(from, to); count > 0 && cursor.next(); count--) {
                replyPair(cursor, call.reply());
            }
        }
    }

    private void argrep(Call call) {
        Arguments args = call.args();
        long from = bound(args.get(2));
        long to = bound(args.get(3));
        try {
            Search search = new Search(args);
            SparseArray array = arrays.read(call);
            if (array == null) {
                call.reply().array(0);
                return;
            }
            long last = array.length() - 1;
            replyMatches(search, array.walk(args.is(2, "+") ? last : from, args.is(3, "+") ? last : to), call.reply());
        } catch (RegexException e) {
            throw new CommandException("ERR " + e.getMessage());
        }
    }

    private long bound(Slice text) {
        return text.is("-") || text.is("+") ? 0 : arrays.index(text);
    }

    private static void replyMatches(Search search, ArrayCursor cursor, ReplyWriter reply) {
        int opened = reply.open();
        long count = 0;
        while (count < search.limit() && cursor.next()) {
            if (search.accepts(cursor)) {
                count++;
                if (search.wantsValues()) {
                    replyPair(cursor, reply);
                } else {
                    reply.unsigned(cursor.index());
                }
            }
        }
        reply.closeArray(opened, count);
    }

    private static void replyPair(ArrayCursor cursor, ReplyWriter reply) {
        reply.array(2);
        reply.unsigned(cursor.index());
        cursor.send(reply);
    }

    private void arop(Call call) {
        long from = arrays.index(call.args().get(2));
        long to = arrays.index(call.args().get(3));
        Reduction reduction = Reduction.parse(call.args());
        SparseArray array = arrays.read(call);
        if (array != null) {
            reduction.takeAll(array.walk(from, to));
        }
        reduction.reply(call.reply());
    }

    private void arinfo(Call call) {
        Arguments args = call.args();
        boolean full = args.is(2, "FULL");
        if (args.count() != (full ? 3 : 2)) {
            throw CommandException.syntax();
        }
        SparseArray array = arrays.read(call);
        if (array == null) {
            throw new CommandException("ERR no such key");
        }
        new SliceSurvey(array, call.workspace().config().get(Settings.ARRAYS.mostSparse), full).reply(call.reply());
    }
}
