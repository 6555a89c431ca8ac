package dev.cinnabar.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.catalog.Catalog;
import dev.cinnabar.commands.Declarations;
import dev.cinnabar.commands.Server;
import dev.cinnabar.commands.acl.Acl;
import dev.cinnabar.config.Config;
import dev.cinnabar.config.Settings;
import dev.cinnabar.disk.Disk;
import dev.cinnabar.disk.SystemDisk;
import dev.cinnabar.engine.Engine;
import dev.cinnabar.engine.Platform;
import dev.cinnabar.engine.Transport;
import dev.cinnabar.memory.CheckedHeap;
import dev.cinnabar.persistence.StartUp;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Instant;
import java.util.List;
import java.util.ResourceBundle;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** A server on four loops and the checked heap. Closing it fails the test if it logged a fault or leaked memory. */
public final class TestServer implements AutoCloseable {
    private static final long PATIENCE_NANOS = 30_000_000_000L;

    private final List<Throwable> faults = new CopyOnWriteArrayList<>();
    private final List<RespClient> clients = new CopyOnWriteArrayList<>();
    private final AtomicLong skippedMillis = new AtomicLong();
    private final CheckedHeap heap = new CheckedHeap();
    private final Engine engine;

    /** Settings are names and values in turn. */
    public TestServer(String... settings) {
        this(Catalog.commands(), settings);
    }

    public TestServer(Declarations commands, String... settings) {
        this(commands, new SystemDisk(), settings);
    }

    public TestServer(Disk disk, String... settings) {
        this(Catalog.commands(), disk, settings);
    }

    private TestServer(Declarations commands, Disk disk, String... settings) {
        Config config = Config.defaults()
                .set("bind", "127.0.0.1")
                .set("io-threads", "4")
                .set("appendonly", "no");
        for (int i = 0; i < settings.length; i += 2) {
            config.set(settings[i], settings[i + 1]);
        }
        Platform platform = new Platform(
                heap, Transport.NIO, disk, () -> Instant.now().plusMillis(skippedMillis.get()), new FaultLog());
        engine = new Engine(config, commands, platform);
        try {
            StartUp.begin(server()).join();
        } catch (CompletionException refused) {
            closeLeaking();
            throw refused;
        }
        engine.listenOnFreePort();
    }

    public static void await(String what, BooleanSupplier condition) {
        long start = System.nanoTime();
        while (!condition.getAsBoolean()) {
            assertThat(System.nanoTime() - start)
                    .as("time spent waiting until " + what)
                    .isLessThan(PATIENCE_NANOS);
            LockSupport.parkNanos(1_000_000);
        }
    }

    /** For a setting that cannot ask the system to pick. */
    public static int freePort() {
        try (ServerSocket probe = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return probe.getLocalPort();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public Engine engine() {
        return engine;
    }

    public Server server() {
        return engine.server();
    }

    public int port() {
        return server().config().get(Settings.PORT);
    }

    /** Consecutive clients land on different loops. They are closed with the server. */
    public RespClient connect() {
        RespClient client = new RespClient(port());
        clients.add(client);
        return client;
    }

    /** Moves the clock that deadlines go by. Timeouts of blocking commands keep to real time. */
    public void skipMillis(long millis) {
        skippedMillis.addAndGet(millis);
    }

    public void awaitWaiters(int count) {
        await(count + " clients are blocked", () -> server().waiters().count() == count);
    }

    /** Returns the faults logged so far, which then no longer fail the test. */
    public List<Throwable> takeFaults() {
        List<Throwable> taken = List.copyOf(faults);
        faults.clear();
        return taken;
    }

    @Override
    public void close() {
        clients.forEach(RespClient::close);
        try {
            if (faults.isEmpty() && !server().lifetime().isOver()) {
                deleteEverything();
            } else if (faults.isEmpty()) {
                closeLeaking();
            }
            engine.close();
        } catch (AssertionError | RuntimeException e) {
            faults.add(e);
            engine.close();
        }
        if (!faults.isEmpty()) {
            throw new AssertionError("The server had a fault: " + faults.getFirst(), faults.getFirst());
        }
    }

    /** A server that has stopped by itself still holds its data, which the checked heap would report. */
    private void closeLeaking() {
        heap.excuseLeaks();
        engine.close();
    }

    private void deleteEverything() {
        server().config().put(Settings.SNAPSHOTS.save, List.of());
        server().config().put(Settings.MAXCLIENTS, 10_000L);
        Acl.of(server()).change("default", List.of("on", "nopass", "allkeys", "allcommands"));
        try (RespClient client = new RespClient(port())) {
            if (server().store().isReplica()) {
                String promotion = server().isCluster() ? "CLUSTER RESET" : "REPLICAOF NO ONE";
                await("it is a primary", () -> client.ask(promotion).equals("+OK"));
            }
            server().config().put(Settings.REPLICATION.minReplicas, 0);
            if (server().isCluster()) {
                server().writeLog().replicas().setTakesEffects(false); // Its replica is to take over with the data.
            }
            assertThat(client.ask("FLUSHALL")).isEqualTo("+OK");
        }
        await(
                "all garbage is freed",
                () -> !faults.isEmpty() || server().store().pendingGarbage() == 0);
    }

    private final class FaultLog implements System.Logger {
        @Override
        public String getName() {
            return "test";
        }

        @Override
        public boolean isLoggable(Level level) {
            return true;
        }

        @Override
        public void log(Level level, ResourceBundle bundle, String message, Throwable thrown) {
            faults.add(thrown);
        }

        @Override
        public void log(Level level, ResourceBundle bundle, String format, Object... parameters) {}
    }
}
