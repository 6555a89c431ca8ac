package dev.cinnabar.cluster;

import dev.cinnabar.cluster.bus.Contact;
import dev.cinnabar.cluster.bus.Member;
import dev.cinnabar.cluster.bus.SlotSet;
import dev.cinnabar.cluster.bus.Topology;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Where each slot is served, at one moment. It never changes, so loops read it with no lock. */
final class Routing {
    /** A node, as a client is sent to it. */
    record Destination(Contact contact, String hostname) {
        static Destination of(Member member) {
            return new Destination(member.contact(), member.hostname());
        }
    }

    private record Share(SlotSet slots, Destination owner) {}

    final boolean isUp;
    final boolean isReplica;

    /** This node's primary, if it has one that it knows. */
    final @Nullable Contact primary;

    /** The slots of this node, or of its primary. */
    final SlotSet shardSlots;

    /** This node's comes first. */
    private final List<Share> shares = new ArrayList<>();

    private final Map<Integer, Destination> migratingTo = new HashMap<>();
    private final SlotSet importing;
    private final BitSet settled;

    Routing(Topology topology, boolean isUp) {
        this.isUp = isUp;
        Member me = topology.myself();
        isReplica = me.isReplica();
        primary = me.primary() == null ? null : me.primaryOrSelf().contact();
        shardSlots = me.primaryOrSelf().slots();
        for (Member member : topology.members()) {
            if (!member.slots().isEmpty()) {
                shares.add(new Share(member.slots(), Destination.of(member)));
            }
        }
        BitSet arriving = new BitSet();
        topology.importingFrom().keySet().forEach(arriving::set);
        importing = SlotSet.of(arriving);
        settled = (isUp ? me.slots() : SlotSet.NONE).bits();
        topology.migratingTo().forEach((slot, target) -> {
            migratingTo.put(slot, Destination.of(target));
            settled.clear(slot);
        });
    }

    /** Whether this node serves the slot with no further question, as it does nearly every request. */
    boolean isSettled(int slot) {
        return settled.get(slot);
    }

    boolean isMine(int slot) {
        return !isReplica && shardSlots.contains(slot);
    }

    @Nullable
    Destination owner(int slot) {
        for (int i = 0; i < shares.size(); i++) {
            if (shares.get(i).slots.contains(slot)) {
                return shares.get(i).owner;
            }
        }
        return null;
    }

    @Nullable
    Destination migratingTo(int slot) {
        return isMine(slot) ? migratingTo.get(slot) : null;
    }

    boolean isImporting(int slot) {
        return importing.contains(slot);
    }

    /** Between two routings of a primary, those that it owns, imports or gives away in only one. */
    SlotSet slotsServedOtherwiseThan(Routing other) {
        return shardSlots
                .differingFrom(other.shardSlots)
                .plus(importing.differingFrom(other.importing))
                .plus(migratingOtherwiseThan(other))
                .plus(other.migratingOtherwiseThan(this));
    }

    private SlotSet migratingOtherwiseThan(Routing other) {
        BitSet differing = new BitSet();
        migratingTo.forEach((slot, target) -> differing.set(slot, !target.equals(other.migratingTo.get(slot))));
        return SlotSet.of(differing);
    }

    boolean hasOpenSlots() {
        return !importing.isEmpty() || !migratingTo.isEmpty();
    }
}
