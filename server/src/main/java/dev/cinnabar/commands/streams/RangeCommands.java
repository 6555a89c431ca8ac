package dev.cinnabar.commands.streams;

import static dev.cinnabar.commands.CommandFlag.FAST;
import static dev.cinnabar.commands.CommandFlag.READONLY;
import static dev.cinnabar.commands.KeyUse.ACCESS;
import static dev.cinnabar.commands.KeyUse.RO;

import dev.cinnabar.commands.Call;
import dev.cinnabar.commands.Category;
import dev.cinnabar.commands.Declaration;
import dev.cinnabar.commands.Declarations;
import dev.cinnabar.commands.Family;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.CommandException;
import dev.cinnabar.structures.stream.EntryCursor;
import dev.cinnabar.structures.stream.Stream;
import dev.cinnabar.structures.stream.StreamId;

/** Commands that read a stream by position. */
final class RangeCommands {
    private final Streams streams;
    private final EntryWriter writer;
    private final IdSyntax ids = new IdSyntax();
    private final StreamId start = new StreamId();
    private final StreamId end = new StreamId();

    private RangeCommands(Workspace workspace) {
        streams = new Streams(workspace);
        writer = new EntryWriter();
    }

    static void declare(Declarations all) {
        Family<RangeCommands> family = all.family("stream", RangeCommands::new, Category.STREAM);
        family.add("xlen", 2, RangeCommands::xlen)
                .flags(READONLY, FAST)
                .key(1, RO)
                .since("5.0.0")
                .syntax("key")
                .summary("Counts the entries of a stream.");
        range(family.add("xrange", -4, RangeCommands::xrange))
                .syntax("key start end [COUNT count:int]")
                .summary("Returns the entries between two IDs, oldest first.");
        range(family.add("xrevrange", -4, RangeCommands::xrevrange))
                .syntax("key end start [COUNT count:int]")
                .summary("Returns the entries between two IDs, newest first.");
    }

    private static Declaration range(Declaration command) {
        return command.flags(READONLY).key(1, RO, ACCESS).brief().since("5.0.0");
    }

    private void xlen(Call call) {
        Stream stream = streams.read(call.args().get(1));
        call.reply().integer(stream == null ? 0 : stream.length());
    }

    private void xrange(Call call) {
        long count = select(call, 2, 3);
        if (count > 0) {
            writer.entries(call.reply(), streams.current().cursor(), count);
        }
    }

    private void xrevrange(Call call) {
        long count = select(call, 3, 2);
        if (count > 0) {
            EntryCursor cursor = streams.current().cursor();
            cursor.atMost(end);
            call.reply().array(count);
            for (long i = 0; i < count; i++) {
                writer.entry(call.reply(), cursor);
                cursor.previous();
            }
        }
    }

    /**
     * Counts the entries to return, so that a long reply can leave as it is written, and puts the cursor on the oldest in
     * the range. If there are none, it has replied.
     */
    private long select(Call call, int startIndex, int endIndex) {
        Arguments args = call.args();
        ids.start(args.get(startIndex), start);
        ids.end(args.get(endIndex), end);
        long limit = Long.MAX_VALUE;
        for (int i = 4; i < args.count(); i += 2) {
            if (!args.is(i, "COUNT") || i + 1 == args.count()) {
                throw CommandException.syntax();
            }
            limit = args.integer(i + 1);
        }
        Stream stream = streams.read(args.get(1));
        if (stream != null && limit <= 0) {
            call.reply().nilArray();
            return 0;
        }
        long count = stream != null && stream.cursor().atLeast(start)
                ? stream.cursor().countUpTo(end, limit)
                : 0;
        if (count == 0) {
            call.reply().array(0);
        }
        return count;
    }
}
