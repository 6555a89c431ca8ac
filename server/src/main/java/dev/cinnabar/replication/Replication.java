package dev.cinnabar.replication;

import dev.cinnabar.commands.Call;
import dev.cinnabar.commands.DebugSubcommand;
import dev.cinnabar.commands.Declarations;
import dev.cinnabar.commands.Server;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.config.Settings;
import dev.cinnabar.net.Address;
import dev.cinnabar.persistence.aof.AppendOnly;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Joins one server to its {@link Replicator}. This object's monitor gives the turns that {@link Host} speaks of. Whoever
 * holds it waits for no stripe, so it may be taken under any.
 */
public final class Replication {
    final Server server;
    final ServerHost host;
    final ServerDataset dataset;
    final Replicator replicator;
    final Gates gates;

    private boolean ticking;

    private Replication(Server server) {
        this.server = server;
        host = new ServerHost(this);
        gates = new Gates(server);
        dataset = new ServerDataset(this);
        replicator = new Replicator(host, dataset);
    }

    public static Replication of(Server server) {
        return server.feature(Replication.class, Replication::new);
    }

    public static void declare(Declarations all) {
        RoleCommands.declare(all);
        SyncCommands.declare(all);
        WaitCommands.declare(all);
        ReplicationFigures.declare(all);
        all.debug(new DebugSubcommand(
                "REPLICATE",
                3,
                Integer.MAX_VALUE,
                "word...",
                "Sends a command to the replicas without running it.",
                Replication::replicate));
        all.debug(new DebugSubcommand(
                "CHANGE-REPL-ID",
                2,
                2,
                "",
                "Gives the stream a new id, so that no replica can resume it.",
                Replication::changeId));
    }

    /** Called before the server loads its files, once it has its loops. */
    public void prepare() {
        SavedPlace.register(this);
        ShutdownWait.register(this);
        AppendOnly.of(server).onSynced(dataset::fileSynced);
        List<String> primary = server.config().get(Settings.REPLICATION.replicaof);
        if (!primary.isEmpty()) {
            followFromStart(new Address(primary.getFirst(), Integer.parseInt(primary.getLast())));
        }
    }

    /** Only before the server's threads start. */
    public void followFromStart(Address primary) {
        turn(() -> replicator.follow(primary));
    }

    /** Makes the server a replica of this primary, unless it is one. For a roaming command or task. */
    public void follow(Workspace workspace, Address primary) {
        exclusively(workspace, () -> {
            Uplink uplink = replicator.uplink();
            if (uplink == null || !uplink.primary().isSameAs(primary)) {
                replicator.follow(primary);
            }
        });
    }

    /** Makes the server a primary, unless it is one. For a roaming command or task. */
    public void lead(Workspace workspace) {
        exclusively(workspace, replicator::promote);
    }

    public synchronized long offset() {
        return dataset.offset();
    }

    /** The age of a replica's data, which is unbounded before its first sync, and once it is dropped for another. */
    public synchronized long millisSincePrimarySpoke() {
        Uplink uplink = replicator.uplink();
        Attempt attempt = replicator.attempt();
        if (uplink == null || !uplink.hasPrimarysData()) {
            return Long.MAX_VALUE;
        }
        return 1000 * (attempt != null && attempt.isUp() ? attempt.silentSeconds() : uplink.secondsSinceChange());
    }

    /** Called when the server listens, and so has a port to announce. */
    public void start() {
        turn(dataset::start);
    }

    /** Called once the server's other threads have ended. */
    public void close() {
        synchronized (this) {
            replicator.close();
        }
        host.close();
    }

    synchronized void turn(Runnable task) {
        task.run();
        gates.setLinkUp(replicator.isLinkUp());
        if (!ticking && !replicator.isIdle()) {
            ticking = true;
            host.after(Replicator.TICK_MILLIS, this::tick);
        }
    }

    synchronized <T> T ask(Supplier<T> question) {
        return question.get();
    }

    /** A turn in which no command runs, for a roaming command or task. Inside a transaction it ends a unit of the log. */
    void exclusively(Workspace workspace, Runnable task) {
        workspace.keys().guard().requireAll();
        workspace.effects().commit();
        server.writeLog().replicas().drain();
        turn(() -> dataset.lend(workspace, task));
    }

    private static void replicate(Call call) {
        Replication replication = of(call.server());
        String[] words = IntStream.range(2, call.args().count())
                .mapToObj(call.args()::text)
                .toArray(String[]::new);
        replication.exclusively(call.workspace(), () -> replication.dataset.emit(words));
        call.reply().ok();
    }

    private static void changeId(Call call) {
        Replication replication = of(call.server());
        replication.turn(replication.replicator.history::disown);
        call.reply().ok();
    }

    private void tick() {
        ticking = false;
        replicator.tick();
        dataset.tick();
    }
}
