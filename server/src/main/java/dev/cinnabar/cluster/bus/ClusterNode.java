package dev.cinnabar.cluster.bus;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.net.Wire;
import java.net.ProtocolException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One node on the bus. Packets, ticks and an operator's orders go in; packets and calls on the {@link Host} come out. It is for
 * one thread at a time.
 */
public final class ClusterNode {
    public static final long TICK_MILLIS = 100;

    final Host host;
    final Topology topology;
    final Membership membership;
    final Messenger messenger;
    final Heartbeat heartbeat;
    final FailureDetector detector;
    final Claims claims;
    final Election election;
    final ManualFailover manualFailover;
    private final Traffic traffic = new Traffic();
    private final Link.Owner linkEvents = new LinkEvents();
    private final Voter voter;
    private final ReplicaMigration replicaMigration;
    private final Availability availability;
    private final List<Consultation> consultations = new ArrayList<>();
    private long reportedVersion = -1;
    private int droppedType = -1;

    public ClusterNode(Host host, Topology topology) {
        this.host = host;
        this.topology = topology;
        membership = new Membership(host, topology);
        messenger = new Messenger(host, topology, traffic, membership::extensions);
        heartbeat = new Heartbeat(host, topology, messenger, traffic, linkEvents);
        detector = new FailureDetector(host, topology, messenger);
        claims = new Claims(host, topology, messenger);
        voter = new Voter(host, topology, messenger, claims);
        election = new Election(host, topology, messenger);
        manualFailover = new ManualFailover(host, topology, messenger, this::settle);
        replicaMigration = new ReplicaMigration(host, topology, claims);
        availability = new Availability(host, topology);
        membership.adoptOptions();
        messenger.saveIfChanged();
    }

    public Topology topology() {
        return topology;
    }

    public Traffic traffic() {
        return traffic;
    }

    public Orders orders() {
        return new Orders(this);
    }

    /** Whether keys may be served. */
    public boolean isUp() {
        return availability.isUp();
    }

    /** The password for connections between nodes. */
    public String secret() {
        return membership.secret();
    }

    /** Whether one of this primary's replicas may be about to claim all its slots. */
    public boolean mayBeReplaced(Member primary) {
        return primary.health != Member.Health.WELL
                || host.now() - primary.challengedAt < host.options().timeoutMillis();
    }

    /** Has the task run once the member has had its say on this node's present claims, or has failed to. */
    public void consult(Member member, Runnable then) {
        consultations.add(new Consultation(this, member, then));
    }

    public int countFailureReports(Member member) {
        return detector.countReports(member);
    }

    public @Nullable Link link(Member member, boolean inbound) {
        return inbound ? member.inbound : member.outbound;
    }

    public long unsentBytes() {
        return topology.members().stream()
                .flatMap(member -> Stream.of(member.inbound, member.outbound))
                .filter(Objects::nonNull)
                .mapToLong(Link::unsentBytes)
                .sum();
    }

    /** For tests: ignores all packets with this code, or none for -1. */
    public void dropPackets(int code) {
        droppedType = code;
    }

    /** Takes up changed addresses and names, which the next tick would do too. */
    public void adoptOptions() {
        membership.adoptOptions();
    }

    public void tick() {
        adoptOptions();
        membership.tick();
        heartbeat.tick();
        detector.tick();
        if (isUp()) {
            replicaMigration.tick();
        }
        settle();
        messenger.saveIfChanged();
    }

    /** Takes a connection that another node has opened. */
    public Wire.Listener accept(Wire wire) {
        Link link = new Link(linkEvents, host.now(), wire.remoteHost());
        link.attach(wire);
        return link;
    }

    public void publish(Slice channel, Slice message, boolean toShard) {
        messenger.publish(channel, message, toShard);
    }

    /** Follows every event, so that nothing that it makes possible waits for the next tick. */
    void settle() {
        manualFailover.step();
        election.step(manualFailover.isReady());
        consultations.removeIf(Consultation::step);
        if (availability.update() || reportedVersion != topology.version()) {
            reportedVersion = topology.version();
            messenger.seesClusterUp = isUp();
            host.changed();
        }
    }

    private void receive(Link link, Packet packet) {
        Packet.Sender claim = packet.sender();
        if (!link.isInbound() && !isFromDialled(link, claim.id())) {
            return;
        }
        boolean isFirst = !link.hasSpoken;
        link.hasSpoken = true;
        if (packet.type() == PacketType.PONG && link.unansweredPings > 0) {
            link.unansweredPings--;
            link.answeredSlots = claim.slots();
        }
        Member sender = topology.find(claim.id());
        if (sender != null && !sender.inHandshake && !topology.isMe(sender)) {
            noteWordFrom(sender, claim, link);
            receiveFromMember(sender, packet, link);
        } else if (sender == null && packet.type() == PacketType.MEET) {
            welcome(link, packet);
        } else if (sender == null && isFirst) {
            heartbeat.seekNews(); // It has heard of this node, so some member knows it.
        }
        if (packet.type() == PacketType.PING || packet.type() == PacketType.MEET) {
            membership.learnOwnAddress(link, packet.type() == PacketType.MEET);
            messenger.answer(link, isFirst && packet.type() == PacketType.PING);
        }
    }

