package dev.cinnabar.cluster.bus;

import dev.cinnabar.bytes.RandomIds;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Who belongs to the cluster, and under which names and addresses. A node joins by MEET, or on a member's word. */
final class Membership {
    private static final long BAN_MILLIS = 60_000;
    private static final long LEAST_HANDSHAKE_MILLIS = 1000;

    private final Host host;
    private final Topology topology;

    /** Until when each forgotten node stays out, whatever others say of it. */
    private final Map<String, Long> bannedUntil = new LinkedHashMap<>();

    private final List<Member> strangers = new ArrayList<>();
    private String secret;

    Membership(Host host, Topology topology) {
        this.host = host;
        this.topology = topology;
        secret = RandomIds.next(host.random());
    }

    String secret() {
        return secret;
    }

    void tick() {
        long now = host.now();
        bannedUntil.values().removeIf(until -> until < now);
        long patience = Math.max(host.options().timeoutMillis(), LEAST_HANDSHAKE_MILLIS);
        strangers.stream()
                .filter(member -> now - member.addedAt > patience)
                .toList()
                .forEach(this::remove);
    }

    void adoptOptions() {
        BusOptions options = host.options();
        Member me = topology.myself();
        Contact announced = options.announced();
        setContact(me, announced.ip().isEmpty() ? announced.withIp(me.contact.ip()) : announced);
        setNames(me, options.hostname(), options.humanName());
        setRefusal(me, options.refusesFailover());
    }

    /** A node cannot know which of its addresses the others reach, until one of them calls. */
    void learnOwnAddress(Link link, boolean evenIfKnown) {
        Member me = topology.myself();
        if (link.isInbound() && host.options().announced().ip().isEmpty() && (evenIfKnown || !me.hasAddress())) {
            setContact(me, me.contact.withIp(link.localIp()));
        }
    }

    /** Returns null if a handshake with that address is under way. */
    @Nullable
    Member startHandshake(Contact contact) {
        if (strangers.stream().anyMatch(member -> member.contact.equals(contact))) {
            return null;
        }
        Member stranger = add(RandomIds.next(host.random()), contact);
        stranger.inHandshake = true;
        strangers.add(stranger);
        return stranger;
    }

    /** Returns false if it turns out to be a member already, or this node itself. */
    boolean finishHandshake(Member stranger, String id) {
        Member known = topology.find(id);
        if (known == null) {
            topology.rename(stranger, id);
            stranger.inHandshake = false;
            strangers.remove(stranger);
            return true;
        }
        remove(stranger);
        if (!topology.isMe(known)) {
            known.isInvited |= stranger.isInvited;
            move(known, known.hasAddress() ? known.contact : stranger.contact);
        }
        return false;
    }

    /** Returns the member, if it may join. */
    @Nullable
    Member hearOf(Packet.Rumour rumour) {
        if (rumour.contact().ip().isEmpty() || isBanned(rumour.id())) {
            return null;
        }
        // Nodes in one JVM share the texts, which a large simulation could not keep in the processor's cache otherwise.
        Member member = add(
                rumour.id().intern(),
                rumour.contact().withIp(rumour.contact().ip().intern()));
        if (rumour.isReplica()) {
            topology.makeReplica(member, null);
        }
        return member;
    }

    /** The link to its old address is of no more use. */
    void move(Member member, Contact contact) {
        if (!contact.equals(member.contact)) {
            host.log("Address updated for node " + member + ", now " + contact.ip() + ":" + contact.tcpPort());
            setContact(member, contact);
            if (member.outbound != null) {
                member.outbound.close();
            }
        }
    }

    void forget(Member member) {
        bannedUntil.put(member.id, host.now() + BAN_MILLIS);
        remove(member);
    }

    boolean isBanned(String id) {
        return bannedUntil.containsKey(id);
    }

    void forgetEveryone() {
        List.copyOf(topology.members()).stream()
                .filter(member -> !topology.isMe(member))
                .forEach(this::remove);
        bannedUntil.clear();
    }

    Packet.Extensions extensions() {
        Map<String, Long> forgotten = new LinkedHashMap<>();
        bannedUntil.forEach((id, until) -> forgotten.put(id, Math.max(0, until - host.now()) / 1000));
        Member me = topology.myself();
        return new Packet.Extensions(me.hostname, me.humanName, me.shardId, forgotten, secret);
    }

    void read(Member sender, Packet.Sender claims, Packet.@Nullable Extensions extensions) {
        setRefusal(sender, claims.refusesFailover());
        if (extensions == null) {
            return;
        }
        setNames(sender, extensions.hostname(), extensions.humanName());
        if (!extensions.shardId().isEmpty()
                && claims.primaryId() == null
                && !extensions.shardId().equals(sender.shardId)) {
            sender.shardId = extensions.shardId();
            sender.replicas.forEach(replica -> replica.shardId = sender.shardId);
            topology.noteChange();
        }
        if (!extensions.secret().isEmpty() && extensions.secret().compareTo(secret) < 0) {
            secret = extensions.secret();
        }
        extensions.forgotten().forEach((id, seconds) -> forgetOnRequest(id, seconds, sender));
    }

    private void forgetOnRequest(String id, long seconds, Member sender) {
        Member member = topology.find(id);
        Member me = topology.myself();
        if (member != null && !member.equals(sender) && !member.equals(me) && !member.equals(me.primary)) {
            bannedUntil.put(id, host.now() + 1000 * Math.clamp(seconds, 0, BAN_MILLIS / 1000));
            remove(member);
        }
    }

    private Member add(String id, Contact contact) {
        Member member = new Member(id, id, contact); // It is alone in its shard until it says otherwise.
        member.addedAt = host.now();
        topology.add(member);
        return member;
    }

    private void remove(Member member) {
        if (member.outbound != null) {
            member.outbound.close();
        }
        if (member.inbound != null) {
            member.inbound.close();
        }
        strangers.remove(member);
        topology.remove(member);
    }

    private void setContact(Member member, Contact contact) {
        if (!contact.equals(member.contact)) {
            member.contact = contact;
            topology.noteChange();
        }
    }

    private void setNames(Member member, String hostname, String humanName) {
        if (!hostname.equals(member.hostname) || !humanName.equals(member.humanName)) {
            member.hostname = hostname;
            member.humanName = humanName;
            topology.noteChange();
        }
    }

    private void setRefusal(Member member, boolean refusesFailover) {
        if (refusesFailover != member.refusesFailover) {
            member.refusesFailover = refusesFailover;
            topology.noteChange();
        }
    }
}
