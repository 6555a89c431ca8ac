package dev.cinnabar.cluster.moves;

import dev.cinnabar.commands.Call;
import dev.cinnabar.commands.Client;
import dev.cinnabar.commands.ClientLine;
import dev.cinnabar.commands.RawLink;
import dev.cinnabar.commands.Workspace;
import java.io.IOException;

/** A connection that the receiver of a move has made, as the source sends on it. Any thread may use it. */
final class Outlet implements Client.State {
    private static final long ROOM_BYTES = 2 << 20;
    private static final long GLANCE_MILLIS = 50;

    private final Client client;
    private final RawLink link;
    private final Workspace workspace;
    private long unsentBytes;
    private volatile boolean closed;

    /** Made by the client's own command. */
    Outlet(Call call) {
        client = call.client();
        link = (RawLink) client.link();
        workspace = call.workspace();
        client.attach(Outlet.class, this);
    }

    boolean isOf(Client other) {
        return client.equals(other);
    }

    boolean isClosed() {
        return closed;
    }

    synchronized long unsentBytes() {
        return unsentBytes;
    }

    /** It keeps the array. */
    synchronized void send(byte[] bytes) {
        unsentBytes += bytes.length;
        workspace.loop().execute(() -> {
            if (!closed) {
                link.send(bytes, bytes.length);
                link.whenSent(() -> sent(bytes.length));
            }
        });
    }

    /** Not for a loop's thread. */
    synchronized void awaitRoom(long limitMillis) throws IOException, InterruptedException {
        for (long waited = 0; !closed && !workspace.server().lifetime().isOver(); waited += GLANCE_MILLIS) {
            long before = unsentBytes;
            if (before < ROOM_BYTES) {
                return;
            } else if (waited > limitMillis) {
                throw new IOException("the destination has stopped reading");
            }
            wait(GLANCE_MILLIS);
            waited = unsentBytes == before ? waited : 0;
        }
        throw new IOException("the connection is closed");
    }

    /** Keeps the {@code timeout} setting from closing it. */
    void keepOpen() {
        workspace
                .loop()
                .execute(() ->
                        client.noteActivity(workspace.server().store().clock().millis()));
    }

    void close() {
        closed = true;
        link.close();
    }

    @Override
    public void release(Workspace owner) {
        closed = true;
    }

    @Override
    public void describe(ClientLine line) {
        line.flag('g');
    }

    private synchronized void sent(int length) {
        unsentBytes -= length;
        notifyAll();
    }
}
