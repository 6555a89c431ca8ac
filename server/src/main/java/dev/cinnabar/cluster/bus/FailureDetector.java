package dev.cinnabar.cluster.bus;

import dev.cinnabar.cluster.bus.Member.Health;
import java.util.LinkedHashSet;
import java.util.Set;

/**
 * Decides who has failed. A member that leaves a PING unanswered for the timeout is suspected, and has failed once most
 * voters say so.
 *
 * <p>A new suspicion does not wait for the next round of PINGs. It goes at once to the few who count such reports: the
 * suspect's replicas, which have to act on it, and one voter that all pick alike.
 */
final class FailureDetector {
    /** Reports last, and a failed primary that answers again stays failed, for so many timeouts. */
    private static final int TIMEOUTS_OF_MEMORY = 2;

    private static final long CLOCK_TOLERANCE_MILLIS = 500;

    private final Host host;
    private final Topology topology;
    private final Messenger messenger;

    /** No well member's silence began before this, so most ticks need not look at them. */
    private long earliestSilence;

    FailureDetector(Host host, Topology topology, Messenger messenger) {
        this.host = host;
        this.topology = topology;
        this.messenger = messenger;
    }

    void tick() {
        long silentSince = host.now() - host.options().timeoutMillis();
        messenger.suspects.removeIf(suspect -> !suspect.equals(topology.find(suspect.id)));
        if (earliestSilence < silentSince || earliestSilence > host.now()) {
            suspectThoseSilent(silentSince);
        }
    }

    private void suspectThoseSilent(long since) {
        earliestSilence = host.now();
        Set<Member> toTell = new LinkedHashSet<>();
        for (Member member : topology.members()) {
            if (member.pingSentAt == 0 || member.health != Health.WELL) {
                continue;
            }
            long silence = Math.max(member.pingSentAt, member.heardAt);
            earliestSilence = Math.min(earliestSilence, silence);
            if (silence < since && !member.inHandshake) {
                setHealth(member, Health.SUSPECTED);
                host.log("NODE " + member + " possibly failing.");
                failIfAgreed(member);
                if (topology.myself().isVoter() || member.equals(topology.myself().primary)) {
                    toTell.addAll(member.replicas); // Replicas so learn each other's offsets too.
                    toTell.add(teller());
                }
            }
        }
        messenger.announce(toTell);
    }

    /** It has answered a PING. */
    void answered(Member member) {
        long now = host.now();
        member.pongReceivedAt = now;
        member.pingSentAt = 0;
        // A failed primary's replicas get time to replace it, or a node that comes and goes would never be replaced.
        if (member.health == Health.SUSPECTED) {
            setHealth(member, Health.WELL);
        } else if (member.health == Health.FAILED && (!member.isVoter() || now - member.failedAt > memoryMillis())) {
            host.log("Clear FAIL state for node " + member + ": it is reachable again.");
            setHealth(member, Health.WELL);
        }
    }

    /** It says that it has been elected. A failure that is still on its record must not get it replaced in turn. */
    void promoted(Member member) {
        if (member.health == Health.FAILED) {
            member.pingSentAt = 0;
            setHealth(member, Health.WELL);
        }
    }

    void hear(Member sender, Member subject, Packet.Rumour rumour) {
        if (rumour.health() != Health.WELL) {
            if (sender.isVoter()) {
                if (subject.addFailureReport(sender, host.now())) {
                    host.logDetail("Node " + sender + " reported node " + subject + " as not reachable.");
                }
                failIfAgreed(subject);
            }
            return;
        }
        subject.removeFailureReport(sender);
        // If all is well, another node's recent PONG saves a PING. In a large cluster that is most of them.
        long pongAt = rumour.pongReceivedAt() * 1000;
        boolean plausible = pongAt > subject.pongReceivedAt && pongAt <= host.now() + CLOCK_TOLERANCE_MILLIS;
        // But only the member itself can settle a doubt about its role, as when its packets have overtaken each other.
        boolean agreed = rumour.isReplica() == subject.isReplica;
        if (plausible
                && agreed
                && subject.pingSentAt == 0
                && subject.health == Health.WELL
                && countReports(subject) == 0) {
            subject.pongReceivedAt = pongAt;
        }
    }

    void hearOfFailure(Member sender, String id) {
        Member member = topology.find(id);
        if (member != null && !topology.isMe(member) && member.health != Health.FAILED) {
            host.log("FAIL message received from " + sender + " about " + member);
            setHealth(member, Health.FAILED);
        }
    }

    int countReports(Member member) {
        return member.countFailureReports(host.now() - memoryMillis());
    }

    private void failIfAgreed(Member member) {
        if (member.health == Health.SUSPECTED
                && countReports(member) + (topology.myself().isVoter() ? 1 : 0) >= topology.quorum()) {
            host.log("Marking node " + member + " as failing (quorum reached).");
            setHealth(member, Health.FAILED);
            messenger.declareFailed(member);
        }
    }

    /** The well voter with the least ID. */
    private Member teller() {
        Member least = null;
        for (Member member : topology.members()) {
            if (member.isVoter()
                    && member.health == Health.WELL
                    && (least == null || member.id.compareTo(least.id) < 0)) {
                least = member;
            }
        }
        return least == null ? topology.myself() : least;
    }

    private void setHealth(Member member, Health health) {
        topology.setHealth(member, health);
        member.failedAt = health == Health.FAILED ? host.now() : 0;
        if (health == Health.SUSPECTED) {
            messenger.suspects.add(member);
        } else {
            messenger.suspects.remove(member);
        }
    }

    private long memoryMillis() {
        return TIMEOUTS_OF_MEMORY * host.options().timeoutMillis();
    }
}
