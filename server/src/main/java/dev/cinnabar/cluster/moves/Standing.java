package dev.cinnabar.cluster.moves;

import dev.cinnabar.cluster.bus.SlotSet;

/** What a move needs to know of this node's place in the cluster. */
public record Standing(boolean isReplica, SlotSet shardSlots) {
    SlotSet ownSlots() {
        return isReplica ? SlotSet.NONE : shardSlots;
    }
}
