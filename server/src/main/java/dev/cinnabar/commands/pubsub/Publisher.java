package dev.cinnabar.commands.pubsub;

import dev.cinnabar.bytes.Glob;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Client;
import dev.cinnabar.commands.Outbox;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.resp.ReplyWriter;
import java.util.Map;

/** One loop's tool for publishing. It encodes a message once for a channel, and once for each pattern that matches. */
public final class Publisher {
    private final Subscriptions subscriptions;
    private final Outbox outbox;
    private final ReplyWriter encoder;

    public Publisher(Workspace workspace) {
        subscriptions = Subscriptions.of(workspace.server());
        outbox = workspace.outbox();
        encoder = workspace.newReplyWriter();
    }

    /** Returns the number of deliveries. */
    public long publish(Slice channel, Slice message) {
        long deliveries = publish(Topic.CHANNEL, channel, message);
        Map<Slice, Audience> patterns = subscriptions.audiences(Topic.PATTERN);
        if (patterns.isEmpty()) {
            return deliveries;
        }
        for (Audience audience : patterns.values()) {
            if (Glob.matches(audience.name, channel, false)) {
                deliveries += send(Topic.PATTERN, audience, channel, message);
            }
        }
        return deliveries;
    }

    /** Reaches only those who subscribed to exactly this name. */
    int publish(Topic topic, Slice channel, Slice message) {
        Audience audience = subscriptions.audiences(topic).get(channel);
        return audience == null ? 0 : send(topic, audience, channel, message);
    }

    private int send(Topic topic, Audience audience, Slice channel, Slice message) {
        encoder.reset();
        encoder.raw(audience.heading);
        if (topic == Topic.PATTERN) {
            encoder.bulk(channel);
        }
        encoder.bulk(message);
        Client[] receivers = audience.roll();
        outbox.add(receivers, encoder.take());
        return receivers.length;
    }
}
