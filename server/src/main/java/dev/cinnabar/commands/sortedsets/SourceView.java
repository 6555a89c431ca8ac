package dev.cinnabar.commands.sortedsets;

import static dev.cinnabar.memory.Memory.NULL;

import dev.cinnabar.bytes.Item;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.commands.sets.Sets;
import dev.cinnabar.keyspace.Entry;
import dev.cinnabar.keyspace.Keyspace;
import dev.cinnabar.keyspace.Kind;
import dev.cinnabar.keyspace.Type;
import dev.cinnabar.resp.CommandException;
import dev.cinnabar.structures.LongList;
import dev.cinnabar.structures.set.MemberSet;
import dev.cinnabar.structures.sorted.Cursor;
import dev.cinnabar.structures.sorted.SortedSet;

/** Reads any {@link Source} as members with scores, one source at a time. */
final class SourceView {
    /** Returns false to end the walk. */
    @FunctionalInterface
    interface Visitor {
        boolean visit(Slice member, double score);
    }

    private static final double SET_SCORE = 1;

    private final Keyspace keys;
    private final SortedSet sorted;
    private final Sets sets;
    private final Item item = new Item();
    private final LongList step = new LongList();

    SourceView(Workspace workspace) {
        keys = workspace.keys();
        sorted = new SortedSet(workspace.allocator(), workspace.server().store().hasher());
        sets = new Sets(workspace);
    }

    Source read(Slice key) {
        Entry entry = keys.read(key);
        if (entry == null) {
            return new Source(null, 0, 1);
        }
        long size = switch (entry.type()) {
            case SET -> sets.open(entry).size();
            case SORTED_SET -> openSorted(entry).size();
            default -> throw CommandException.wrongType();
        };
        return new Source(entry.retain(), size, 1);
    }

    /** NaN if there is no such member. */
    double score(Source source, Slice member) {
        Entry entry = source.entry();
        if (entry == null) {
            return Double.NaN;
        }
        if (entry.type() == Type.SET) {
            return sets.open(entry).contains(item.of(member)) ? SET_SCORE : Double.NaN;
        }
        long found = openSorted(entry).find(member);
        return found == NULL ? Double.NaN : sorted.score(found);
    }

    void walk(Source source, Visitor visitor) {
        Entry entry = source.entry();
        if (entry == null) {
            return;
        }
        if (entry.type() == Type.SET) {
            walkSet(sets.open(entry), visitor);
            return;
        }
        for (Cursor cursor = openSorted(entry).all(); cursor.next(); ) {
            if (!visitor.visit(cursor.member(), cursor.score())) {
                return;
            }
        }
    }

    /** A scan can stop early, and repeats nothing in a set that does not change. */
    private void walkSet(MemberSet set, Visitor visitor) {
        long cursor = 0;
        do {
            step.clear();
            cursor = set.scan(cursor, step);
            for (int i = 0; i < step.size(); i++) {
                if (!visitor.visit(set.member(step.get(i)).text(), SET_SCORE)) {
                    return;
                }
            }
        } while (cursor != 0);
    }

    private SortedSet openSorted(Entry entry) {
        return sorted.open(entry, entry.kind() == Kind.SORTED_SET_PACKED);
    }
}
