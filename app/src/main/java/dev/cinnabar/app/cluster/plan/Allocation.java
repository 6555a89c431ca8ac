package dev.cinnabar.app.cluster.plan;

import static dev.cinnabar.app.client.ToolException.require;
import static java.util.Comparator.comparingInt;

import dev.cinnabar.cluster.bus.SlotSet;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Plans a new cluster. Primaries are spread over the hosts. The other nodes are dealt out as replicas, and then swapped
 * for as long as that takes a replica off its primary's host or, failing that, off a sibling's.
 */
public final class Allocation {
    /** Fewer could not form a majority once one has failed. */
    private static final int FEWEST_PRIMARIES = 3;

    private static final long COST_BESIDE_PRIMARY = 1L << 32;

    private final int primaries;

    /** The primaries come first. The node at any later index replicates the one at {@code index % primaries}. */
    private final List<Member> seats;

    private Allocation(int primaries, List<Member> seats) {
        this.primaries = primaries;
        this.seats = seats;
    }

    /** Nodes that are left over become further replicas. */
    public static List<Shard> plan(List<Member> nodes, int replicasEach) {
        Allocation allocation = new Allocation(countPrimaries(nodes.size(), replicasEach), hostByHost(nodes));
        boolean improved;
        do {
            improved = allocation.swapReplicas();
        } while (improved);
        return IntStream.range(0, allocation.primaries)
                .mapToObj(allocation::shard)
                .toList();
    }

    public static int countPrimaries(int nodes, int replicasEach) {
        require(replicasEach >= 0, "the number of replicas cannot be negative");
        long nodesEach = replicasEach + 1L;
        require(
                nodes / nodesEach >= FEWEST_PRIMARIES,
                "a cluster needs %d primaries, which with %d replicas each takes %d nodes, not %d"
                        .formatted(FEWEST_PRIMARIES, replicasEach, FEWEST_PRIMARIES * nodesEach, nodes));
        return (int) (nodes / nodesEach);
    }

    /** Every host's first node, then every host's second, and so on. */
    private static List<Member> hostByHost(List<Member> nodes) {
        Map<String, Integer> counts = new HashMap<>();
        Map<String, Integer> ranks = new HashMap<>();
        nodes.forEach(node -> ranks.put(node.id(), counts.merge(node.address().host(), 1, Integer::sum)));
        List<Member> sorted = new ArrayList<>(nodes);
        sorted.sort(comparingInt(node -> ranks.getOrDefault(node.id(), 0)));
        return sorted;
    }

    private boolean swapReplicas() {
        boolean improved = false;
        for (int one = primaries; one < seats.size(); one++) {
            for (int other = primaries; other < seats.size() && cost(one) > 0; other++) {
                long before = cost(one) + cost(other);
                Collections.swap(seats, one, other);
                if (one % primaries != other % primaries && cost(one) + cost(other) < before) {
                    improved = true;
                } else {
                    Collections.swap(seats, one, other);
                }
            }
        }
        return improved;
    }

    private long cost(int seat) {
        long cost = 0;
        for (int mate = seat % primaries; mate < seats.size(); mate += primaries) {
            if (mate != seat && Shard.onSameHost(seats.get(seat), seats.get(mate))) {
                cost += mate < primaries ? COST_BESIDE_PRIMARY : 1;
            }
        }
        return cost;
    }

    private Shard shard(int index) {
        List<Member> replicas = IntStream.iterate(
                        index + primaries, seat -> seat < seats.size(), seat -> seat + primaries)
                .mapToObj(seats::get)
                .toList();
        return new Shard(seats.get(index).with(SlotSet.range(firstSlot(index), firstSlot(index + 1) - 1)), replicas);
    }

    private int firstSlot(int shard) {
        return (int) Math.round((double) shard * SlotSet.SLOTS / primaries);
    }
}
