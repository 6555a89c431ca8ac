package dev.cinnabar.commands.pubsub;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Client;
import dev.cinnabar.commands.ClientLine;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.keyspace.Guard;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** One client's subscriptions. It is attached to the client while there are any. The roaming token guards it. */
final class Subscriber implements Client.State {
    private final Client client;
    private final Subscriptions all;
    private final Set<Slice> channels = new LinkedHashSet<>();
    private final Set<Slice> patterns = new LinkedHashSet<>();
    private final Set<Slice> shardChannels = new LinkedHashSet<>();
    private long bytes;

    private Subscriber(Client client, Subscriptions all) {
        this.client = client;
        this.all = all;
    }

    static Subscriber of(Client client, Subscriptions all) {
        Subscriber attached = client.state(Subscriber.class);
        return attached != null ? attached : new Subscriber(client, all);
    }

    List<Slice> list(Topic topic) {
        return List.copyOf(names(topic));
    }

    /** The number that confirmations carry. Shard channels are counted apart from the rest. */
    int countBeside(Topic topic) {
        return topic == Topic.SHARD_CHANNEL ? shardChannels.size() : channels.size() + patterns.size();
    }

    void subscribe(Topic topic, Slice name, Guard guard) {
        if (!names(topic).contains(name)) {
            names(topic).add(all.add(topic, name, client, guard));
            bytes += Client.State.bytesFor(name);
        }
        if (!client.isSubscriber()) {
            client.setSubscriber(true);
            client.attach(Subscriber.class, this);
            all.subscribers.incrementAndGet();
        }
    }

    /** The client stays a subscriber, and can collect its last messages, until {@link #retireIfIdle}. */
    void unsubscribe(Topic topic, Slice name, Guard guard) {
        if (names(topic).remove(name)) {
            all.remove(topic, name, client, guard);
            bytes -= Client.State.bytesFor(name);
        }
    }

    void retireIfIdle() {
        if (client.isSubscriber() && channels.isEmpty() && patterns.isEmpty() && shardChannels.isEmpty()) {
            client.setSubscriber(false);
            client.detach(Subscriber.class);
            all.subscribers.decrementAndGet();
        }
    }

    @Override
    public void release(Workspace workspace) {
        for (Topic topic : Topic.values()) {
            list(topic)
                    .forEach(name -> unsubscribe(topic, name, workspace.keys().guard()));
        }
        retireIfIdle();
    }

    @Override
    public void describe(ClientLine line) {
        line.flag('P');
        for (Topic topic : Topic.values()) {
            line.field(topic.clientListField, names(topic).size());
        }
    }

    @Override
    public long bytes() {
        return bytes;
    }

    private Set<Slice> names(Topic topic) {
        return switch (topic) {
            case CHANNEL -> channels;
            case PATTERN -> patterns;
            case SHARD_CHANNEL -> shardChannels;
        };
    }
}
