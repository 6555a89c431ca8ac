package dev.cinnabar.simulation;

import dev.cinnabar.net.Address;
import dev.cinnabar.net.Wire;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.function.Function;

/** One end of a simulated connection, with the packets that are on their way from it to the other. */
final class End implements Wire {
    private static final long RETRANSMIT_MILLIS = 200;

    private record Packet(long dueMillis, int bytes, Runnable arrival) {}

    private final Simulation simulation;
    private final Node node;
    private final Queue<Packet> outgoing = new ArrayDeque<>(1);
    private End peer;
    private Listener listener;
    private boolean open;
    private boolean transmitting;
    private boolean reading = true;
    private long unsentBytes;

    private End(Simulation simulation, Node node) {
        this.simulation = simulation;
        this.node = node;
    }

    static End dial(Simulation simulation, Node from, Address address, Listener listener) {
        Node to = simulation.network().find(address.host());
        End caller = new End(simulation, from);
        caller.peer = new End(simulation, to == null ? from : to);
        caller.peer.peer = caller;
        caller.listener = listener;
        caller.open();
        caller.post(0, () -> caller.peer.answer(to == null ? null : to.ports.get(address.port())));
        return caller;
    }

    @Override
    public void send(byte[] bytes) {
        if (open) {
            post(bytes.length, () -> peer.receive(bytes));
        }
    }

    @Override
    public void sendAll(List<byte[]> pieces) {
        send(Simulation.join(pieces));
    }

    @Override
    public long unsentBytes() {
        return unsentBytes;
    }

    @Override
    public void setReading(boolean on) {
        reading = on;
    }

    @Override
    public String localHost() {
        return node.host();
    }

    @Override
    public String remoteHost() {
        return peer.node.host();
    }

    /** As with a socket, what is already on its way may still arrive. */
    @Override
    public void close() {
        if (open) {
            forget();
            post(0, () -> peer.end("Connection closed by the peer"));
        }
    }

    /** Ends without a word to the peer. */
    void vanish() {
        forget();
        outgoing.clear();
    }

    void sever() {
        simulation.trace("break a connection between " + node + " and " + peer.node);
        peer.outgoing.clear();
        end("Connection reset by peer");
        reset();
    }

    private void open() {
        open = true;
        node.ends.add(this);
    }

    private void forget() {
        if (open) {
            open = false;
            node.ends.remove(node.ends.lastIndexOf(this)); // Most ends that close are young.
        }
    }

    private void answer(Function<Wire, Listener> acceptor) {
        if (acceptor == null) {
            post(0, () -> peer.end("Connection refused"));
            return;
        }
        open();
        post(0, () -> {
            if (peer.open) {
                peer.listener.connected();
            }
        });
        listener = acceptor.apply(this);
    }

    private void receive(byte[] bytes) {
        if (!open) {
            reset();
        }
        for (int at = 0; open && at < bytes.length; ) {
            int rest = bytes.length - at;
            int length =
                    simulation.random().nextInt(4) == 0 ? simulation.random().nextInt(rest) + 1 : rest;
            listener.received(ByteBuffer.wrap(bytes, at, length).asReadOnlyBuffer());
            at += length;
        }
    }

    private void reset() {
        if (peer.open) {
            post(0, () -> peer.end("Connection reset by peer"));
        }
    }

    private void end(String reason) {
        if (open) {
            vanish();
            listener.closed(reason);
        }
    }

    private void post(int bytes, Runnable arrival) {
        long delay = simulation.network().nextDelayMillis();
        outgoing.add(new Packet(simulation.now() + delay, bytes, arrival));
        unsentBytes += bytes;
        if (!transmitting) {
            transmitting = true;
            simulation.after(delay, this::transmit);
        }
    }

    private void transmit() {
        while (!outgoing.isEmpty()) {
            long early = outgoing.peek().dueMillis - simulation.now();
            if (early > 0 || !simulation.network().carries(node, peer.node) || (peer.open && !peer.reading)) {
                retransmit(early > 0 ? early : RETRANSMIT_MILLIS);
                return;
            }
            Packet packet = outgoing.remove();
            unsentBytes -= packet.bytes;
            packet.arrival.run();
        }
        transmitting = false;
    }

    private void retransmit(long millis) {
        if (open || peer.open) {
            simulation.after(millis, this::transmit);
        } else {
            outgoing.clear(); // Nobody is left to notice.
            transmitting = false;
        }
    }
}
