package dev.cinnabar.app.cluster.plan;

import static java.util.stream.Collectors.toMap;

import dev.cinnabar.app.client.Address;
import dev.cinnabar.app.client.ToolException;
import dev.cinnabar.cluster.bus.SlotSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What one node believes.
 *
 * @param self under the address that it was reached at, as it may not know its own
 * @param members itself too, but no node that it is still shaking hands with
 */
public record View(Member self, List<Member> members) {
    public static View parse(Address reachedAt, String clusterNodes) {
        List<Member> members = clusterNodes
                .lines()
                .map(Member::parse)
                .filter(member -> !member.flags().contains("handshake"))
                .toList();
        Member self = members.stream()
                .filter(member -> member.flags().contains("myself"))
                .findAny()
                .orElseThrow(() -> new ToolException(reachedAt + " does not list itself in CLUSTER NODES"));
        return new View(self.at(reachedAt), members);
    }

    public Optional<Member> of(Member node) {
        return members.stream().filter(node::is).findAny();
    }

    /** Where this node would connect to another, which need not be where the tool does. */
    public Address addressOf(Member node) {
        return of(node).orElseThrow(() -> new ToolException(self + " does not know " + node))
                .address();
    }

    /** The slots that it believes to have an owner. */
    public SlotSet assigned() {
        return Slots.ofAll(members, Member::slots);
    }

    Map<String, SlotSet> owners() {
        return members.stream()
                .filter(member -> !member.slots().isEmpty())
                .collect(toMap(Member::id, Member::slots, SlotSet::plus));
    }
}
