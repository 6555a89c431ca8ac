package dev.cinnabar.commands;

import dev.cinnabar.config.Config;
import dev.cinnabar.config.OutputLimits;
import dev.cinnabar.config.Settings;
import dev.cinnabar.resp.ReplyWriter;
import java.util.List;

/**
 * Carries pushes from any loop to any client's {@link Inbox}. One lock, under which nothing else is awaited, gives all
 * pushes one order and keeps those of a command together.
 *
 * <p>A push is encoded once, in RESP3, and shared by all its receivers. RESP2 differs in the first byte alone.
 */
public final class Post {
    @SuppressWarnings("ArrayRecordComponent") // Parcels are never compared, and their arrays never change.
    record Parcel(Client[] receivers, byte[] message) {}

    /** Not sent, but says that its receiver was a subscriber when the pushes before it were made. */
    static final byte[] END_OF_SUBSCRIPTION = {};

    private static final byte PUSH_MARKER = '>';

    private final Config config;

    Post(Config config) {
        this.config = config;
    }

    /** Queues a late reply, which keeps its place among the pushes. The caller sees to it that it is collected. */
    public synchronized void sendReply(Client client, byte[] reply) {
        client.inbox().add(reply, 0);
    }

    /** Writes out what waits for the client. Only its own loop may call this, and only between replies. */
    public void collect(Client client, ReplyWriter out) {
        if (client.inbox().isEmpty()) {
            return;
        }
        List<byte[]> messages = take(client);
        int heard = client.isSubscriber() ? messages.size() : messages.lastIndexOf(END_OF_SUBSCRIPTION);
        for (int i = 0; i < messages.size(); i++) {
            byte[] message = messages.get(i);
            if (message.length == 0 || message[0] != PUSH_MARKER || client.isResp3()) {
                out.raw(message);
            } else if (i < heard) { // Any other RESP2 client would mistake it for a reply.
                out.rawAsArray(message);
            }
        }
    }

    /** Adds to {@code toWake} the clients whose loops must be told. */
    synchronized void deliver(List<Parcel> parcels, List<Client> toWake) {
        OutputLimits limits = config.get(Settings.CLIENT_OUTPUT_BUFFER_LIMIT);
        for (Parcel parcel : parcels) {
            for (Client client : parcel.receivers) {
                if (client.inbox().add(parcel.message, client.limitAmong(limits).hardBytes())) {
                    toWake.add(client);
                }
            }
        }
    }

    private synchronized List<byte[]> take(Client client) {
        return client.inbox().take();
    }
}
