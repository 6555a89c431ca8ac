package dev.cinnabar.cluster;

import dev.cinnabar.cluster.bus.Contact;
import dev.cinnabar.cluster.bus.Member;
import dev.cinnabar.cluster.bus.SlotSet;
import dev.cinnabar.cluster.bus.Topology;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where each slot is served, at one moment. It never changes, so loops read it with no lock. */
final class Routing {
    /** A node, as a client is sent to it. */
    record Destination(Contact contact, String hostname) {
        static Destination of(Member member) {
            return new Destination(member.contact(), member.hostname());
        }
    }

    final boolean isUp;
    final boolean isReplica;

    /** This node's primary, if it has one that it knows. */
    final @Nullable Contact primary;

    /** The slots of this node, or of its primary. */
    final SlotSet shardSlots;

    private final @Nullable Destination[] owners = new Destination[SlotSet.SLOTS];
    private final Map<Integer, Destination> migratingTo = new HashMap<>();
    private final BitSet importing = new BitSet();
    private final BitSet settled = new BitSet(SlotSet.SLOTS);

    Routing(Topology topology, boolean isUp) {
        this.isUp = isUp;
        Member me = topology.myself();
        isReplica = me.isReplica();
        primary = me.primary() == null ? null : me.primaryOrSelf().contact();
        shardSlots = me.primaryOrSelf().slots();
        for (Member member : topology.members()) {
            SlotSet slots = member.slots();
            for (int range = 0; range < slots.rangeCount(); range++) {
                Arrays.fill(owners, slots.first(range), slots.last(range) + 1, Destination.of(member));
                settled.set(slots.first(range), slots.last(range) + 1, isUp && topology.isMe(member));
            }
        }
        topology.importingFrom().keySet().forEach(importing::set);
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
        return owners[slot];
    }

    @Nullable
    Destination migratingTo(int slot) {
        return isMine(slot) ? migratingTo.get(slot) : null;
    }

    boolean isImporting(int slot) {
        return importing.get(slot);
    }

    /** Between two routings of a primary, those that it owns, imports or gives away in only one. */
    BitSet slotsServedOtherwiseThan(Routing other) {
        BitSet differing = shardSlots.bits();
        differing.xor(other.shardSlots.bits());
        BitSet arriving = (BitSet) importing.clone();
        arriving.xor(other.importing);
        differing.or(arriving);
        Stream.concat(migratingTo.keySet().stream(), other.migratingTo.keySet().stream())
                .filter(slot -> !Objects.equals(migratingTo.get(slot), other.migratingTo.get(slot)))
                .forEach(differing::set);
        return differing;
    }

    boolean hasOpenSlots() {
        return !importing.isEmpty() || !migratingTo.isEmpty();
    }
}
