package dev.cinnabar.cluster.bus;

import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** Weighs what other nodes say of their roles and slots. Of two claims on a slot, the one with the later epoch wins. */
final class Claims {
    private final Host host;
    private final Topology topology;
    private final Messenger messenger;

    Claims(Host host, Topology topology, Messenger messenger) {
        this.host = host;
        this.topology = topology;
        this.messenger = messenger;
    }

    /** For a PING, PONG or MEET. */
    void read(Member sender, Packet.Sender claim, Link link) {
        defendImports(sender, claim);
        if (claim.primaryId() != null) {
            readReplica(sender, topology.find(claim.primaryId()), claim);
        } else {
            readPrimary(sender, claim.configEpoch(), claim.slots());
            resolveCollision(sender);
        }
        if (!claim.slots().equals(sender.primaryOrSelf().slots)) {
            correct(link, claim);
        }
    }

    void read(Packet.Update update) {
        Member owner = topology.find(update.id());
        if (owner != null && !topology.isMe(owner) && update.configEpoch() > owner.configEpoch) {
            readPrimary(owner, update.configEpoch(), update.slots().minus(owner.handedOver));
        }
    }

    /** If somebody holds one of the slots under a later epoch, tells the claimant so and returns true. */
    boolean correct(Link link, Packet.Sender claim) {
        SlotSet slots = claim.slots().minus(topology.disowned);
        for (int range = 0; range < slots.rangeCount(); range++) {
            for (int slot = slots.first(range); slot <= slots.last(range); slot++) {
                Member owner = topology.owner(slot);
                if (owner != null && owner.configEpoch > claim.configEpoch()) {
                    messenger.tellOfOwner(link, owner);
                    return true;
                }
            }
        }
        return false;
    }

    /** Makes this node a replica, and says so at once, so that nobody sends its clients here any longer. */
    void follow(Member primary) {
        topology.makeReplica(topology.myself(), primary);
        messenger.announce(topology.members());
    }

    /**
     * The slots are defended against the source, and against a replica that replaces it just now. That may be any but this
     * node's own, as it may not have heard yet whom each follows. One that turns up after more than the timeout has been
     * serving them while this node was cut off.
     */
    void noteImport(SlotSet slots, Member source) {
        source.handedOver = source.handedOver.plus(slots);
        source.handedOverUntil = Long.MAX_VALUE;
        long until = host.now() + host.options().timeoutMillis();
        for (Member member : topology.members()) {
            if (member.isReplica && !topology.isMe(member.primary)) {
                member.handedOver = member.handedOver.plus(slots);
                member.handedOverUntil = until;
            }
        }
    }

    /** The epoch that this node took for an import may prove too low, if it had not heard that shard's latest. */
    private void defendImports(Member source, Packet.Sender claim) {
        if (source.handedOver.isEmpty()) {
            return;
        }
        Member me = topology.myself();
        // A replica may have heard of the import, and then again of its primary's older claim, before it is elected.
        boolean mayYetClaim = claim.primaryId() != null && source.handedOverUntil != Long.MAX_VALUE;
        boolean isMyHeir = me.id.equals(claim.primaryId());
        source.handedOver = isMyHeir || host.now() > source.handedOverUntil
                ? SlotSet.NONE
                : source.handedOver
                        .within(mayYetClaim ? SlotSet.ALL : claim.slots())
                        .within(me.slots);
        if (!source.handedOver.isEmpty() && claim.primaryId() == null && claim.configEpoch() >= me.configEpoch) {
            topology.takeNewEpoch();
            messenger.announce(topology.members());
        }
    }

    private void readPrimary(Member sender, long epoch, SlotSet claimed) {
        topology.makePrimary(sender);
        if (epoch < sender.configEpoch && sender.isVoter()) {
            return; // Two links lead here, so a packet can be overtaken.
        }
        if (epoch != sender.configEpoch) {
            sender.configEpoch = epoch;
            topology.learnOfEpoch(epoch);
            topology.noteChange();
        }
        topology.disowned = topology.disowned.minus(sender.slots);
        if (!claimed.equals(sender.slots)) {
            topology.disowned = topology.disowned.plus(sender.slots.minus(claimed));
            grant(sender, winnable(claimed.minus(sender.slots), epoch));
        }
    }

    /** A slot that is being imported changes hands only at the operator's word. */
    private SlotSet winnable(SlotSet claimed, long epoch) {
        BitSet won = new BitSet();
        claimed.forEach(slot -> {
            Member owner = topology.owner(slot);
            boolean free = owner == null || owner.configEpoch < epoch || topology.disowned.contains(slot);
            won.set(slot, free && !topology.importingFrom.containsKey(slot));
        });
        return SlotSet.of(won);
    }

    /** A shard that loses its last slot follows the winner. */
    private void grant(Member winner, SlotSet won) {
        Member ours = topology.myself().primaryOrSelf();
        boolean hadSlots = !ours.slots.isEmpty();
        boolean sameShard = winner.shardId.equals(ours.shardId);
        boolean replaced = won.size() > 1 && ours.slots.equals(won);
        topology.assign(won, winner);
        topology.migratingTo.keySet().removeIf(won::contains);
        if (hadSlots
                && ours.slots.isEmpty()
                && (sameShard || replaced || host.options().allowsReplicaMigration())) {
            host.log("Configuration change detected. Reconfiguring myself as a replica of " + winner);
            follow(winner);
        }
    }

    private void readReplica(Member sender, @Nullable Member primary, Packet.Sender claim) {
        if (sender.isVoter()) {
            if (claim.configEpoch() < sender.configEpoch && claim.slots().equals(sender.slots)) {
                return; // It said this before it was elected.
            }
            if (primary != null && !topology.isMe(primary) && claim.configEpoch() > primary.configEpoch) {
                // Its successor's own word is still on its way.
                readPrimary(primary, claim.configEpoch(), claim.slots().minus(primary.handedOver));
            }
        }
        if (!sender.isReplica || (primary != null && !primary.equals(sender.primary))) {
            topology.makeReplica(sender, primary);
        }
        Member me = topology.myself();
        if (sender.equals(me.primary) && primary != null && !primary.isReplica) {
            host.log("My primary has become a replica of " + primary + ", so I follow that node too");
            follow(primary);
        }
    }

    /** Epochs that were taken without an election can be equal. Then the primary with the lesser ID takes a new one. */
    private void resolveCollision(Member other) {
        Member me = topology.myself();
        if (!me.isReplica && other.configEpoch == me.configEpoch && me.id.compareTo(other.id) < 0) {
            topology.takeNewEpoch();
            host.log("configEpoch collision with node " + other + ". configEpoch set to " + me.configEpoch);
        }
    }
}
