package dev.cinnabar.commands.sortedsets;

import dev.cinnabar.bytes.KeyHasher;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Declarations;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.config.Config;
import dev.cinnabar.config.Settings;
import dev.cinnabar.keyspace.Entry;
import dev.cinnabar.keyspace.Event;
import dev.cinnabar.keyspace.Keyspace;
import dev.cinnabar.keyspace.Kind;
import dev.cinnabar.keyspace.Type;
import dev.cinnabar.memory.Memory;
import dev.cinnabar.resp.ReplyWriter;
import dev.cinnabar.structures.LoosePayload;
import dev.cinnabar.structures.Prefixed;
import dev.cinnabar.structures.sorted.Cursor;
import dev.cinnabar.structures.sorted.Draft;
import dev.cinnabar.structures.sorted.SortedSet;

/** What the commands for sorted sets and positions share: one view, and the ways from a key to it and from it to a reply. */
public final class SortedSets {
    private final Keyspace keys;
    private final Memory memory;
    private final SortedSet view;
    private final Draft draft;
    private final LoosePayload result;
    private final SortedSet.Limits limits;

    public record ConfiguredLimits(Config config) implements SortedSet.Limits {
        @Override
        public long members() {
            return config.get(Settings.ZSET_MAX_LISTPACK_ENTRIES);
        }

        @Override
        public long memberBytes() {
            return config.get(Settings.ZSET_MAX_LISTPACK_VALUE);
        }
    }

    public SortedSets(Workspace workspace) {
        KeyHasher hasher = workspace.server().store().hasher();
        keys = workspace.keys();
        memory = workspace.memory();
        view = new SortedSet(workspace.allocator(), hasher);
        draft = new Draft(workspace.allocator(), hasher);
        result = new LoosePayload(workspace.allocator());
        limits = new ConfiguredLimits(workspace.config());
    }

    public static void declare(Declarations all) {
        all.layout(Kind.SORTED_SET_TREE, TreeLayout::new);
        MemberCommands.declare(all);
        RangeCommands.declare(all);
        PopCommands.declare(all);
        AlgebraCommands.declare(all);
        SamplingCommands.declare(all);
    }

    public static Kind kind(boolean packed) {
        return packed ? Kind.SORTED_SET_PACKED : Kind.SORTED_SET_TREE;
    }

    public SortedSet.Limits limits() {
        return limits;
    }

    public SortedSet open(Entry entry) {
        return view.open(entry, entry.kind() == Kind.SORTED_SET_PACKED);
    }

    /** A missing key reads as an empty set. */
    public SortedSet read(Slice key) {
        Entry entry = keys.read(key, Type.SORTED_SET);
        return entry == null ? view.openEmpty() : open(entry);
    }

    /** Removes the ranks and reports that. All of them go with the key, which is quick at any size. */
    void removeRange(Slice key, Entry entry, long firstRank, long count, Event event) {
        SortedSet set = open(entry);
        if (count == set.size()) {
            keys.changed(key, event, count);
            keys.deleteEmptied(key, entry);
        } else if (count > 0) {
            set.removeRange(firstRank, count);
            keys.changed(key, event, count);
        }
    }

    public Draft draft() {
        return draft;
    }

    /** Puts the draft in place of whatever the key holds, or deletes the key if the draft is empty. Returns its size. */
    public long store(Slice key, Draft finished, Event event) {
        long size = finished.view().size();
        if (size > 0) {
            keys.values().storeResult(key, kind(finished.moveTo(result, limits)), result, event);
        } else {
            keys.values().storeEmptyResult(key);
        }
        return size;
    }

    public void replyMember(ReplyWriter reply, long entry) {
        Prefixed.send(memory, entry, reply);
    }

    void replyRange(ReplyWriter reply, Listing listing, Cursor cursor) {
        listing.begin(reply, cursor.length());
        while (cursor.next()) {
            replyEntry(reply, listing, cursor.loadedEntry(), cursor.score());
        }
    }

    void replyEntry(ReplyWriter reply, Listing listing, long entry, double score) {
        if (listing == Listing.PAIRS) {
            reply.array(2);
        }
        replyMember(reply, entry);
        if (listing != Listing.MEMBERS) {
            reply.real(score);
        }
    }
}
