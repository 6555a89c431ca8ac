package dev.cinnabar.cluster.bus;

/**
 * Waits until a member has heard this node's claims, and the two no longer claim the same slot. A link's PINGs are answered
 * in order, and a new link starts with one. It also ends when the member is suspected, or at the timeout.
 */
final class Consultation {
    private final ClusterNode node;
    private final Member member;
    private final Runnable then;
    private final long endsAt;

    Consultation(ClusterNode node, Member member, Runnable then) {
        this.node = node;
        this.member = member;
        this.then = then;
        endsAt = node.host.now() + node.host.options().timeoutMillis();
        node.messenger.ping(member);
    }

    /** Returns whether it is over. */
    boolean step() {
        Link link = member.outbound;
        boolean answered = link != null && link.isConnected() && link.unansweredPings == 0;
        if ((link != null && answered && !isContested(link))
                || member.health != Member.Health.WELL
                || node.host.now() > endsAt) {
            node.host.after(0, then);
            return true;
        }
        if (answered) {
            node.messenger.ping(member); // Both may have taken the same new epoch.
        }
        return false;
    }

    private boolean isContested(Link link) {
        return !member.isReplica
                && !link.answeredSlots.within(node.topology.myself().slots).isEmpty();
    }
}
