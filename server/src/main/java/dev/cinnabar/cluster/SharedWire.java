package dev.cinnabar.cluster;

import static java.util.Objects.requireNonNull;

import dev.cinnabar.net.SocketThread;
import dev.cinnabar.net.Wire;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A wire of the bus's thread that a command can use too. Both do so only in a turn of the {@link Cluster}. */
final class SharedWire implements Wire, Wire.Listener {
    private final Cluster cluster;
    private final SocketThread thread;

    /** A pipeline of PUBLISH gathers here, and then costs one task and a few writes. */
    private final List<byte[]> queued = new ArrayList<>();

    private long queuedBytes;
    private volatile @Nullable Wire wire;
    private @Nullable Listener listener;

    SharedWire(Cluster cluster, SocketThread thread) {
        this.cluster = cluster;
        this.thread = thread;
    }

    void attach(Wire real) {
        wire = real;
    }

    void reportTo(Listener target) {
        listener = target;
    }

    @Override
    public void send(byte[] bytes) {
        if (queued.isEmpty()) {
            later(this::passOn);
        }
        queued.add(bytes);
        queuedBytes += bytes.length;
    }

    @Override
    public long unsentBytes() {
        Wire real = wire;
        return queuedBytes + (real == null ? 0 : real.unsentBytes());
    }

    @Override
    public void setReading(boolean on) {
        later(real -> real.setReading(on));
    }

    @Override
    public String localHost() {
        return requireNonNull(wire).localHost();
    }

    @Override
    public String remoteHost() {
        return requireNonNull(wire).remoteHost();
    }

    @Override
    public void close() {
        listener = null;
        later(Wire::close);
    }

    @Override
    public void connected() {
        tell(Listener::connected);
    }

    @Override
    public void received(ByteBuffer data) {
        tell(target -> target.received(data));
        cluster.messages.pace(this);
    }

    @Override
    public void closed(String reason) {
        tell(target -> target.closed(reason));
    }

    private void passOn(Wire real) {
        real.sendAll(cluster.ask(_ -> {
            List<byte[]> packets = List.copyOf(queued);
            queued.clear();
            queuedBytes = 0;
            return packets;
        }));
    }

    private void later(Consumer<Wire> action) {
        thread.execute(() -> action.accept(requireNonNull(wire)));
    }

    private void tell(Consumer<Listener> event) {
        cluster.turn(_ -> {
            if (listener != null) {
                event.accept(listener);
            }
        });
    }
}
