package dev.cinnabar.commands.streams;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Effect;
import dev.cinnabar.keyspace.Event;
import dev.cinnabar.keyspace.Keyspace;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.CommandException;
import dev.cinnabar.structures.Budget;
import dev.cinnabar.structures.stream.BlockLimits;
import dev.cinnabar.structures.stream.References;
import dev.cinnabar.structures.stream.Stream;
import dev.cinnabar.structures.stream.StreamId;
import dev.cinnabar.structures.stream.Trim;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The options that XADD and XTRIM share. */
final class TrimOptions {
    static final String REFERENCES_SYNTAX = "[KEEPREF | DELREF | ACKED]";
    static final String RULE_SYNTAX = "<MAXLEN | MINID> [= | ~] threshold [LIMIT count:int]";

    private static final Event TRIMMED = Streams.event("xtrim");
    private static final long NOT_GIVEN = -1;

    // Without a LIMIT, one approximate trim takes a hundred blocks at most.
    private static final long DEFAULT_LIMIT_BLOCKS = 100;
    private static final long DEFAULT_LIMIT_IF_BLOCKS_HAVE_NONE = 10_000;
    private static final long LARGEST_DEFAULT_LIMIT = 1_000_000;

    private final Keyspace keys;
    private final BlockLimits blocks;
    private final Consumer<Predicate<Budget>> disposal;
    private final IdSyntax ids = new IdSyntax();
    private final StreamId minId = new StreamId();
    private final Trim trim = new Trim();
    private @Nullable References references;
    private boolean hasRule;
    private boolean approximate;
    private long limit;
    private int ruleIndex;
    private int thresholdIndex;

    TrimOptions(Keyspace keys, BlockLimits blocks) {
        this.keys = keys;
        this.blocks = blocks;
        disposal = keys.garbage()::release;
    }

    static @Nullable References references(Slice word) {
        if (word.is("KEEPREF")) {
            return References.KEEPREF;
        }
        return word.is("DELREF") ? References.DELREF : word.is("ACKED") ? References.ACKED : null;
    }

    void reset() {
        references = null;
        hasRule = false;
        limit = NOT_GIVEN;
    }

    /** Reads one option, and returns the index after it; the same index if there is none of ours. */
    int accept(Arguments args, int index) {
        Slice word = args.get(index);
        boolean hasValue = index + 1 < args.count();
        if (hasValue && (word.is("MAXLEN") || word.is("MINID"))) {
            return acceptRule(args, index);
        }
        if (hasValue && word.is("LIMIT")) {
            limit = nonNegative(args, index + 1, "ERR The LIMIT argument must be >= 0.");
            return index + 2;
        }
        if (references != null) {
            return index;
        }
        references = references(word);
        return references == null ? index : index + 1;
    }

    private int acceptRule(Arguments args, int index) {
        if (hasRule) {
            throw new CommandException(
                    "ERR syntax error, MAXLEN and MINID options at the same time are not compatible");
        }
        hasRule = true;
        boolean mayHaveSign = index + 2 < args.count();
        approximate = mayHaveSign && args.is(index + 1, "~");
        int threshold = approximate || (mayHaveSign && args.is(index + 1, "=")) ? index + 2 : index + 1;
        if (args.get(index).length() == "MAXLEN".length()) {
            trim.toLength(nonNegative(args, threshold, "ERR The MAXLEN argument must be >= 0."));
        } else {
            trim.toId(ids.exact(args.get(threshold), minId));
        }
        ruleIndex = index;
        thresholdIndex = threshold;
        return threshold + 1;
    }

    /** Checks the options against each other, once all have been read. */
    void finish(boolean ruleRequired, boolean replaying) {
        if (limit > 0 && !hasRule) {
            throw new CommandException("ERR syntax error, LIMIT cannot be used without specifying a trimming strategy");
        }
        if (ruleRequired && !hasRule) {
            throw new CommandException("ERR syntax error, XTRIM must be called with a trimming strategy");
        }
        if (hasRule && approximate) {
            trim.approximately(limit == NOT_GIVEN ? defaultLimit() : limit == 0 ? Long.MAX_VALUE : limit);
        } else if (limit != NOT_GIVEN && !replaying) { // Redis logs the LIMIT of a trim that it has made exact.
            throw new CommandException("ERR syntax error, LIMIT cannot be used without the special ~ option");
        }
    }

    /** Returns how many entries went. */
    long apply(Slice key, Stream stream) {
        long removed = hasRule ? stream.trim(trim, references == null ? References.KEEPREF : references, disposal) : 0;
        if (removed > 0) {
            keys.changed(key, TRIMMED, removed);
        }
        return removed;
    }

    /** Whether what it removes depends on how the entries lie in blocks, which differs from server to server. */
    boolean isApproximate() {
        return hasRule && approximate;
    }

    /** Adds options that trim exactly as much as {@link #apply} did. */
    Effect spell(Effect effect, Arguments args, Stream stream) {
        if (isApproximate()) {
            effect.add("MAXLEN").add("=").add(stream.length());
        } else if (hasRule) {
            effect.add(args, ruleIndex, thresholdIndex + 1);
        }
        return references == null ? effect : effect.add(references.name());
    }

    private long defaultLimit() {
        long perBlock = Math.min(blocks.maxEntries(), LARGEST_DEFAULT_LIMIT / DEFAULT_LIMIT_BLOCKS);
        return perBlock == 0 ? DEFAULT_LIMIT_IF_BLOCKS_HAVE_NONE : DEFAULT_LIMIT_BLOCKS * perBlock;
    }

    private static long nonNegative(Arguments args, int index, String error) {
        long value = args.integer(index);
        if (value < 0) {
            throw new CommandException(error);
        }
        return value;
    }
}
