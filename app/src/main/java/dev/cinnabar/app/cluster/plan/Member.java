package dev.cinnabar.app.cluster.plan;

import dev.cinnabar.app.client.Address;
import dev.cinnabar.app.client.ToolException;
import dev.cinnabar.cluster.bus.SlotSet;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * A line of CLUSTER NODES. Only a node's line about itself has open slots.
 *
 * @param primaryId "-" unless it is a replica
 * @param migrating the id of the target, by slot
 * @param importing the id of the source, by slot
 */
public record Member(
        String id,
        Address address,
        int busPort,
        List<String> flags,
        String primaryId,
        SlotSet slots,
        Map<Integer, String> migrating,
        Map<Integer, String> importing) {
    private static final int FIRST_SLOT_FIELD = 8;

    static Member parse(String line) {
        try {
            return parse(List.of(line.split(" ", -1)));
        } catch (IndexOutOfBoundsException | IllegalArgumentException e) {
            throw new ToolException("cannot understand this line of CLUSTER NODES: " + line);
        }
    }

    private static Member parse(List<String> fields) {
        BitSet slots = new BitSet();
        Map<Integer, String> migrating = new HashMap<>();
        Map<Integer, String> importing = new HashMap<>();
        for (String field : fields.subList(FIRST_SLOT_FIELD, fields.size())) {
            String[] parts = field.replace("[", "").replace("]", "").split("-", -1);
            if (field.startsWith("[")) {
                (parts[1].equals(">") ? migrating : importing).put(slot(parts[0]), parts[2]);
            } else {
                slots.set(slot(parts[0]), slot(parts[parts.length - 1]) + 1);
            }
        }
        String[] contact = fields.get(1).split("[@,]", -1);
        return new Member(
                fields.getFirst(),
                Address.parse(contact[0]),
                Integer.parseInt(contact[1]),
                List.of(fields.get(2).split(",", -1)),
                fields.get(3),
                SlotSet.of(slots),
                migrating,
                importing);
    }

    private static int slot(String text) {
        return Objects.checkIndex(Integer.parseInt(text), SlotSet.SLOTS);
    }

    public boolean isPrimary() {
        return flags.contains("master");
    }

    public boolean is(Member other) {
        return id.equals(other.id);
    }

    public SlotSet openSlots() {
        BitSet open = new BitSet();
        migrating.keySet().forEach(open::set);
        importing.keySet().forEach(open::set);
        return SlotSet.of(open);
    }

    public Member with(SlotSet otherSlots) {
        return new Member(id, address, busPort, flags, primaryId, otherSlots, migrating, importing);
    }

    Member at(Address otherAddress) {
        return new Member(id, otherAddress, busPort, flags, primaryId, slots, migrating, importing);
    }

    @Override
    public String toString() {
        return address.toString();
    }
}
