package dev.cinnabar.commands.pubsub;

import static java.util.stream.Collectors.joining;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.config.Config;
import dev.cinnabar.config.KeyspaceEvents;
import dev.cinnabar.config.KeyspaceEvents.Flag;
import dev.cinnabar.config.Settings;
import dev.cinnabar.keyspace.Event;
import java.util.List;

/** Publishes one loop's keyspace events, on the channels that {@code notify-keyspace-events} turns on. */
public final class Announcer {
    private final Config config;
    private final Subscriptions subscriptions;
    private final Publisher publisher;

    public Announcer(Workspace workspace) {
        config = workspace.config();
        subscriptions = Subscriptions.of(workspace.server());
        publisher = new Publisher(workspace);
    }

    /** Whether {@link #announce} could do anything with the names of a hash's fields. */
    public boolean wantsSubkeys() {
        if (!subscriptions.mayHearEvents()) {
            return false;
        }
        KeyspaceEvents enabled = config.get(Settings.NOTIFY_KEYSPACE_EVENTS);
        return enabled.has(Flag.SUBKEYSPACE_CHANNEL)
                || enabled.has(Flag.SUBKEYEVENT_CHANNEL)
                || enabled.has(Flag.SUBKEYSPACE_ITEM_CHANNEL)
                || enabled.has(Flag.SUBKEYSPACE_EVENT_CHANNEL);
    }

    public void announce(int database, Slice key, Event event, List<String> subkeys) {
        if (subscriptions.mayHearEvents()) {
            KeyspaceEvents enabled = config.get(Settings.NOTIFY_KEYSPACE_EVENTS);
            if (enabled.has(event.category())) {
                announceKey(enabled, database, key, event.name());
                announceSubkeys(enabled, database, key, event.name(), subkeys);
            }
        }
    }

    private void announceKey(KeyspaceEvents enabled, int database, Slice key, String event) {
        if (enabled.has(Flag.KEYSPACE_CHANNEL)) {
            publish("keyspace", database, key.toString(), event);
        }
        if (enabled.has(Flag.KEYEVENT_CHANNEL)) {
            publish("keyevent", database, event, key.toString());
        }
    }

    private void announceSubkeys(KeyspaceEvents enabled, int database, Slice name, String event, List<String> subkeys) {
        if (subkeys.isEmpty()) {
            return;
        }
        String key = name.toString();
        String list = subkeys.stream().map(Announcer::counted).collect(joining(","));
        if (enabled.has(Flag.SUBKEYSPACE_CHANNEL)) {
            publish("subkeyspace", database, key, event + "|" + list);
        }
        if (enabled.has(Flag.SUBKEYEVENT_CHANNEL)) {
            publish("subkeyevent", database, event, counted(key) + "|" + list);
        }
        // A line feed in the key would leave it open where the subkey begins.
        if (enabled.has(Flag.SUBKEYSPACE_ITEM_CHANNEL) && key.indexOf('\n') < 0) {
            subkeys.forEach(subkey -> publish("subkeyspaceitem", database, key + "\n" + subkey, event));
        }
        if (enabled.has(Flag.SUBKEYSPACE_EVENT_CHANNEL)) {
            publish("subkeyspaceevent", database, event + "|" + key, list);
        }
    }

    private void publish(String family, int database, String subject, String message) {
        publisher.publish(Slice.of("__" + family + "@" + database + "__:" + subject), Slice.of(message));
    }

    private static String counted(String name) {
        return name.length() + ":" + name;
    }
}
