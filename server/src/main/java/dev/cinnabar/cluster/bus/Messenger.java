package dev.cinnabar.cluster.bus;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.net.Wire;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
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

    /** The first PING on a link. All links open at about the same time, so it says little, and neither does its answer. */
    void greet(Member member) {
        ping(member, member.isInvited ? usualRumours() : LEAST_RUMOURS);
    }

    void answer(Link link, boolean isGreeting) {
        gossip(link, PacketType.PONG, isGreeting ? LEAST_RUMOURS : usualRumours());
    }

    void ping(Member member) {
        ping(member, usualRumours());
    }

    private void ping(Member member, int rumours) {
        if (member.outbound != null && member.outbound.isConnected()) {
            gossip(member.outbound, member.isInvited ? PacketType.MEET : PacketType.PING, rumours);
            member.outbound.unansweredPings++;
            if (member.pingSentAt == 0) {
                member.pingSentAt = host.now();
            }
        }
    }

    /** Tells them, unasked, how this node stands and whom it suspects. They share the packet. */
    void announce(Collection<Member> receivers) {
        receivers.stream()
                .collect(Collectors.partitioningBy(member -> member.knowsExtensions))
                .forEach((extended, alike) -> {
                    if (!alike.isEmpty()) {
                        List<Packet.Rumour> rumours = rumours(null, LEAST_RUMOURS);
                        broadcast(alike, PacketType.PONG, encodeGossip(PacketType.PONG, rumours, extended));
                    }
                });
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
        receivers.remove(topology.myself());
        if (!receivers.isEmpty()) {
            PacketType type = toShard ? PacketType.SHARD_PUBLISH : PacketType.PUBLISH;
            broadcast(receivers, type, encode(type, new Packet.Publication(channel, message), false));
        }
    }

    private void gossip(Link link, PacketType type, int rumours) {
        Member receiver = link.member;
        send(link, type, encodeGossip(type, rumours(receiver, rumours), receiver != null && receiver.knowsExtensions));
    }

    private List<byte[]> encodeGossip(PacketType type, List<Packet.Rumour> rumours, boolean extended) {
        return encode(type, new Packet.Gossip(rumours, extended ? extensions.get() : null), false);
    }

    private void broadcast(List<Member> receivers, PacketType type, List<byte[]> packet) {
        for (Member member : receivers) {
            if (member.outbound != null && !member.inHandshake) {
                send(member.outbound, type, packet);
            }
        }
    }

    private void send(Link link, PacketType type, List<byte[]> packet) {
        traffic.countSent(type, Wire.bytesOf(packet));
        link.send(packet);
    }

    private List<byte[]> encode(PacketType type, Packet.Body body, boolean forced) {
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

    /** A tenth of the members, so that every node hears of every other several times in a timeout. */
    private int usualRumours() {
        return Math.max(LEAST_RUMOURS, topology.members().size() / MEMBERS_PER_RUMOUR);
    }

    /** The suspects, and so many of the rest. */
    private List<Packet.Rumour> rumours(@Nullable Member receiver, int wanted) {
        List<Member> members = topology.members();
        List<Packet.Rumour> rumours = new ArrayList<>();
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
