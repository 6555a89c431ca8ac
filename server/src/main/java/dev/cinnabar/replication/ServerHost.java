package dev.cinnabar.replication;

import static java.lang.System.Logger.Level.INFO;
import static java.lang.System.Logger.Level.WARNING;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.cinnabar.bytes.RandomIds;
import dev.cinnabar.commands.Loop;
import dev.cinnabar.commands.Server;
import dev.cinnabar.config.Config;
import dev.cinnabar.config.ConfigException;
import dev.cinnabar.config.Settings;
import dev.cinnabar.net.Address;
import dev.cinnabar.net.Wire;
import dev.cinnabar.stats.Counter;
import dev.cinnabar.stats.Counters;
import io.netty.buffer.UnpooledByteBufAllocator;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.security.SecureRandom;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;

/** A real server as a {@link Host}. The home thread is its first loop. */
final class ServerHost implements Host, SpillFile.Opener {
    private static final int CHUNK_BYTES = 128 * 1024;
    private static final long IDLE_DISK_THREAD_SECONDS = 10;

    private final Replication replication;
    private final Server server;
    private final Counters counters;
    private final SecureRandom random = new SecureRandom();
    private final ExecutorService diskThread = new ThreadPoolExecutor(
            0,
            1,
            IDLE_DISK_THREAD_SECONDS,
            SECONDS,
            new LinkedBlockingQueue<>(),
            Thread.ofPlatform().daemon().name("cinnabar-spill").factory());

    ServerHost(Replication replication) {
        this.replication = replication;
        server = replication.server;
        counters = server.statistics().newCounters();
    }

    Loop home() {
        return server.workspaces().getFirst().loop();
    }

    /** {@link #execute}, after a delay. */
    @SuppressWarnings("FutureReturnValueIgnored")
    void after(long millis, Runnable task) {
        home().execute(() -> home().executeAfter(millis, () -> run(task)));
    }

    void close() {
        diskThread.close();
    }

    @Override
    public Config config() {
        return server.config();
    }

    @Override
    public long nowMillis() {
        return NANOSECONDS.toMillis(System.nanoTime());
    }

    @Override
    public String newId() {
        return RandomIds.next(random);
    }

    @Override
    public int port() {
        return config().replicationPort();
    }

    @Override
    public Wire dial(Address address, Wire.Listener listener) {
        return home().dialer().dial(address, new Wire.Listener() {
            @Override
            public void connected() {
                run(listener::connected);
            }

            @Override
            public void received(ByteBuffer data) {
                run(() -> listener.received(data));
            }

            @Override
            public void closed(String reason) {
                run(() -> listener.closed(reason));
            }
        });
    }

    @Override
    public Spool newSpool(long start) {
        SpillFile.Opener opener = config().keepsFiles() ? this : null;
        return new Spool(new Spool.Storage(new UnpooledByteBufAllocator(true), CHUNK_BYTES, diskThread, opener), start);
    }

    @Override
    public void notice(String message) {
        server.log().log(INFO, message);
    }

    @Override
    public void warn(String message) {
        server.log().log(WARNING, message);
    }

    @Override
    public void count(Counter counter, long amount) {
        counters.add(counter, amount);
    }

    @Override
    public void execute(Runnable task) {
        home().execute(() -> run(task));
    }

    @Override
    public void exclusively(Runnable task) {
        server.roam(workspace -> replication.exclusively(workspace, task));
    }

    @Override
    public SeekableByteChannel open() throws IOException {
        return server.disk().createNameless(config().get(Settings.DIR).resolve("temp-spill-" + newId()));
    }

    @Override
    public void report(IOException problem) {
        warn("Replication cannot use the disk, and keeps in memory what it would have put there: "
                + ConfigException.reason(problem));
    }

    /** Netty would swallow a fault, and the offset might then no longer describe the data. */
    private void run(Runnable task) {
        try {
            replication.turn(task);
        } catch (RuntimeException | Error fault) {
            server.fail("Stopping, because replication failed", fault);
        }
    }
}
