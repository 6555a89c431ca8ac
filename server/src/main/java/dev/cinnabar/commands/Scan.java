package dev.cinnabar.commands;

import dev.cinnabar.bytes.Glob;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.bytes.UnsignedParser;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.CommandException;
import dev.cinnabar.resp.ReplyWriter;
import dev.cinnabar.structures.LongList;
import java.util.function.LongConsumer;
import java.util.function.LongFunction;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/** What the commands that walk keys or a collection with a cursor have in common. One loop reuses it for each. */
public final class Scan {
    /** One step of a walk, which visits some handles and returns the next cursor. */
    @FunctionalInterface
    public interface Source {
        long scan(long cursor, LongConsumer visitor);
    }

    /** The words that only one of the commands takes. */
    public enum Extra {
        NONE,
        NOVALUES,
        TYPE
    }

    private static final int DEFAULT_COUNT = 10;

    /** Bounds the work of a call that meets only empty buckets. */
    private static final int STEPS_PER_ELEMENT = 10;

    private final LongList visited = new LongList();
    private final LongList selected = new LongList();
    private long count;
    private @Nullable Slice pattern;
    private @Nullable Slice type;
    private boolean noValues;

    /** A cursor is unsigned. */
    public static long cursor(Arguments args, int index) {
        Slice word = args.get(index);
        UnsignedParser number = new UnsignedParser();
        // As in Redis, a zero byte ends it.
        if (!number.parse(word, 0, word.length())
                && !number.parse(word, 0, args.text(index).length())) {
            throw new CommandException("ERR invalid cursor");
        }
        return number.value();
    }

    /** The reply for a key that does not exist. */
    public static void replyEmpty(ReplyWriter reply) {
        replyCursor(reply, 0);
        reply.array(0);
    }

    /** Starts a reply, which the array of elements must follow. */
    public static void replyCursor(ReplyWriter reply, long cursor) {
        reply.array(2);
        reply.bulk(cursor);
    }

    public void parseOptions(Arguments args, int first, Extra extra) {
        count = DEFAULT_COUNT;
        pattern = null;
        type = null;
        noValues = false;
        for (int index = first; index < args.count(); index++) {
            boolean hasValue = index + 1 < args.count();
            if (hasValue && args.is(index, "COUNT")) {
                count = args.integer(++index);
                if (count < 1) {
                    throw CommandException.syntax();
                }
            } else if (hasValue && args.is(index, "MATCH")) {
                pattern = args.get(++index);
            } else if (hasValue && extra == Extra.TYPE && args.is(index, "TYPE")) {
                type = args.get(++index);
            } else if (args.is(index, "NOVALUES")) {
                if (extra != Extra.NOVALUES) {
                    throw new CommandException("ERR NOVALUES option can only be used in HSCAN");
                }
                noValues = true;
            } else {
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

    /** Whether the name passes MATCH. */
    public boolean selects(Slice name) {
        return pattern == null || Glob.selects(pattern, name);
    }

    /** As {@link #selects}, but the name is only read if there is a pattern. */
    public boolean matches(long handle, LongFunction<Slice> nameOf) {
        return pattern == null || selects(nameOf.apply(handle));
    }

    /**
     * Walks as far as COUNT asks, and starts the reply with the next cursor. Returns the handles that the filter let
     * through, which the caller must send as an array.
     */
    public LongList walk(Source source, long cursor, LongPredicate filter, ReplyWriter reply) {
        visited.clear();
        long next = cursor;
        long steps = 0;
        do {
            next = source.scan(next, visited);
        } while (next != 0 && visited.size() < count && ++steps / STEPS_PER_ELEMENT < count);
        selected.clear();
        for (int i = 0; i < visited.size(); i++) {
            if (filter.test(visited.get(i))) {
                selected.accept(visited.get(i));
            }
        }
        replyCursor(reply, next);
        return selected;
    }
}
