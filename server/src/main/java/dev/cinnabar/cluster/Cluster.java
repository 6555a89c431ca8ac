package dev.cinnabar.cluster;

import static java.util.Objects.requireNonNull;

import dev.cinnabar.cluster.bus.ClusterNode;
import dev.cinnabar.cluster.bus.Contact;
import dev.cinnabar.cluster.bus.Topology;
import dev.cinnabar.cluster.moves.MoveCommands;
import dev.cinnabar.commands.Declarations;
import dev.cinnabar.commands.InfoSection;
import dev.cinnabar.commands.InternalLogin;
import dev.cinnabar.commands.Server;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.commands.pubsub.ClusterChannels;
import dev.cinnabar.config.ConfigException;
import dev.cinnabar.config.Settings;
import dev.cinnabar.net.Address;
import dev.cinnabar.net.SocketThread;
import dev.cinnabar.net.Wire;
import dev.cinnabar.replication.Replication;
import dev.cinnabar.resp.CommandException;
import java.security.SecureRandom;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Joins one server to its {@link ClusterNode}, at which the bus's thread and the commands take turns. Whoever has the turn
 * waits for no stripe, so it may be taken under any.
 */
public final class Cluster {
    final Server server;
    final Alignment alignment;
    final Messages messages;
    final ClusterFile file;
    private final LoadedKeys loadedKeys;
    private @Nullable Topology topology;
    private @Nullable ClusterNode node;
    private @Nullable SocketThread thread;

    private Cluster(Server server) {
        this.server = server;
        file = new ClusterFile(server);
        alignment = new Alignment(this);
        messages = new Messages(server);
        loadedKeys = new LoadedKeys(this);
    }

    public static Cluster of(Server server) {
        return server.feature(Cluster.class, Cluster::new);
    }

    public static void declare(Declarations all) {
        ViewCommands.declare(all);
        NodeCommands.declare(all);
        SlotCommands.declare(all);
        SlotStatsCommand.declare(all);
        RedirectCommands.declare(all);
        MoveCommands.declare(all);
        BusDebugging.declare(all);
        all.info(InfoSection.CLUSTER, (server, fields) -> fields.put("cluster_enabled", server.isCluster() ? 1 : 0));
        all.info(InfoSection.MEMORY, (server, fields) -> fields.put("mem_cluster_links", linkBytes(server)));
        all.info(InfoSection.CLIENTS, (server, fields) -> fields.put("cluster_connections", linkCount(server)));
    }

    /** Throws {@link ConfigException} if the server cannot be a node. */
    public synchronized void readFile() {
        if (!server.config().get(Settings.REPLICATION.replicaof).isEmpty()) {
            throw new ConfigException("replicaof directive not allowed in cluster mode");
        }
        topology = file.open(new SecureRandom());
    }

    /** Once the server has its loops, and before it loads its data, which a replica does differently. */
    public synchronized void prepare() {
        Routing routing = new Routing(requireNonNull(topology), false);
        alignment.begin(routing);
        if (routing.primary != null) {
            Replication.of(server).followFromStart(alignment.addressOf(routing.primary));
        }
    }

    /** Joins the bus, once the server knows its ports. */
    public synchronized void start(SocketThread bus, int busPort) {
        thread = bus;
        node = new ClusterNode(new ServerHost(this, bus, file, busPort), requireNonNull(topology));
        ClusterChannels.relayTo(
                server, (channel, message, toShard) -> turn(own -> own.publish(channel, message, toShard)));
        InternalLogin.of(server).accept(() -> ask(ClusterNode::secret));
        bus.execute(this::tick);
    }

    /** On the bus's thread. */
    public Wire.Listener accept(Wire wire) {
        SharedWire shared = new SharedWire(this, requireNonNull(thread));
        shared.attach(wire);
        turn(own -> shared.reportTo(own.accept(shared)));
        return shared;
    }

    /** Once the server's threads have ended. */
    public void close() {
        file.close();
    }

    /** Throws the error for a CLUSTER command on a server that is no node. */
    public void requireEnabled() {
        if (!server.isCluster()) {
            throw new CommandException("ERR This instance has cluster support disabled");
        }
    }

    public Address addressOf(Contact contact) {
        return alignment.addressOf(contact);
    }

    public synchronized void turn(Consumer<ClusterNode> task) {
        task.accept(node());
    }

    public synchronized <T> T ask(Function<ClusterNode, T> question) {
        return question.apply(node());
    }

    /** For a roaming command. No other command runs between the order and the server's falling in line with it. */
    public void order(Workspace workspace, Consumer<ClusterNode> order) {
        requireEnabled();
        workspace.keys().guard().requireAll();
        alignment.runAfter(order, workspace);
    }

    /** An {@link #order} about one slot, which holds up no other. Resharding gives several for each. */
    void orderAbout(int slot, Workspace workspace, Consumer<ClusterNode> order) {
        workspace.keys().guard().require(slot);
        alignment.runAfter(order, workspace);
    }

    /** Ends a hold on writes after all changes so far, so that a held write meets the new role and owners. */
    public void resumeWrites(Object holder) {
        server.roam(workspace -> {
            alignment.run(workspace);
            server.pause().holdWrites(holder, false);
        });
    }

    private ClusterNode node() {
        requireEnabled();
        if (node == null) {
            throw new CommandException("CLUSTERDOWN The node is starting");
        }
        return node;
    }

    private void tick() {
        requireNonNull(thread).executeAfter(ClusterNode.TICK_MILLIS, this::tick);
        turn(own -> {
            own.tick();
            file.tick();
        });
        loadedKeys.checkOnce();
    }

    private static long linkBytes(Server server) {
        return server.isCluster()
                ? of(server).ask(ClusterNode::unsentBytes) + of(server).messages.bytes()
                : 0;
    }

    private static long linkCount(Server server) {
        return server.isCluster()
                ? of(server).ask(own -> 2L * (own.topology().members().size() - 1))
                : 0;
    }
}
