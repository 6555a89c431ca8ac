package dev.cinnabar.cluster.bus;

import dev.cinnabar.bytes.RandomIds;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an operator can make a node do. The caller has checked that it makes sense. What it changes about this
 * node is on disk when it returns.
 */
public final class Orders {
    /** How a replica is to replace its primary. */
    public enum Failover {
        /** With the primary's help, losing nothing. */
        PLANNED,
        /** By election, without the primary. */
        FORCE,
        /** Without anyone's consent. */
        TAKEOVER
    }

    private final ClusterNode node;
    private final Topology topology;
    private final Member me;

    Orders(ClusterNode node) {
        this.node = node;
        topology = node.topology;
        me = topology.myself();
    }

    public void meet(String ip, int port, int busPort) {
        Member stranger = node.membership.startHandshake(
                Contact.of(ip, port, 0, busPort, node.host.options().tls()));
        if (stranger != null) {
            stranger.isInvited = true;
            node.heartbeat.dial(stranger);
        }
    }

    public void forget(Member member) {
        node.membership.forget(member);
        finishAndAnnounce();
    }

    public boolean wasForgotten(String id) {
        return node.membership.isBanned(id);
    }

    public void addSlots(SlotSet slots) {
        topology.importingFrom.keySet().removeIf(slots::contains);
        topology.assign(slots, me);
        finishAndAnnounce();
    }

    public void deleteSlots(SlotSet slots) {
        topology.importingFrom.keySet().removeIf(slots::contains);
        topology.assign(slots, null);
        save();
    }

    /** The target is about to claim the slots in earnest, even if it has only just handed them to this node. */
    public void offer(SlotSet slots, Member target) {
        target.handedOver = target.handedOver.minus(slots);
        target.replicas.forEach(replica -> replica.handedOver = replica.handedOver.minus(slots));
    }

    public void migrate(int slot, Member target) {
        offer(SlotSet.of(slot), target);
        topology.migratingTo.put(slot, target);
        save();
    }

    public void importFrom(int slot, Member source) {
        topology.importingFrom.put(slot, source);
        save();
    }

    public void stabilise(int slot) {
        topology.migratingTo.remove(slot);
        topology.importingFrom.remove(slot);
        save();
    }

    /** Ends a move of one slot. A node that gives away its last one follows the receiver, if replicas may migrate. */
    public void setOwner(int slot, Member owner) {
        Member source = topology.importingFrom.get(slot);
        if (topology.isMe(owner) && source != null) {
            takeSlots(SlotSet.of(slot), source);
            return;
        }
        Member former = topology.owner(slot);
        boolean wasMine = topology.isMe(former);
        topology.migratingTo.remove(slot);
        topology.assign(SlotSet.of(slot), owner);
        if (wasMine && me.slots.isEmpty() && node.host.options().allowsReplicaMigration()) {
            node.claims.follow(owner);
        }
        if (wasMine || topology.isMe(owner) || former == null) {
            save();
        } else {
            node.settle(); // The next tick saves it. After a crash, the owner would tell this node again.
        }
    }

    /** Claims slots whose keys have all arrived, under an epoch that beats their former owner's. */
    public void takeSlots(SlotSet slots, Member source) {
        node.claims.noteImport(slots, source);
        raiseEpoch();
        addSlots(slots);
    }

    public void replicate(Member primary) {
        node.claims.follow(primary);
        save();
    }

    /** Returns false if this node's epoch was the greatest already. */
    public boolean bumpEpoch() {
        boolean bumped = raiseEpoch();
        finishAndAnnounce();
        return bumped;
    }

    public void setEpoch(long epoch) {
        me.configEpoch = epoch;
        topology.learnOfEpoch(epoch);
        save();
    }

    public void failOver(Member primary, Failover how) {
        if (how == Failover.TAKEOVER) {
            topology.takeNewEpoch();
            node.election.takeOver(me.configEpoch);
        } else {
            node.manualFailover.start(primary, how == Failover.FORCE);
        }
        save();
    }

    /** Leaves the cluster, as a primary with no slots. A hard reset also takes a new identity. */
    public void reset(boolean hard) {
        node.manualFailover.end();
        topology.makePrimary(me);
        node.membership.forgetEveryone();
        topology.assign(SlotSet.ALL, null);
        me.deservesReplica = false;
        if (hard) {
            topology.currentEpoch = topology.lastVoteEpoch = me.configEpoch = 0;
            topology.rename(me, RandomIds.next(node.host.random()));
        }
        me.shardId = RandomIds.next(node.host.random());
        save();
    }

    /** For tests. */
    public void closeLink(@Nullable Link link) {
        if (link != null) {
            link.close();
        }
    }

    /** Also takes up any changed settings. */
    public void save() {
        node.membership.adoptOptions();
        topology.noteChange();
        node.settle();
        node.messenger.saveIfChanged();
    }

    private boolean raiseEpoch() {
        List<Member> members = topology.members();
        boolean greatest = me.configEpoch > 0
                && me.configEpoch == topology.currentEpoch
                && members.stream().allMatch(other -> other.equals(me) || other.configEpoch < me.configEpoch);
        if (!greatest) {
            topology.takeNewEpoch();
        }
        return !greatest;
    }

    private void finishAndAnnounce() {
        save();
        node.messenger.announce(topology.members());
    }
}
