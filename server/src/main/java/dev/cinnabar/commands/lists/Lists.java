package dev.cinnabar.commands.lists;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.DebugSwitches;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.config.Config;
import dev.cinnabar.config.KeyspaceEvents.Flag;
import dev.cinnabar.config.Settings;
import dev.cinnabar.keyspace.Entry;
import dev.cinnabar.keyspace.Event;
import dev.cinnabar.keyspace.Keyspace;
import dev.cinnabar.keyspace.Kind;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.CommandException;
import dev.cinnabar.resp.ReplyWriter;
import dev.cinnabar.structures.list.BlockLimits;
import dev.cinnabar.structures.list.End;
import dev.cinnabar.structures.list.ListCursor;
import dev.cinnabar.structures.list.ListView;

/** Joins a {@link ListView} to the keyspace. It shows one list at a time: the one last opened. */
public final class Lists {
    private final Keyspace keys;

    private final Config config;
    private final DebugSwitches switches;
    private final ListView list;
    private BlockLimits limits = new BlockLimits(0);

    public Lists(Workspace workspace) {
        keys = workspace.keys();

        config = workspace.config();
        switches = DebugSwitches.of(workspace.server());
        list = new ListView(workspace.allocator());
    }

    public static Kind kindOf(ListView view) {
        return view.isChained() ? Kind.LIST_CHAIN : Kind.LIST_PACKED;
    }

    static Event event(String name) {
        return new Event(Flag.LIST, name);
    }

    static End parseEnd(Arguments args, int index, String left, String right) {
        if (args.is(index, left)) {
            return End.LEFT;
        }
        if (args.is(index, right)) {
            return End.RIGHT;
        }
        throw CommandException.syntax();
    }

    public ListView open(Entry entry) {
        return list.open(entry, entry.kind() == Kind.LIST_CHAIN);
    }

    public BlockLimits limits() {
        int setting = config.get(Settings.LIST_MAX_LISTPACK_SIZE);
        int loneElementBytes = switches.loneListElementBytes;
        if (setting != limits.setting() || loneElementBytes != limits.loneElementBytes()) {
            limits = new BlockLimits(setting, loneElementBytes);
        }
        return limits;
    }

    /** Makes a key with an empty list, to which the caller adds this element. */
    Entry create(Slice key, Slice first) {
        Entry entry = keys.create(key, Kind.LIST_PACKED, list.bytesToHold(first));
        list.create(entry);
        return entry;
    }

    /** Opens a list that is about to get this many elements, with this much text between them. */
    ListView openToGrow(Entry entry, long elements, long textBytes) {
        open(entry).expect(elements, textBytes, limits());
        entry.setKind(kindOf(list));
        return list;
    }

    /** Ends a command that may have made the open list smaller. */
    void shrunk(Slice key, Entry entry, Event event, long changes) {
        boolean emptied = list.size() == 0;
        if (!emptied && list.isChained()) {
            list.packIfShrunk(limits());
            entry.setKind(kindOf(list));
        }
        keys.changed(key, event, changes);
        if (emptied) {
            keys.deleteEmptied(key, entry);
        }
    }

    void replyArray(ListCursor cursor, long count, ReplyWriter reply) {
        reply.array(count);
        cursor.send(count, reply);
    }
}
