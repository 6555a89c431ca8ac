package dev.cinnabar.commands.pubsub;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Client;
import dev.cinnabar.commands.Server;
import dev.cinnabar.keyspace.Guard;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Who listens to what, on all loops. The roaming token guards it.
 *
 * <p>Keyspace events are published without the token, under the lock of their key. So a change that bears on them, to a
 * pattern or to a channel that starts with two underscores, takes every stripe as well.
 */
public final class Subscriptions {
    /** Passes a client's message on to the other nodes of a cluster. */
    public interface Relay {
        void publish(Slice channel, Slice message, boolean toShard);
    }

    volatile @Nullable Relay relay;
    final AtomicInteger subscribers = new AtomicInteger();
    private final Map<Slice, Audience> channels = new ConcurrentHashMap<>();
    private final Map<Slice, Audience> patterns = new LinkedHashMap<>();
    private final Map<Slice, Audience> shardChannels = new ConcurrentHashMap<>();
    private int eventAudiences;

    private Subscriptions() {}

    public static Subscriptions of(Server server) {
        return server.feature(Subscriptions.class, _ -> new Subscriptions());
    }

    Map<Slice, Audience> audiences(Topic topic) {
        return switch (topic) {
            case CHANNEL -> channels;
            case PATTERN -> patterns;
            case SHARD_CHANNEL -> shardChannels;
        };
    }

    /** False if no event could reach anyone. The caller holds a stripe. */
    boolean mayHearEvents() {
        return eventAudiences > 0;
    }

    /** Returns a lasting copy of the name. */
    Slice add(Topic topic, Slice name, Client client, Guard guard) {
        boolean hearsEvents = holdOffEvents(topic, name, guard);
        Audience audience = audiences(topic).get(name);
        if (audience == null) {
            audience = new Audience(topic, name);
            audiences(topic).put(audience.name, audience);
            if (hearsEvents) {
                eventAudiences++;
            }
        }
        audience.add(client);
        return audience.name;
    }

    void remove(Topic topic, Slice name, Client client, Guard guard) {
        boolean hearsEvents = holdOffEvents(topic, name, guard);
        Audience audience = Objects.requireNonNull(audiences(topic).get(name));
        audience.remove(client);
        if (audience.size() == 0) {
            audiences(topic).remove(name);
            if (hearsEvents) {
                eventAudiences--;
            }
        }
    }

    /** Returns false, having done nothing, if no event can go to this name. */
    private static boolean holdOffEvents(Topic topic, Slice name, Guard guard) {
        boolean hearsEvents = topic == Topic.PATTERN
                || (topic == Topic.CHANNEL && name.length() > 2 && name.byteAt(0) == '_' && name.byteAt(1) == '_');
        if (hearsEvents) {
            guard.requireAll();
        }
        return hearsEvents;
    }
}
