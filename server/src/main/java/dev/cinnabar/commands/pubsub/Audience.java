package dev.cinnabar.commands.pubsub;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Client;
import dev.cinnabar.resp.ReplyWriter;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The subscribers of one channel or pattern. {@link Subscriptions} says what guards it. */
final class Audience {
    final Slice name;

    /** How each of its messages begins: the push marker, the word for the topic, and the name. */
    final byte[] heading;

    private final Set<Client> members = LinkedHashSet.newLinkedHashSet(1);

    /** Shared by all messages between two changes. Several publishers of events may make it at once. */
    private volatile Client @Nullable [] roll;

    Audience(Topic topic, Slice name) {
        this.name = name.copy();
        ReplyWriter encoder = new ReplyWriter(_ -> {});
        encoder.setResp3(true);
        encoder.push(topic == Topic.PATTERN ? 4 : 3);
        encoder.bulk(topic.message);
        encoder.bulk(name);
        heading = encoder.take();
    }

    int size() {
        return members.size();
    }

    void add(Client client) {
        members.add(client);
        roll = null;
    }

    void remove(Client client) {
        members.remove(client);
        roll = null;
    }

    /** The present members, in an array that never changes. */
    Client[] roll() {
        Client[] known = roll;
        if (known == null) {
            known = members.toArray(new Client[0]);
            roll = known;
        }
        return known;
    }
}
