package dev.cinnabar.app.proxy.reshard;

import static java.lang.System.Logger.Level.DEBUG;

import dev.cinnabar.app.client.Connection;
import dev.cinnabar.app.client.ToolException;
import dev.cinnabar.app.proxy.discovery.Caller;
import dev.cinnabar.app.proxy.discovery.Lookout;
import dev.cinnabar.app.proxy.settings.Endpoint;
import dev.cinnabar.app.proxy.settings.PoolSettings;
import dev.cinnabar.app.proxy.settings.ServerSettings;
import java.lang.System.Logger;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;

/**
 * Keeps a proxy up with its pool's history. It leaves one idle connection, the bell, at one of the servers, and reads
 * the history whenever that is closed. So a pool that is not resharding sends nothing.
 *
 * <p>Safety does not rest on this. A proxy that misses the bell is cut off by the fence, hears of the plan when it
 * connects again, and calls {@link #readFrom}.
 */
public final class PlanWatch implements AutoCloseable {
    private static final long START_MILLIS = 1000;

    private final PoolSettings pool;
    private final UnaryOperator<ServerSettings> locate;
    private final Logger log;
    private final Runnable changed;
    private final Caller caller;
    private final Ledger ledger;
    private final Lookout bell;
    private final Map<Endpoint, Thread> readers = new ConcurrentHashMap<>();
    private volatile List<Plan> history;
    private int turn = ThreadLocalRandom.current().nextInt(1 << 16);

    /** It starts from a history that is already known. A change is announced on one of its own threads. */
    public PlanWatch(
            PoolSettings pool, List<Plan> known, UnaryOperator<ServerSettings> locate, Logger log, Runnable changed) {
        this.pool = pool;
        this.locate = locate;
        this.log = log;
        this.changed = changed;
        history = known;
        caller = Caller.ofServers(pool);
        ledger = new Ledger(pool);
        bell = new Lookout("Pool " + pool.name() + " cannot listen for reshards", Duration.ZERO, log, this::awaitBell);
    }

    /** Asks all servers, as some in an old file may have left the pool. It waits a second at most for their answers. */
    public void start() {
        CompletableFuture.allOf(servers().stream()
                        .map(server -> readFrom(server.endpoint()))
                        .toArray(CompletableFuture<?>[]::new))
                .completeOnTimeout(null, START_MILLIS, TimeUnit.MILLISECONDS)
                .join();
        bell.start();
    }

    public List<Plan> history() {
        return history;
    }

    /** Any thread may call it, and none is held up. It does nothing if that server is being read already. */
    public CompletableFuture<Void> readFrom(Endpoint server) {
        CompletableFuture<Void> done = new CompletableFuture<>();
        Thread reader = Thread.ofVirtual().unstarted(() -> {
            try {
                caller.ask(server, this::read);
            } catch (ToolException e) {
                log.log(DEBUG, "Pool " + pool.name() + " cannot read its plans: " + e.getMessage());
            } finally {
                readers.remove(server);
                done.complete(null);
            }
        });
        if (readers.putIfAbsent(server, reader) != null) {
            return CompletableFuture.completedFuture(null);
        }
        reader.start();
        return done;
    }

    @Override
    public void close() {
        bell.close();
        readers.values().forEach(Thread::interrupt);
    }

    private List<ServerSettings> servers() {
        return Plan.inForce(pool, history).located(locate).to();
    }

    private void awaitBell() {
        try (Connection connection = hangBell()) {
            if (!read(connection)) {
                connection.setPatience(Duration.ZERO);
                awaitClosing(connection);
            }
        }
    }

    /** It stays with one server while that answers, as that one is sure to have the plan for which it rang. */
    private Connection hangBell() {
        List<ServerSettings> servers = servers();
        for (int tried = 1; ; tried++, turn++) {
            try {
                Connection connection =
                        caller.dial(servers.get(turn % servers.size()).endpoint());
                connection.attempt("CLIENT", "SETNAME", ledger.bellName());
                return connection;
            } catch (ToolException e) {
                if (tried == servers.size()) {
                    throw e;
                }
            }
        }
    }

    private static void awaitClosing(Connection connection) {
        try {
            connection.receive();
        } catch (ToolException closed) {
            // That is the bell. A restart or an idle timeout rings it too, which does no harm.
        }
    }

    /** Returns whether the server knew more. */
    private boolean read(Connection server) {
        boolean grew = adopt(ledger.read(server));
        if (grew) {
            changed.run();
        }
        return grew;
    }

    /** Takes a history that is longer than its own, unannounced. */
    public synchronized boolean adopt(List<Plan> found) {
        if (found.size() <= history.size()) {
            return false;
        }
        history = found;
        return true;
    }
}
