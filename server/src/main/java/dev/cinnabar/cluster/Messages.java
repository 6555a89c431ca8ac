package dev.cinnabar.cluster;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Server;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.commands.pubsub.ClusterChannels;
import dev.cinnabar.net.Wire;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;

/**
 * What other nodes' clients have published, until the roaming token is free to deliver it. Past the bound, each link that
 * brings more is left unread until all is delivered, so the rest waits with its sender. Thread-safe.
 */
final class Messages {
    static final long MOST_BYTES = 16 << 20;

    private static final int MESSAGES_PER_TASK = 128;

    private record Message(Slice channel, Slice text, boolean toShard) {
        /** It keeps its whole packet. */
        int bytes() {
            return text.array().length;
        }
    }

    private final Server server;
    private final Queue<Message> waiting = new ArrayDeque<>();
    private final List<Wire> unread = new ArrayList<>();
    private long bytes;
    private boolean overflowed;

    Messages(Server server) {
        this.server = server;
    }

    synchronized long bytes() {
        return bytes;
    }

    synchronized void add(Slice channel, Slice text, boolean toShard) {
        if (waiting.isEmpty()) {
            server.roam(this::deliver);
        }
        Message message = new Message(channel, text, toShard);
        waiting.add(message);
        bytes += message.bytes();
        overflowed = bytes > MOST_BYTES;
    }

    /** Called after each read of a link. */
    synchronized void pace(Wire link) {
        if (overflowed) {
            overflowed = false;
            link.setReading(false);
            unread.add(link);
        }
    }

    private void deliver(Workspace workspace) {
        for (Message message : takeSome()) {
            ClusterChannels.deliver(workspace, message.channel, message.text, message.toShard);
        }
    }

    private synchronized List<Message> takeSome() {
        List<Message> taken = new ArrayList<>();
        while (taken.size() < MESSAGES_PER_TASK && !waiting.isEmpty()) {
            taken.add(waiting.remove());
            bytes -= taken.getLast().bytes();
        }
        if (waiting.isEmpty()) {
            overflowed = false;
            unread.forEach(link -> link.setReading(true));
            unread.clear();
        } else {
            server.roam(this::deliver);
        }
        return taken;
    }
}
