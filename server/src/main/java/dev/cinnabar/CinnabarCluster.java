package dev.cinnabar;

import dev.cinnabar.bytes.HashSlots;
import dev.cinnabar.config.Settings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The nodes of a Redis cluster, from {@link Cinnabar.Builder#startCluster}. A cluster client can start from any of them. To
 * stage a failure, close one. It is thread-safe.
 */
public final class CinnabarCluster implements AutoCloseable {
    /** News of a node's role travels with the pings, which are seconds apart once the cluster has formed. */
    private static final long FIRST_PING_INTERVAL_MILLIS = 1;

    private final Members members;
    private final List<Cinnabar> nodes = new ArrayList<>();
    private final List<String> ids = new ArrayList<>();

    private CinnabarCluster(Members members) {
        this.members = members;
    }

    static CinnabarCluster start(Members members, int primaries, int replicasEach) {
        Members.requireAtLeast(1, primaries, "primaries");
        Members.requireAtLeast(0, replicasEach, "replicas");
        return members.assemble(() -> {
            CinnabarCluster cluster = new CinnabarCluster(members);
            cluster.startNodes(Math.multiplyExact(primaries, Math.incrementExact(replicasEach)));
            cluster.form(primaries);
            return cluster;
        });
    }

    /** {@return all nodes, also those that have been closed} Those that began as primaries come first. */
    public List<Cinnabar> nodes() {
        return List.copyOf(nodes);
    }

    /**
     * Finds the node that serves a key, and during a failover waits for it.
     *
     * @param key any key, which need not exist
     * @return the running primary that has the key's slot
     * @throws CinnabarException if there is none after two minutes
     */
    public Cinnabar primaryOf(String key) {
        return Members.awaitValue("a primary of the key's slot", () -> findOwner(key));
    }

    /**
     * Does {@link Cinnabar#advanceClock} for all nodes. Their timeouts for each other keep to real time.
     *
     * @param step how far
     */
    public void advanceClock(Duration step) {
        members.advanceClock(step);
    }

    /** Closes all its nodes. */
    @Override
    public void close() {
        members.close();
    }

    private Optional<Cinnabar> findOwner(String key) {
        List<Cinnabar> running = nodes.stream().filter(Cinnabar::isRunning).toList();
        if (running.isEmpty()) {
            throw new IllegalStateException("All nodes of the cluster are closed");
        }
        long slot = running.getFirst().call("CLUSTER", "KEYSLOT", key).integer();
        return running.stream().filter(node -> owns(node, slot) && isUp(node)).findFirst();
    }

    /** Each item of CLUSTER SLOTS has a range's ends, then its primary's host, port and id. */
    private boolean owns(Cinnabar node, long slot) {
        return node.call("CLUSTER", "SLOTS").list().stream()
                .map(Reply::list)
                .anyMatch(range -> range.get(0).integer() <= slot
                        && slot <= range.get(1).integer()
                        && idOf(node).equals(range.get(2).list().get(2).text()));
    }

    private void startNodes(int count) {
        for (int index = 0; index < count; index++) {
            nodes.add(members.startServer(config -> config.put(Settings.CLUSTER.enabled, true)));
            ids.add(nodes.getLast().call("CLUSTER", "MYID").toString());
        }
    }

    /** Nodes that have loaded a cluster from their files keep their roles, and need only learn each other's new ports. */
    private void form(int primaries) {
        long pingInterval = nodes.getFirst().config().get(Settings.CLUSTER.pingInterval);
        setPingInterval(FIRST_PING_INTERVAL_MILLIS);
        boolean isNew = nodes.getFirst().call("CLUSTER", "SLOTS").list().isEmpty();
        if (isNew) {
            dealSlots(primaries);
        } else if (viewOf(nodes.getFirst()).count() != nodes.size()) {
            throw new CinnabarException("The directory holds a cluster of "
                    + viewOf(nodes.getFirst()).count() + " nodes, not " + nodes.size());
        }
        introduceAll();
        for (int index = primaries; isNew && index < nodes.size(); index++) {
            nodes.get(index).call("CLUSTER", "REPLICATE", ids.get(index % primaries));
        }
        Members.await("the nodes to agree", () -> nodes.stream().allMatch(node -> isUp(node) && knowsAllRoles(node)));
        nodes.stream().filter(node -> lineOf(node, node).contains("slave")).forEach(Members::awaitSync);
        setPingInterval(pingInterval);
    }

    private void dealSlots(int primaries) {
        for (int index = 0; index < primaries; index++) {
            int first = index * HashSlots.COUNT / primaries;
            int end = (index + 1) * HashSlots.COUNT / primaries;
            nodes.get(index).call("CLUSTER", "SET-CONFIG-EPOCH", index + 1);
            nodes.get(index).call("CLUSTER", "ADDSLOTSRANGE", first, end - 1);
        }
    }

    /** Every node meets every other, which is quicker than gossip. */
    private void introduceAll() {
        for (Cinnabar node : nodes) {
            String busPort = lineOf(node, node).replaceFirst("^[^@]*@(\\d+).*", "$1");
            nodes.stream()
                    .filter(other -> !other.equals(node))
                    .forEach(other -> other.call("CLUSTER", "MEET", node.host(), node.port(), busPort));
        }
        Members.await("the nodes to meet", () -> nodes.stream().allMatch(this::hasMetAll));
    }

    private boolean hasMetAll(Cinnabar node) {
        return viewOf(node).count() == nodes.size()
                && nodes.stream().allMatch(other -> lineOf(node, other).contains(" connected"));
    }

    private boolean knowsAllRoles(Cinnabar node) {
        return nodes.stream()
                .allMatch(other -> lineOf(node, other).contains("slave")
                        == lineOf(other, other).contains("slave"));
    }

    private void setPingInterval(long millis) {
        nodes.forEach(node -> node.call("CONFIG", "SET", Settings.CLUSTER.pingInterval.name(), millis));
    }

    private static boolean isUp(Cinnabar node) {
        return node.call("CLUSTER", "INFO").toString().contains("cluster_state:ok");
    }

    /** What the observer's CLUSTER NODES says of a node, if anything. */
    private String lineOf(Cinnabar observer, Cinnabar node) {
        return viewOf(observer)
                .filter(line -> line.startsWith(idOf(node)))
                .findFirst()
                .orElse("");
    }

    private static Stream<String> viewOf(Cinnabar node) {
        return node.call("CLUSTER", "NODES").toString().lines();
    }

    private String idOf(Cinnabar node) {
        return ids.get(nodes.indexOf(node));
    }
}
