package dev.cinnabar.commands.sort;

import static java.util.Objects.requireNonNull;

import dev.cinnabar.bytes.HashSlots;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Call;
import dev.cinnabar.commands.Restrictions;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.CommandException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The options of one SORT. */
final class SortRequest {
    final List<KeyPattern> gets = new ArrayList<>();
    boolean descending;
    boolean alphabetic;

    /** Set for good by a BY pattern that names no keys, whatever follows it. */
    boolean unsorted;

    @Nullable
    KeyPattern by;

    @Nullable
    Slice destination;

    private long offset;
    private long limit = -1;

    SortRequest(Call call, boolean mayStore) {
        Arguments args = call.args();
        for (int i = 2; i < args.count(); i++) {
            int following = args.count() - i - 1;
            if (args.is(i, "ASC") || args.is(i, "DESC")) {
                descending = args.is(i, "DESC");
            } else if (args.is(i, "ALPHA")) {
                alphabetic = true;
            } else if (args.is(i, "LIMIT") && following >= 2) {
                offset = args.integer(++i);
                limit = args.integer(++i);
            } else if (args.is(i, "STORE") && following >= 1 && mayStore) {
                destination = args.get(++i);
            } else if (args.is(i, "BY") && following >= 1) {
                by = new KeyPattern(args.get(++i));
                unsorted |= !by.namesKeys();
                if (by.namesKeys()) {
                    requireOneSlot(call, by, "BY");
                    requireAnyKey(call, "BY");
                }
            } else if (args.is(i, "GET") && following >= 1) {
                gets.add(new KeyPattern(args.get(++i)));
                requireOneSlot(call, gets.getLast(), "GET");
                requireAnyKey(call, "GET");
            } else {
                throw CommandException.syntax();
            }
        }
    }

    private static void requireOneSlot(Call call, KeyPattern pattern, String option) {
        if (call.server().isCluster()
                && !pattern.isElement()
                && !pattern.staysIn(HashSlots.of(call.args().get(1)))) {
            throw new CommandException(
                    "ERR " + option
                            + " option of SORT denied in Cluster mode when keys formed by the pattern may be in different slots.");
        }
    }

    /** The keys that a pattern will name are not known in advance, so the user must be allowed to read them all. */
    private static void requireAnyKey(Call call, String option) {
        Restrictions restrictions = call.client().user().restrictions();
        if (restrictions != null
                && !restrictions.allowsWithAnyKey(
                        requireNonNull(call.server().commands().find(call.args())), call.args())) {
            throw new CommandException("ERR " + option + " option of SORT denied due to insufficient ACL permissions.");
        }
    }

    /** For a set, whose own order would differ from one server to the next. */
    void sortByName() {
        unsorted = false;
        alphabetic = true;
        by = null;
    }

    /** How many of so many elements LIMIT passes over. */
    long skipped(long size) {
        return Math.clamp(offset, 0, size);
    }

    /** How many of so many elements LIMIT keeps. */
    long kept(long size) {
        long rest = size - skipped(size);
        return limit < 0 ? rest : Math.min(limit, rest);
    }
}
