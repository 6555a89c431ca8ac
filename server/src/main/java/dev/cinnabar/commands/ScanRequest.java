package dev.cinnabar.commands;

import dev.cinnabar.bytes.Glob;
import dev.cinnabar.bytes.Integers;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.CommandException;
import dev.cinnabar.resp.ReplyWriter;
import org.jspecify.annotations.Nullable;

/** The cursor and options of SCAN and its relatives, and their reply. One instance is read anew for each call. */
public final class ScanRequest {
    private static final long DEFAULT_COUNT = 10;

    /** The option that a command has besides MATCH and COUNT. */
    public enum Extra {
        NONE,
        TYPE,
        NOVALUES
    }

    private final ReplyWriter items;
    private final Slice view = new Slice();
    private @Nullable Slice pattern;
    private @Nullable Slice type;
    private long count;
    private boolean noValues;

    public ScanRequest(Workspace workspace) {
        items = workspace.newReplyWriter();
    }

    /** An unsigned 64-bit number, read as leniently as C reads one. */
    public static long cursor(Arguments args, int index) {
        long cursor = Integers.parse(args.get(index));
        try {
            if (cursor >= 0) {
                return cursor;
            }
            String text = args.text(index).stripLeading();
            return text.equals("-0") ? 0 : Long.parseUnsignedLong(text);
        } catch (NumberFormatException e) {
            throw new CommandException("ERR invalid cursor");
        }
    }

    public void parse(Arguments args, int from, Extra extra) {
        pattern = null;
        type = null;
        count = DEFAULT_COUNT;
        noValues = false;
        items.reset();
        for (int index = from; index < args.count(); index++) {
            boolean hasOperand = index + 1 < args.count();
            if (hasOperand && args.is(index, "COUNT")) {
                count = args.integer(++index);
            } else if (hasOperand && args.is(index, "MATCH")) {
                pattern = args.get(++index);
            } else if (hasOperand && extra == Extra.TYPE && args.is(index, "TYPE")) {
                type = args.get(++index);
            } else if (!args.is(index, "NOVALUES")) {
                throw CommandException.syntax();
            } else if (extra == Extra.NOVALUES) {
                noValues = true;
            } else {
                throw new CommandException("ERR NOVALUES option can only be used in HSCAN");
            }
            if (count < 1) {
                throw CommandException.syntax();
            }
        }
    }

    public long count() {
        return count;
    }

    public boolean noValues() {
        return noValues;
    }

    public @Nullable Slice type() {
        return type;
    }

    public boolean selects(Slice name) {
        return pattern == null || Glob.selects(pattern, name);
    }

    /** Where the results wait, as the cursor that precedes them is known only afterwards. */
    public ReplyWriter items() {
        return items;
    }

    public void reply(ReplyWriter reply, long nextCursor, long itemCount) {
        reply.array(2);
        reply.bulk(nextCursor);
        reply.array(itemCount);
        items.view(view);
        reply.raw(view.array(), 0, view.length());
        view.clear();
        items.reset();
    }
}