    /** The first answer on a link shows who is at that address. */
    private boolean isFromDialled(Link link, String id) {
        Member dialled = link.member;
        if (dialled == null || dialled.id.equals(id)) {
            return true;
        }
        if (dialled.inHandshake) {
            return membership.finishHandshake(dialled, id);
        }
        host.log("Another node now answers at the address of " + dialled);
        membership.move(dialled, Contact.NOWHERE);
        return false;
    }

    /** A stranger is taken on trust only because an operator has told it to meet this node. */
    private void welcome(Link link, Packet meet) {
        Member stranger = membership.startHandshake(contactOf(meet.sender(), link));
        if (stranger != null) {
            heartbeat.dial(stranger);
        }
        if (meet.body() instanceof Packet.Gossip gossip) {
            gossip.rumours().stream()
                    .filter(rumour -> topology.find(rumour.id()) == null)
                    .forEach(membership::hearOf);
        }
    }

    private void noteWordFrom(Member sender, Packet.Sender claim, Link link) {
        if (link.isInbound() && link.member == null) {
            if (sender.inbound != null) {
                sender.inbound.close();
            }
            link.member = sender;
            sender.inbound = link;
            sender.isInvited = false;
        }
        sender.heardAt = host.now();
        sender.replicationOffset = claim.replicationOffset();
        sender.knowsExtensions |= claim.knowsExtensions();
        topology.learnOfEpoch(claim.currentEpoch());
        manualFailover.hear(sender, claim);
    }

    private void receiveFromMember(Member sender, Packet packet, Link link) {
        switch (packet.body()) {
            case Packet.Gossip gossip -> {
                if (packet.type() == PacketType.PONG && !link.isInbound()) {
                    detector.answered(sender);
                } else if (packet.type() != PacketType.PONG && link.isInbound()) {
                    membership.move(sender, contactOf(packet.sender(), link));
                }
                if (sender.isReplica && packet.sender().primaryId() == null) {
                    detector.promoted(sender);
                }
                membership.read(sender, packet.sender(), gossip.extensions());
                claims.read(sender, packet.sender(), link);
                hear(sender, gossip.rumours());
            }
            case Packet.Failure failure -> detector.hearOfFailure(sender, failure.id());
            case Packet.Update update -> claims.read(update);
            case Packet.Publication(Slice channel, Slice message) ->
                host.published(channel, message, packet.type() == PacketType.SHARD_PUBLISH);
            case Packet.Nothing _ -> {
                switch (packet.type()) {
                    case VOTE_REQUEST -> voter.consider(sender, packet.sender(), link);
                    case VOTE -> election.count(sender, packet.sender().currentEpoch());
                    case PAUSE_REQUEST -> manualFailover.pauseFor(sender);
                    default -> {} // There are no modules.
                }
            }
        }
    }

    private void hear(Member sender, List<Packet.Rumour> rumours) {
        // In a loop of their own, the cache misses of the lookups overlap.
        @Nullable Member[] subjects = new Member[rumours.size()];
        Arrays.setAll(subjects, index -> topology.find(rumours.get(index).id()));
        for (int index = 0; index < subjects.length; index++) {
            Packet.Rumour rumour = rumours.get(index);
            Member subject = subjects[index] == null ? topology.find(rumour.id()) : subjects[index];
            if (subject == null) {
                membership.hearOf(rumour);
            } else if (!topology.isMe(subject)) {
                detector.hear(sender, subject, rumour);
                boolean reachedElsewhere = rumour.health() == Member.Health.WELL
                        && !rumour.contact().ip().isEmpty();
                if (reachedElsewhere && subject.health != Member.Health.WELL) {
                    membership.move(subject, rumour.contact());
                }
            }
        }
    }

    private static Contact contactOf(Packet.Sender claim, Link link) {
        Contact contact = claim.contact();
        return contact.ip().isEmpty() && link.callerIp != null ? contact.withIp(link.callerIp) : contact;
    }

    private final class LinkEvents implements Link.Owner {
        @Override
        public void connected(Link link) {
            if (link.member != null) {
                messenger.greet(link.member);
            }
        }

        @Override
        public void received(Link link, byte[] bytes) throws ProtocolException {
            Packet packet = PacketReader.decode(bytes, host.options().tls());
            if (packet != null) {
                traffic.countReceived(packet.type());
                if (packet.type().code != droppedType) {
                    receive(link, packet);
                    settle();
                }
            }
        }

        @Override
        public void lost(Link link, String reason) {
            if (link.isConnected()) {
                host.logDetail(
                        "Lost a link with " + (link.member == null ? link.callerIp : link.member) + ": " + reason);
            }
            if (link.member != null && !link.isInbound()) {
                heartbeat.awaitAnswer(link.member);
            }
        }
    }
}
