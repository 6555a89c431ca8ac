package dev.cinnabar.cluster.bus;

import java.util.List;

/** Keeps a link open to every member, and pings each often enough to notice its silence within the timeout. */
final class Heartbeat {
    private static final int TICKS_PER_RANDOM_PING = 10;
    private static final int PING_CANDIDATES = 5;

    /** Spreads the work of joining a large cluster. */
    private static final int MOST_DIALS_PER_TICK = 64;

    /** For a second after a change, the random PING goes on every tick, so that the news spreads fast. */
    private static final int EAGER_TICKS = 10;

    private final Host host;
    private final Topology topology;
    private final Messenger messenger;
    private final Traffic traffic;
    private final Link.Owner owner;
    private long ticks;
    private long eagerUntilTick;
    private long seenVersion;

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
        int dials = 0;
        for (int step = 0, start = host.random().nextInt(members.size()); step < members.size(); step++) {
            Member member = members.get((start + step) % members.size());
            if (member.outbound != null) {
                tend(member, member.outbound, now, options);
            } else if (!topology.isMe(member) && dials++ < MOST_DIALS_PER_TICK) {
                dial(member);
            }
            if (options.linkLimitBytes() > 0) {
                enforceLimit(member, options.linkLimitBytes());
            }
        }
        if (seenVersion != topology.version()) {
            seenVersion = topology.version();
            eagerUntilTick = ticks + EAGER_TICKS;
        }
        if (++ticks % TICKS_PER_RANDOM_PING == 0 || ticks <= eagerUntilTick) {
            pingLongUnheard(members);
        }
    }

    /** Failing to connect counts as a PING that is not answered. */
    void dial(Member member) {
        awaitAnswer(member);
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
