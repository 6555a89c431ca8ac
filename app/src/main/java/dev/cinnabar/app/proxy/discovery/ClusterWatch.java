package dev.cinnabar.app.proxy.discovery;

import dev.cinnabar.app.client.ToolException;
import dev.cinnabar.app.proxy.settings.Endpoint;
import dev.cinnabar.app.proxy.settings.PoolSettings;
import dev.cinnabar.app.proxy.settings.ServerSettings;
import java.lang.System.Logger;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Keeps up with a Cluster's slots. It asks a node once a second, which is how a failover is noticed, and at once when a
 * request has been redirected. It stays with the node that last answered, since views that lag differently would make
 * the map go back and forth. But until a seed has answered, the seeds come first, as the map may be another Cluster's.
 */
public final class ClusterWatch implements AutoCloseable {
    private static final Duration PERIOD = Duration.ofSeconds(1);

    private final Caller caller;
    private final List<Endpoint> seeds;
    private final Consumer<SlotMap> changed;
    private final Lookout lookout;
    private SlotMap map;
    private Endpoint informant;
    private volatile boolean heardFromSeed;

    /** A change from the known map is announced on its own thread. */
    public ClusterWatch(PoolSettings pool, SlotMap known, Logger log, Consumer<SlotMap> changed) {
        map = known;
        caller = Caller.ofServers(pool);
        seeds = pool.servers().stream().map(ServerSettings::endpoint).toList();
        informant = seeds.getFirst();
        this.changed = changed;
        lookout = new Lookout("Pool " + pool.name() + " cannot learn its Cluster's slots", PERIOD, log, this::look);
    }

    /** Before it starts: with the same seeds, the known map is as good as it was for the earlier watch. */
    public void remember(ClusterWatch earlier) {
        heardFromSeed = earlier.heardFromSeed && Set.copyOf(seeds).equals(Set.copyOf(earlier.seeds));
    }

    /** Returns once the first map has been announced, or no node has given one. */
    public void start() {
        lookout.start();
        lookout.awaitFirstLook();
    }

    public void hurry() {
        lookout.hurry();
    }

    @Override
    public void close() {
        lookout.close();
    }

    private void look() {
        List<String> failures = new ArrayList<>();
        for (Endpoint node : candidates()) {
            try {
                adopt(caller.ask(node, connection -> {
                    // A node that is cut off from the rest would go on giving an old map.
                    boolean isSound = connection.call("CLUSTER", "INFO").text().contains("cluster_state:ok");
                    ToolException.require(isSound, node + " says that the Cluster is down");
                    return SlotMap.parse(connection.call("CLUSTER", "SLOTS"), node);
                }));
            } catch (ToolException e) {
                failures.add(String.valueOf(e.getMessage()));
                continue;
            }
            informant = node;
            if (!heardFromSeed && !seeds.contains(node)) {
                throw new ToolException(failures.getFirst() + "; it stays with the nodes that it knew before");
            }
            heardFromSeed = true;
            return;
        }
        throw new ToolException(failures.getFirst());
    }

    private List<Endpoint> candidates() {
        List<Endpoint> known = new ArrayList<>(map.nodes());
        Collections.shuffle(known);
        List<Endpoint> last = known.contains(informant) ? List.of(informant) : List.of();
        return (heardFromSeed ? Stream.of(last, known, seeds) : Stream.of(seeds, last, known))
                .flatMap(List::stream)
                .distinct()
                .toList();
    }

    private void adopt(SlotMap latest) {
        if (!latest.equals(map)) {
            map = latest;
            changed.accept(latest);
        }
    }
}
