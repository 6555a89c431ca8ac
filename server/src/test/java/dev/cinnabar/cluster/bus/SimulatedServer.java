package dev.cinnabar.cluster.bus;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.net.Dialer;
import dev.cinnabar.simulation.Node;
import dev.cinnabar.simulation.Simulation;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;

/** A {@link ClusterNode} on a simulated machine, with a file that outlives its crashes. */
final class SimulatedServer implements Host {
    static final int PORT = 6379;
    static final int BUS_PORT = 16_379;

    final Node machine;
    final List<String> messages = new ArrayList<>();
    ClusterNode node;
    long offset;
    boolean hasOldData;
    boolean paused;
    Consumer<String> onLog = _ -> {};

    /** A server that is never restarted can spare itself the file. */
    boolean keepsFile = true;

    private final Simulation simulation;
    private final BusOptions options;
    private String file;

    /** The primary whose data it has. */
    private Member source;

    SimulatedServer(Simulation simulation, String ip, long timeoutMillis) {
        this.simulation = simulation;
        Contact ports = new Contact("", PORT, 0, BUS_PORT);
        options = new BusOptions(
                ports, "", "", false, timeoutMillis, timeoutMillis / 2, 11 * timeoutMillis, false, true, 1, true, 0);
        machine = simulation.network().add(ip);
        machine.start(this::boot);
    }

    Topology topology() {
        return node.topology();
    }

    Member me() {
        return topology().myself();
    }

    /** What this server knows of the other, or null. */
    Member viewOf(SimulatedServer other) {
        return topology().find(other.me().id());
    }

    Topology savedTopology() {
        return NodesFile.read(file, false, random());
    }

    private void boot() {
        paused = false;
        node = new ClusterNode(this, file == null ? Topology.fresh(random()) : savedTopology());
        machine.listen(BUS_PORT, node::accept);
        machine.every(ClusterNode.TICK_MILLIS, node::tick);
        machine.every(ClusterNode.TICK_MILLIS / 2, this::replicate);
    }

    private void replicate() {
        Member primary = me().primary();
        if (primary == null || primary.health() == Member.Health.WELL) {
            source = primary;
        }
    }

    @Override
    public long now() {
        return simulation.now();
    }

    @Override
    public RandomGenerator random() {
        return simulation.random();
    }

    @Override
    public BusOptions options() {
        return options;
    }

    @Override
    public Dialer dialer() {
        return machine;
    }

    @Override
    public void after(long millis, Runnable task) {
        machine.after(millis, task);
    }

    @Override
    public void log(String message) {
        machine.trace(message);
        onLog.accept(message);
    }

    @Override
    public void save(Topology topology) {
        if (keepsFile) {
            file = NodesFile.write(topology, false);
        }
    }

    @Override
    public void changed() {}

    @Override
    public long replicationOffset() {
        return offset;
    }

    @Override
    public long millisSincePrimarySpoke() {
        return hasOldData || !me().primaryOrSelf().equals(source) ? Long.MAX_VALUE : 0;
    }

    @Override
    public void pauseWrites(Runnable then) {
        paused = true;
        machine.after(1, then);
    }

    @Override
    public void resumeWrites() {
        paused = false;
    }

    @Override
    public void published(Slice channel, Slice message, boolean toShard) {
        messages.add(channel + " " + message);
    }
}
