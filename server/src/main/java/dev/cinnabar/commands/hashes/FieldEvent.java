package dev.cinnabar.commands.hashes;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.config.Config;
import dev.cinnabar.config.KeyspaceEvents.Flag;
import dev.cinnabar.config.Settings;
import dev.cinnabar.keyspace.Event;
import dev.cinnabar.keyspace.Keyspace;
import java.util.ArrayList;
import java.util.List;

/** Gathers the fields to which one thing happened in a command, and then announces them as one keyspace event. */
final class FieldEvent {
    private final Keyspace keys;
    private final Config config;
    private final Event event;
    private List<Slice> fields = new ArrayList<>();
    private int count;

    FieldEvent(Workspace workspace, String name) {
        keys = workspace.keys();
        config = workspace.config();
        event = new Event(Flag.HASH, name);
    }

    void add(Slice field) {
        count++;
        if (config.get(Settings.NOTIFY_KEYSPACE_EVENTS).namesSubkeys()) {
            fields.add(field.copy());
        }
    }

    int count() {
        return count;
    }

    /** Does nothing, and returns false, if no field was added. */
    boolean announce(Slice key) {
        if (count == 0) {
            return false;
        }
        keys.announce(key, event);
        if (!fields.isEmpty()) {
            keys.announceSubkeys(key, event, fields);
        }
        clear();
        return true;
    }

    void clear() {
        count = 0;
        if (!fields.isEmpty()) {
            fields = new ArrayList<>();
        }
    }
}
