package dev.cinnabar.replication;

import dev.cinnabar.commands.Call;
import dev.cinnabar.commands.Client;
import dev.cinnabar.commands.ClientLine;
import dev.cinnabar.commands.Loop;
import dev.cinnabar.commands.Preferences;
import dev.cinnabar.commands.RawLink;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.config.Settings;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * A client that is a replica, or has begun to say so with REPLCONF. Its own loop moves its bytes to its socket, one burst at
 * a time, and the next only when that has gone. So a stalled replica costs nothing but its place in the backlog.
 */
final class ReplicaClient implements Client.State, Downlink.Outlet {
    private static final int PIECE_BYTES = 64 * 1024;
    private static final int BURST_BYTES = 512 * 1024;

    final Downlink.Traits traits = new Downlink.Traits();

    /** How often its PSYNC has been put off. */
    int waits;

    private final Replication replication;
    private final Client client;
    private final RawLink link;
    private final Loop loop;
    private final Runnable pump = this::pump;

    /** The wake-ups since it last found nothing to send. While there are any, a pump is due or a burst is on its way. */
    private final AtomicLong wakes = new AtomicLong();

    private byte[] piece = {};
    private @Nullable Downlink downlink;
    private long heardBytes;

    private ReplicaClient(Replication replication, Call call) {
        this.replication = replication;
        client = call.client();
        link = (RawLink) client.link();
        loop = call.workspace().loop();
        String address = link.remoteAddress();
        traits.host = address.substring(0, address.lastIndexOf(':')).replaceAll("[\\[\\]]", "");
    }

    static ReplicaClient of(Replication replication, Call call) {
        ReplicaClient replica = call.client().state(ReplicaClient.class);
        if (replica == null) {
            replica = new ReplicaClient(replication, call);
            call.client().attach(ReplicaClient.class, replica);
        }
        return replica;
    }

    /** Exclusively. From now on its requests get no replies, which would break the stream. */
    void serve(String id, long offset) {
        downlink = replication.replicator.serve(traits, this, id, offset);
        piece = new byte[PIECE_BYTES];
        client.preferences().replies = Preferences.Replies.OFF;
        replication.server.clients().markAsReplica(client);
        if (replication.server.config().get(Settings.REPLICATION.disableTcpNodelay)) {
            link.allowDelay();
        }
    }

    void acknowledge(long offset, long syncedOffset) {
        Downlink served = downlink;
        if (served != null) {
            replication.turn(() -> replication.replicator.acknowledge(served, offset, syncedOffset));
        }
    }

    @Override
    public void wake() {
        if (wakes.getAndIncrement() == 0) {
            loop.execute(pump);
        }
    }

    @Override
    public boolean hasSpoken() {
        long before = heardBytes;
        heardBytes = client.traffic().inputBytes; // Its idle time will not do, as output that moves resets that too.
        return heardBytes != before;
    }

    @Override
    public void closeWhenSent() {
        link.closeAfterReply();
    }

    @Override
    public void close() {
        link.close();
    }

    @Override
    public void release(Workspace workspace) {
        Downlink served = downlink;
        if (served != null) {
            link.close(); // After RESET it could never again tell replies from the stream.
            replication.turn(() -> replication.replicator.downlinks.remove(served));
        }
    }

    @Override
    public void describe(ClientLine line) {
        if (downlink != null) {
            line.flag('S');
        }
    }

    private void pump() {
        long seen = wakes.get();
        if (sendBurst() > 0) {
            link.whenSent(() -> loop.execute(pump));
        } else if (wakes.addAndGet(-seen) > 0) {
            loop.execute(pump);
        }
    }

    private int sendBurst() {
        int sent = 0;
        for (int length; sent < BURST_BYTES && (length = nextPiece()) > 0; sent += length) {
            link.send(piece, length);
        }
        return sent;
    }

    private int nextPiece() {
        synchronized (replication) {
            if (downlink == null || client.hasLeft()) {
                return 0;
            }
            try {
                return downlink.fill(piece);
            } catch (IOException problem) {
                replication.replicator.downlinks.drop(
                        downlink, "its data could not be read back from disk: " + problem);
                return 0;
            }
        }
    }
}
