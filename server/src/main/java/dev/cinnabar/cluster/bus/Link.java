package dev.cinnabar.cluster.bus;

import static java.util.Objects.requireNonNull;

import dev.cinnabar.net.Wire;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One connection of the bus, which it cuts into packets. Two nodes have two: each pings over the one that it opened. */
public final class Link implements Wire.Listener {
    interface Owner {
        void connected(Link link);

        void received(Link link, byte[] packet) throws ProtocolException;

        void lost(Link link, String reason);
    }

    private final Owner owner;
    private final long createdAt;

    /** The address of the node that opened an inbound link. Null for an outbound one. */
    final @Nullable String callerIp;

    /** Null for an inbound link until a known node has spoken on it. */
    @Nullable
    Member member;

    /** Whether a packet has come over it. */
    boolean hasSpoken;

    int unansweredPings;

    /** What the last answer to a PING claimed. */
    SlotSet answeredSlots = SlotSet.NONE;

    private @Nullable Wire wire;
    private boolean connected;
    private boolean closed;

    /** The start of the next packet. It grows with what arrives, not with what the packet claims. */
    private @Nullable ByteBuffer partial;

    Link(Owner owner, long now, @Nullable String callerIp) {
        this.owner = owner;
        this.callerIp = callerIp;
        createdAt = now;
        connected = callerIp != null;
    }

    void attach(Wire opened) {
        wire = opened;
    }

    public long createdAt() {
        return createdAt;
    }

    public long unsentBytes() {
        return requireNonNull(wire).unsentBytes();
    }

    boolean isInbound() {
        return callerIp != null;
    }

    boolean isConnected() {
        return connected;
    }

    String localIp() {
        return requireNonNull(wire).localHost();
    }

    void send(List<byte[]> packet) {
        if (!closed) {
            requireNonNull(wire).sendAll(packet);
        }
    }

    void close() {
        closed = true;
        requireNonNull(wire).close();
        if (member != null && equals(member.outbound)) {
            member.outbound = null;
        } else if (member != null && equals(member.inbound)) {
            member.inbound = null;
        }
    }

    @Override
    public void connected() {
        connected = true;
        owner.connected(this);
    }

    @Override
    public void received(ByteBuffer data) {
        try {
            while (data.hasRemaining() && !closed) {
                take(data);
            }
        } catch (ProtocolException e) {
            closed(String.valueOf(e.getMessage()));
        }
    }

    @Override
    public void closed(String reason) {
        close();
        owner.lost(this, reason);
    }

    private void take(ByteBuffer data) throws ProtocolException {
        ByteBuffer packet = partial == null ? ByteBuffer.allocate(Format.PREFIX_BYTES) : partial;
        if (!packet.hasRemaining()) {
            long wanted = Math.max(2L * packet.capacity(), (long) packet.capacity() + data.remaining());
            packet = ByteBuffer.allocate((int) Math.min(wanted, PacketReader.length(packet)))
                    .put(packet.flip());
        }
        int step = Math.min(packet.remaining(), data.remaining());
        packet.put(data.slice(data.position(), step));
        data.position(data.position() + step);
        boolean whole = !packet.hasRemaining() && packet.capacity() == PacketReader.length(packet);
        partial = whole ? null : packet;
        if (whole) {
            owner.received(this, packet.array());
        }
    }
}
