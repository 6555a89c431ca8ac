package dev.cinnabar.app.cluster.plan;

import static dev.cinnabar.app.client.ToolException.require;
import static java.util.Comparator.comparingDouble;

import dev.cinnabar.cluster.bus.SlotSet;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/** Plans which slots move. A source gives its lowest slots, and no slot moves twice. */
public final class Balance {
    private Balance() {}

    /** The sources give in proportion to what they have. */
    public static List<Move> reshard(List<Member> sources, Member target, int count) {
        require(sources.stream().noneMatch(target::is), target + " cannot be both a source and the target");
        int available = countSlots(sources);
        require(count > 0, "the number of slots to move must be positive");
        require(count <= available, "cannot move " + count + " slots, as the sources have " + available);
        int[] shares = apportion(count, sources, source -> source.slots().size());
        return IntStream.range(0, shares.length)
                .filter(index -> shares[index] > 0)
                .mapToObj(index -> new Move(
                        sources.get(index),
                        target,
                        Slots.lowest(sources.get(index).slots(), shares[index])))
                .toList();
    }

    /** The fewest slots that give each node its share, or none if every node is within the threshold of its share. */
    public static List<Move> rebalance(List<Member> nodes, ToDoubleFunction<Member> weight, double thresholdPercent) {
        int[] shares = apportion(countSlots(nodes), nodes, weight);
        int[] surplus = new int[shares.length];
        Arrays.setAll(surplus, index -> nodes.get(index).slots().size() - shares[index]);
        List<Move> moves = new ArrayList<>();
        if (IntStream.range(0, shares.length)
                .allMatch(index -> 100.0 * Math.abs(surplus[index]) <= thresholdPercent * shares[index])) {
            return moves;
        }
        for (int giver = 0; giver < shares.length; giver++) {
            SlotSet kept = nodes.get(giver).slots();
            for (int taker = 0; surplus[giver] > 0; taker++) {
                int count = Math.min(surplus[giver], -surplus[taker]);
                if (count > 0) {
                    moves.add(new Move(nodes.get(giver), nodes.get(taker), Slots.lowest(kept, count)));
                    kept = kept.minus(moves.getLast().slots());
                    surplus[giver] -= count;
                    surplus[taker] += count;
                }
            }
        }
        return moves;
    }

    /** The node as it will be. */
    public static Member after(List<Move> moves, Member node) {
        SlotSet slots = node.slots();
        for (Move move : moves) {
            slots = move.target().is(node) ? slots.plus(move.slots()) : slots.minus(move.slots());
        }
        return node.with(slots);
    }

    private static int countSlots(List<Member> nodes) {
        return nodes.stream().mapToInt(node -> node.slots().size()).sum();
    }

    /** By largest remainder. Of equals, the node with more slots gets the odd one, so that it need not move. */
    private static int[] apportion(int total, List<Member> nodes, ToDoubleFunction<Member> weight) {
        double sum = nodes.stream().mapToDouble(weight).sum();
        require(sum > 0 && Double.isFinite(sum), "the weights must add up to a positive number");
        double[] exact = nodes.stream()
                .mapToDouble(node -> weight.applyAsDouble(node) / sum * total)
                .toArray();
        int[] shares = Arrays.stream(exact).mapToInt(share -> (int) share).toArray();
        IntStream.range(0, shares.length)
                .boxed()
                .sorted(comparingDouble((Integer index) -> shares[index] - exact[index])
                        .thenComparingInt(index -> -nodes.get(index).slots().size()))
                .limit(total - Arrays.stream(shares).sum())
                .toList()
                .forEach(index -> shares[index]++);
        return shares;
    }
}
