package dev.cinnabar.commands.pubsub;

import static java.util.stream.Collectors.joining;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.config.Config;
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

    public void announce(int database, Slice key, Event event) {
        if (isHeard(event)) {
            publishKey(database, key.toString(), event.name());
        }
    }

    public void announceSubkeys(int database, Slice key, Event event, List<Slice> subkeys) {
        if (isHeard(event)) {
            publishSubkeys(database, key.toString(), event.name(), subkeys);
        }
    }

    private boolean isHeard(Event event) {
        return subscriptions.mayHearEvents() && isOn(event.category());
    }

    private boolean isOn(Flag flag) {
        return config.get(Settings.NOTIFY_KEYSPACE_EVENTS).has(flag);
    }

    private void publishKey(int database, String key, String event) {
        if (isOn(Flag.KEYSPACE_CHANNEL)) {
            publish("keyspace", database, key, event);
        }
        if (isOn(Flag.KEYEVENT_CHANNEL)) {
            publish("keyevent", database, event, key);
        }
    }

    private void publishSubkeys(int database, String key, String event, List<Slice> subkeys) {
        String list = subkeys.stream().map(subkey -> counted(subkey.toString())).collect(joining(","));
        if (isOn(Flag.SUBKEYSPACE_CHANNEL)) {
            publish("subkeyspace", database, key, event + "|" + list);
        }
        if (isOn(Flag.SUBKEYEVENT_CHANNEL)) {
            publish("subkeyevent", database, event, counted(key) + "|" + list);
        }
        // A line feed in the key would leave it open where the subkey begins.
        if (isOn(Flag.SUBKEYSPACE_ITEM_CHANNEL) && key.indexOf('\n') < 0) {
            subkeys.forEach(subkey -> publish("subkeyspaceitem", database, key + "\n" + subkey, event));
        }
        if (isOn(Flag.SUBKEYSPACE_EVENT_CHANNEL)) {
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
