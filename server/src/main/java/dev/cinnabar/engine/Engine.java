package dev.cinnabar.engine;

import dev.cinnabar.bytes.KeyHasher;
import dev.cinnabar.cluster.Cluster;
import dev.cinnabar.cluster.migrate.Lines;
import dev.cinnabar.commands.CommandTable;
import dev.cinnabar.commands.Declarations;
import dev.cinnabar.commands.Server;
import dev.cinnabar.commands.Surroundings;
import dev.cinnabar.commands.Timing;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.commands.acl.Acl;
import dev.cinnabar.config.Config;
import dev.cinnabar.config.ConfigException;
import dev.cinnabar.config.Settings;
import dev.cinnabar.keyspace.Store;
import dev.cinnabar.metrics.MetricsEndpoint;
import dev.cinnabar.replication.Replication;
import dev.cinnabar.system.ProcessUsage;
import java.io.Closeable;
import java.io.IOException;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One running server. Closing it ends its threads and frees its sockets and memory. */
public final class Engine implements AutoCloseable {
    private final Server server;
    private final List<EventLoop> loops = new ArrayList<>();
    private final List<Thread> threads = new ArrayList<>();
    private final Reception reception;
    private final Listeners listeners;
    private final MetricsEndpoint metrics;
    private final @Nullable Bus bus;
    private boolean closed;

    /** Starts the loops. Clients can come after {@link #listen} or {@link #listenOnFreePort}. */
    public Engine(Config config, Declarations declarations, Platform platform) {
        CommandTable commands = new CommandTable(declarations, config.renames());
        int loopCount = config.get(Settings.IO_THREADS);
        boolean isCluster = config.get(Settings.CLUSTER.enabled);
        if (isCluster) {
            config.put(Settings.DATABASES, 1);
        }
        Store store = new Store(
                platform.heap(),
                config.get(Settings.DATABASES),
                loopCount,
                new KeyHasher(new SecureRandom().nextLong(), isCluster),
                platform.clock());
        server = new Server(config, commands, store, platform.disk(), platform.log());
        readOwnFiles();
        ProcessUsage.descriptorLimit().ifPresent(limit -> DescriptorLimit.enforce(server, limit));
        for (int index = 0; index < loopCount; index++) {
            loops.add(new EventLoop(index, loopCount, server, platform.transport()));
        }
        loops.forEach(loop -> server.workspaces().add(loop.workspace()));
        SideLoop acceptLoop =
                new SideLoop(server, "cinnabar-accept", platform.transport().newAcceptingHandlerFactory());
        reception = new Reception(server, platform.transport(), loops, acceptLoop.executor());
        listeners = new Listeners(server, platform.transport(), acceptLoop, reception);
        metrics = new MetricsEndpoint(server);
        Surroundings.of(server).transport = platform.transport().name().toLowerCase(Locale.ROOT);
        server.lifetime().whenOver(store.stripes()::abandon);
        loops.forEach(loop -> threads.add(loop.thread()));
        threads.add(acceptLoop.thread());
        bus = isCluster ? new Bus(server, platform.transport()) : null;
        if (bus != null) {
            threads.add(bus.thread());
            Cluster.of(server).prepare();
        }
        Lines.of(server)
                .startThreadWith(() -> DialingLoop.create(server, platform.transport(), "cinnabar-migrate")
                        .startLate());
        Replication.of(server).prepare();
        threads.forEach(Thread::start);
    }

    /** Before any thread or socket exists. */
    private void readOwnFiles() {
        try {
            Acl.of(server);
            server.tls().load();
            if (server.isCluster()) {
                Cluster.of(server).readFile();
            }
        } catch (ConfigException e) {
            server.store().close();
            throw e;
        }
    }

    public Server server() {
        return server;
    }

    /** For a feature that lives on one loop. */
    public Workspace firstWorkspace() {
        return loops.getFirst().workspace();
    }

    /** Has every loop remove the keys that are due now. It never completes if the server stops first. */
    public CompletableFuture<?> sweep() {
        List<CompletableFuture<@Nullable Void>> rounds = new ArrayList<>();
        for (EventLoop loop : loops) {
            CompletableFuture<@Nullable Void> round = new CompletableFuture<>();
            loop.execute(() -> loop.housekeeping().sweepThen(() -> round.complete(null)));
            rounds.add(round);
        }
        return CompletableFuture.allOf(rounds.toArray(CompletableFuture[]::new));
    }

    List<EventLoop> loops() {
        return loops;
    }

    Reception reception() {
        return reception;
    }

    /** Opens the configured sockets. Throws {@link ConfigException} if it cannot. */
    public void listen() {
        Config config = server.config();
        boolean tcp = (config.get(Settings.PORT) != 0 || config.get(Settings.TLS.port) != 0)
                && !config.get(Settings.BIND).isEmpty();
        if (!tcp && config.file(Settings.UNIXSOCKET) == null) {
            throw new ConfigException("Configured to not listen anywhere");
        }
        open(false);
    }

    /** Clients are served, and replication starts, only from this moment, which must come soon. */
    public void deferClientsUntil(CompletableFuture<?> moment) {
        listeners.deferClientsUntil(moment);
    }

    /** Like {@link #listen}, on a port that the system picks and that becomes the {@code port} setting. */
    public void listenOnFreePort() {
        server.config().put(Settings.PORT, listeners.openFreePort());
        open(true);
    }

    private void open(boolean onFreePort) {
        listeners.open();
        if (bus != null) {
            bus.open(listeners, onFreePort);
        }
        metrics.listen();
        listeners.whenOpen(Replication.of(server)::start);
    }

    @Override
    public synchronized void close() {
        if (closed) {
            return;
        }
        closed = true;
        server.lifetime().stop();
        boolean interrupted = join(threads);
        while (!server.lifetime().threads().isEmpty()) {
            interrupted |= join(server.lifetime().threads());
        }
        Timing.of(server).pulse().close();
        Replication.of(server).close();
        metrics.close();
        server.lifetime().resources().forEach(this::release);
        listeners.removeUnixSocket();
        Cluster.of(server).close();
        server.store().close();
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private void release(Closeable resource) {
        try {
            resource.close();
        } catch (IOException problem) {
            server.log().log(System.Logger.Level.WARNING, "Cannot close a file: " + problem.getMessage());
        }
    }

    /** Tells whether it was interrupted. It waits all the same, as the memory cannot be freed under a running thread. */
    static boolean join(Collection<Thread> threads) {
        boolean interrupted = false;
        for (Thread thread : threads) {
            while (thread.isAlive()) {
                try {
                    thread.join();
                } catch (InterruptedException e) {
                    interrupted = true;
                }
            }
        }
        return interrupted;
    }
}
