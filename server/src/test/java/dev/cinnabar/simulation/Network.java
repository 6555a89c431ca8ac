package dev.cinnabar.simulation;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The machines of a {@link Simulation}, and the faults between them. Connections behave as TCP's do: bytes arrive late but
 * in order, a partition holds them up without a sign, and loss shows only as a broken connection.
 */
public final class Network {
    private final Simulation simulation;
    private final Map<String, Node> nodes = new LinkedHashMap<>();
    private final Set<List<Node>> cuts = new HashSet<>();
    private int mostDelayMillis = 5;

    Network(Simulation simulation) {
        this.simulation = simulation;
    }

    /** Adds a machine, which is down until it is started. */
    public Node add(String host) {
        Node node = new Node(simulation, host);
        nodes.put(host, node);
        return node;
    }

    public List<Node> nodes() {
        return List.copyOf(nodes.values());
    }

    /** From now on each packet takes a random time up to this. */
    public void delayUpTo(int millis) {
        mostDelayMillis = millis;
    }

    /** Nothing passes between the two, either way. */
    public void cut(Node one, Node other) {
        simulation.trace("cut " + one + " from " + other);
        cuts.add(List.of(one, other));
        cuts.add(List.of(other, one));
    }

    /** Cuts these off from all the others. */
    public void partition(Collection<Node> side) {
        for (Node outside : nodes.values()) {
            if (!side.contains(outside)) {
                side.forEach(inside -> cut(inside, outside));
            }
        }
    }

    public void heal() {
        simulation.trace("heal");
        cuts.clear();
    }

    /** Breaks a random connection, if there is any. What was on its way is lost. */
    public void breakAnyConnection() {
        List<End> ends = new ArrayList<>();
        nodes.values().forEach(node -> ends.addAll(node.ends));
        if (!ends.isEmpty()) {
            simulation.pick(ends).sever();
        }
    }

    Node find(String host) {
        return nodes.get(host);
    }

    boolean carries(Node from, Node to) {
        return to.isPowered() && (cuts.isEmpty() || !cuts.contains(List.of(from, to)));
    }

    long nextDelayMillis() {
        return simulation.random().nextInt(mostDelayMillis + 1);
    }
}
