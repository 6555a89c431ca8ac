package dev.cinnabar.cluster.bus;

import dev.cinnabar.bytes.Slice;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Composes and sends this node's packets. No packet states an epoch, vote or role of this node that is not on disk. */
final class Messenger {
    private static final int LEAST_RUMOURS = 3;
    private static final int MEMBERS_PER_RUMOUR = 10;

    /** What a restart must not forget. */
    private record Promise(
            long configEpoch, long lastVoteEpoch, @Nullable Member primary, SlotSet slots) {}

    private final Host host;
    private final Topology topology;
    private final Traffic traffic;
    private final Supplier<Packet.Extensions> extensions;
    private @Nullable Promise saved;
    private long savedVersion = -1;

    /** Every PING names all of these, so that a majority can agree quickly. */
    final Set<Member> suspects = new LinkedHashSet<>();

    boolean seesClusterUp;
    boolean paused;

    Messenger(Host host, Topology topology, Traffic traffic, Supplier<Packet.Extensions> extensions) {
        this.host = host;
        this.topology = topology;
        this.traffic = traffic;
        this.extensions = extensions;
    }

    void saveIfChanged() {
        if (savedVersion != topology.version()) {
            host.save(topology);
            savedVersion = topology.version();
            saved = promise();
        }
    }

    /** Sends a PING, PONG or MEET. */
    void gossip(Link link, PacketType type) {
        Member receiver = link.member;
        boolean extended = receiver != null && receiver.knowsExtensions;
        send(link, type, encode(type, new Packet.Gossip(rumours(receiver), extended ? extensions.get() : null), false));
    }

    void ping(Member member) {
        if (member.outbound != null && member.outbound.isConnected()) {
            gossip(member.outbound, member.isInvited ? PacketType.MEET : PacketType.PING);
            if (member.pingSentAt == 0) {
                member.pingSentAt = host.now();
            }
        }
    }

    /** Tells them, unasked, how this node stands and whom it suspects. */
    void announce(Iterable<Member> receivers) {
        for (Member member : receivers) {
            if (member.outbound != null && !member.inHandshake) {
                gossip(member.outbound, PacketType.PONG);
            }
        }
    }

    void tell(Member member, PacketType type) {
        broadcast(List.of(member), type, encode(type, new Packet.Nothing(), false));
    }

    void tellOfOwner(Link link, Member owner) {
        Packet.Update update = new Packet.Update(owner.id, owner.configEpoch, owner.slots.minus(topology.disowned));
        send(link, PacketType.UPDATE, encode(PacketType.UPDATE, update, false));
    }

    void declareFailed(Member member) {
        broadcast(topology.members(), PacketType.FAIL, encode(PacketType.FAIL, new Packet.Failure(member.id), false));
    }

    void requestVotes(boolean forced) {
        PacketType type = PacketType.VOTE_REQUEST;
        broadcast(topology.members(), type, encode(type, new Packet.Nothing(), forced));
    }

    void publish(Slice channel, Slice message, boolean toShard) {
        Member primary = topology.myself().primaryOrSelf();
        List<Member> receivers = new ArrayList<>(toShard ? primary.replicas : topology.members());
        if (toShard) {
            receivers.add(primary);
        }
        PacketType type = toShard ? PacketType.SHARD_PUBLISH : PacketType.PUBLISH;
        broadcast(receivers, type, encode(type, new Packet.Publication(channel, message), false));
    }

    private void broadcast(List<Member> receivers, PacketType type, byte[] packet) {
        for (Member member : receivers) {
            if (member.outbound != null && !member.inHandshake) {
                send(member.outbound, type, packet);
            }
        }
    }

    private void send(Link link, PacketType type, byte[] packet) {
        traffic.countSent(type, packet.length);
        link.send(packet);
    }

    private byte[] encode(PacketType type, Packet.Body body, boolean forced) {
        if (!promise().equals(saved)) {
            topology.noteChange();
            saveIfChanged();
        }
        Member me = topology.myself();
        Packet.Sender sender = new Packet.Sender(
                me.id,
                host.options().announced(),
                me.primary == null ? null : me.primary.id,
                me.primaryOrSelf().slots,
                me.epoch(),
                topology.currentEpoch,
                host.replicationOffset(),
                me.refusesFailover,
                seesClusterUp,
                true,
                paused,
                forced);
        return PacketWriter.encode(
                new Packet(type, sender, body), host.options().tls());
    }

    private Promise promise() {
        Member me = topology.myself();
        return new Promise(me.configEpoch, topology.lastVoteEpoch, me.primary, me.slots);
    }

    /** The suspects, and a tenth of the rest, so that every node hears of every other several times in a timeout. */
    private List<Packet.Rumour> rumours(@Nullable Member receiver) {
        List<Member> members = topology.members();
        List<Packet.Rumour> rumours = new ArrayList<>();
        int wanted = Math.max(LEAST_RUMOURS, members.size() / MEMBERS_PER_RUMOUR);
        int start = host.random().nextInt(members.size());
        for (int step = 0; step < members.size() && rumours.size() < wanted; step++) {
            Member member = members.get((start + step) % members.size());
            boolean known =
                    !member.inHandshake && member.hasAddress() && (member.pongReceivedAt != 0 || member.isVoter());
            if (known
                    && !topology.isMe(member)
                    && !member.equals(receiver)
                    && member.health != Member.Health.SUSPECTED) {
                rumours.add(rumour(member));
            }
        }
        suspects.forEach(suspect -> rumours.add(rumour(suspect)));
        return rumours;
    }

    private static Packet.Rumour rumour(Member member) {
        return new Packet.Rumour(
                member.id,
                member.contact,
                member.isReplica,
                member.health,
                member.pingSentAt / 1000,
                member.pongReceivedAt / 1000);
    }
}
