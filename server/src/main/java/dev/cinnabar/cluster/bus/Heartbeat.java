package dev.cinnabar.cluster.bus;

import java.util.List;

/** Keeps a link open to every member, and pings each often enough to notice its silence within the timeout. */
final class Heartbeat {
    private static final int TICKS_PER_RANDOM_PING = 10;
    private static final int PING_CANDIDATES = 5;

    /** A large cluster's members are looked at in turn, each so many times in the period of its PINGs. */
    private static final int VISITS_PER_PING = 8;

    private static final int LEAST_VISITS_PER_TICK = 64;

    /** For so long after a change, the random PING goes on every tick, so that the news spreads fast. */
    private static final int EAGER_TICKS = 15;

    /** A member that stays away is dialled after pauses of this part of its absence, up to the limit. */
    private static final int ABSENCE_PER_PAUSE = 5;

    private static final long LONGEST_PAUSE_MILLIS = 1000;

    private final Host host;
    private final Topology topology;
    private final Messenger messenger;
    private final Traffic traffic;
    private final Link.Owner owner;
    private long ticks;
    private long eagerUntilTick;
    private long seenVersion;
    private int lastVisited;

    Heartbeat(Host host, Topology topology, Messenger messenger, Traffic traffic, Link.Owner owner) {
        this.host = host;
        this.topology = topology;
        this.messenger = messenger;
        this.traffic = traffic;
        this.owner = owner;
    }

    void tick() {
        List<Member> members = topology.members();
        long now = host.now();
        BusOptions options = host.options();
        long share = ClusterNode.TICK_MILLIS * VISITS_PER_PING * members.size() / Math.max(1, options.pingMillis());
        for (long left = Math.min(Math.max(share, LEAST_VISITS_PER_TICK), members.size()); left > 0; left--) {
            lastVisited = (lastVisited + 1) % members.size();
            Member member = members.get(lastVisited);
            if (member.outbound != null) {
                tend(member, member.outbound, now, options);
            } else if (!topology.isMe(member) && isDueForDial(member, now)) {
                dial(member);
            }
            if (options.linkLimitBytes() > 0) {
                enforceLimit(member, options.linkLimitBytes());
            }
        }
        if (seenVersion != topology.version()) {
            seenVersion = topology.version();
            seekNews();
        }
        if (++ticks % TICKS_PER_RANDOM_PING == 0 || ticks <= eagerUntilTick) {
            pingLongUnheard(members);
        }
    }

    void seekNews() {
        eagerUntilTick = ticks + EAGER_TICKS;
    }

    /** Failing to connect counts as a PING that is not answered. */
    void dial(Member member) {
        awaitAnswer(member);
        member.dialledAt = host.now();
        if (member.hasAddress()) {
            Link link = new Link(owner, host.now(), null);
            link.member = member;
            link.attach(host.dialer().dial(member.contact.bus(), link));
            member.outbound = link;
        }
    }

    void awaitAnswer(Member member) {
        if (member.pingSentAt == 0) {
            member.pingSentAt = host.now();
        }
    }

    private static boolean isDueForDial(Member member, long now) {
        long absence = member.pingSentAt == 0 ? 0 : now - member.pingSentAt;
        return member.heardAt >= member.dialledAt
                || Math.abs(now - member.dialledAt) >= Math.min(absence / ABSENCE_PER_PAUSE, LONGEST_PAUSE_MILLIS);
    }

    private void tend(Member member, Link link, long now, BusOptions options) {
        long timeout = options.timeoutMillis();
        if (member.pingSentAt == 0) {
            if (now - member.pongReceivedAt > options.pingMillis()) {
                messenger.ping(member);
            }
        } else if (now - link.createdAt() > timeout && now - member.pingSentAt > timeout / 2) {
            if (now - member.heardAt > timeout / 2 || now - member.pingSentAt > 2 * timeout) {
                link.close(); // The fault may be the connection's alone.
            }
        }
    }

    private void enforceLimit(Member member, long limitBytes) {
        for (Link link : new Link[] {member.outbound, member.inbound}) {
            if (link != null && link.unsentBytes() > limitBytes) {
                host.log("Closing a link with " + member + ", which has passed cluster-link-sendbuf-limit");
                traffic.linksOverLimit++;
                link.close();
            }
        }
    }

    private void pingLongUnheard(List<Member> members) {
        Member chosen = null;
        for (int i = 0; i < PING_CANDIDATES; i++) {
            Member member = members.get(host.random().nextInt(members.size()));
            boolean idle = member.outbound != null && member.pingSentAt == 0;
            if (idle && (chosen == null || member.pongReceivedAt < chosen.pongReceivedAt)) {
                chosen = member;
            }
        }
        if (chosen != null) {
            messenger.ping(chosen);
        }
    }
}
