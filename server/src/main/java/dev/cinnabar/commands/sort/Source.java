package dev.cinnabar.commands.sort;

import static java.util.Objects.requireNonNull;

import dev.cinnabar.bytes.Item;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.commands.lists.Lists;
import dev.cinnabar.commands.sets.Sets;
import dev.cinnabar.commands.sortedsets.SortedSets;
import dev.cinnabar.keyspace.Entry;
import dev.cinnabar.keyspace.Keyspace;
import dev.cinnabar.keyspace.Kind;
import dev.cinnabar.keyspace.Type;
import dev.cinnabar.resp.CommandException;
import dev.cinnabar.structures.list.End;
import dev.cinnabar.structures.list.ListCursor;
import dev.cinnabar.structures.list.ListView;
import dev.cinnabar.structures.set.MemberSet;
import dev.cinnabar.structures.sorted.Cursor;
import dev.cinnabar.structures.sorted.SortedSet;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** The elements of a list, set or sorted set, in the order that it keeps them. */
final class Source {
    private final Keyspace keys;
    private final Lists lists;
    private final Sets sets;
    private final SortedSets sortedSets;
    private final Item item = new Item();

    Source(Workspace workspace) {
        keys = workspace.keys();
        lists = new Lists(workspace);
        sets = new Sets(workspace);
        sortedSets = new SortedSets(workspace);
    }

    /** As in Redis, a sorted set leaves its packed form for good, which shows in its encoding and in the order of ZSCAN. */
    @Nullable
    Entry read(Slice key) {
        Entry entry = keys.read(key);
        if (entry != null && entry.kind() == Kind.SORTED_SET_PACKED) {
            entry = requireNonNull(keys.write(key));
            sortedSets.open(entry).unpack();
            entry.setKind(Kind.SORTED_SET_TREE);
        }
        return entry;
    }

    /** Throws WRONGTYPE for any other value. */
    long size(Entry entry) {
        return switch (entry.type()) {
            case LIST -> lists.open(entry).size();
            case SET -> sets.open(entry).size();
            case SORTED_SET -> sortedSets.open(entry).size();
            default -> throw CommandException.wrongType();
        };
    }

    /** Passes over some elements and visits the next, at least one. A set has no backward order, and ignores that. */
    void walk(Entry entry, long skipped, long count, boolean backwards, Consumer<Item> visitor) {
        if (entry.type() == Type.LIST) {
            ListView list = lists.open(entry);
            ListCursor cursor =
                    backwards ? list.cursor(list.size() - 1 - skipped, End.LEFT) : list.cursor(skipped, End.RIGHT);
            for (long i = 0; i < count; i++) {
                visitor.accept(
                        cursor.next().isText() ? item.of(cursor.read(item.scratch())) : item.of(cursor.integer()));
            }
        } else if (entry.type() == Type.SORTED_SET) {
            SortedSet set = sortedSets.open(entry);
            Cursor cursor = set.range(backwards ? set.size() - skipped - count : skipped, count, backwards);
            while (cursor.next()) {
                visitor.accept(item.of(cursor.member()));
            }
        } else {
            walk(sets.open(entry), skipped, count, visitor);
        }
    }

    private static void walk(MemberSet set, long skipped, long count, Consumer<Item> visitor) {
        set.members().forEach(new LongConsumer() {
            private long index = -skipped;

            @Override
            public void accept(long handle) {
                if (index >= 0 && index < count) {
                    visitor.accept(set.member(handle));
                }
                index++;
            }
        });
    }
}
