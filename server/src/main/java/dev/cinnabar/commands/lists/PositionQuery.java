package dev.cinnabar.commands.lists;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.CommandException;
import dev.cinnabar.resp.ReplyWriter;
import dev.cinnabar.structures.list.End;
import dev.cinnabar.structures.list.ListCursor;
import dev.cinnabar.structures.list.ListView;
import org.jspecify.annotations.Nullable;

/** The options of one LPOS, and the search that they describe. */
final class PositionQuery {
    private long rank;
    private boolean wantsArray;
    private long mostMatches;
    private long mostSteps;

    void parse(Arguments args) {
        rank = 1;
        wantsArray = false;
        mostMatches = 1;
        mostSteps = Long.MAX_VALUE;
        for (int i = 3; i < args.count(); i += 2) {
            if (i + 1 == args.count()) {
                throw CommandException.syntax();
            } else if (args.is(i, "RANK")) {
                rank = parseRank(args, i + 1);
            } else if (args.is(i, "COUNT")) {
                mostMatches = parseLimit(args, i + 1, "ERR COUNT can't be negative");
                wantsArray = true;
            } else if (args.is(i, "MAXLEN")) {
                mostSteps = parseLimit(args, i + 1, "ERR MAXLEN can't be negative");
            } else {
                throw CommandException.syntax();
            }
        }
    }

    void answer(@Nullable ListView list, Slice element, ReplyWriter reply) {
        int array = wantsArray ? reply.open() : 0;
        long matches = list == null ? 0 : replyMatches(list, element, reply);
        if (wantsArray) {
            reply.closeArray(array, matches);
        } else if (matches == 0) {
            reply.nil();
        }
    }

    private long replyMatches(ListView list, Slice element, ReplyWriter reply) {
        ListCursor cursor = list.cursor(rank > 0 ? End.LEFT : End.RIGHT);
        long reach = Math.min(mostSteps, list.size());
        long walked = 0;
        long replied = 0;
        for (long match = 1; replied < mostMatches; match++) {
            long steps = cursor.advanceTo(element, reach - walked);
            if (steps == 0) {
                break;
            }
            walked += steps;
            if (match >= Math.abs(rank)) {
                reply.integer(rank > 0 ? walked - 1 : list.size() - walked);
                replied++;
            }
        }
        return replied;
    }

    private static long parseRank(Arguments args, int index) {
        long value = args.integer(index, -Long.MAX_VALUE, Long.MAX_VALUE);
        if (value == 0) {
            throw new CommandException("ERR RANK can't be zero: use 1 to start from the first match, 2 from the second"
                    + " ... or use negative to start from the end of the list");
        }
        return value;
    }

    private static long parseLimit(Arguments args, int index, String error) {
        long value = args.integer(index, 0, Long.MAX_VALUE, error);
        return value == 0 ? Long.MAX_VALUE : value;
    }
}
