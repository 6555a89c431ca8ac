package dev.cinnabar.app.proxy;

import static java.lang.System.Logger.Level.WARNING;

import dev.cinnabar.app.proxy.core.Pool;
import dev.cinnabar.app.proxy.core.Proxy;
import dev.cinnabar.app.proxy.memcached.MemcachedProtocol;
import dev.cinnabar.app.proxy.redis.RedisProtocol;
import dev.cinnabar.app.proxy.routing.Routing;
import dev.cinnabar.app.proxy.settings.PoolSettings;
import dev.cinnabar.config.ConfigException;
import dev.cinnabar.engine.Transport;
import java.util.ArrayList;
import java.util.List;

/** A proxy that serves the pools of a file, and follows the file's changes. Thread-safe. */
public final class Pools implements AutoCloseable {
    private record Running(Blueprint plan, Pool pool, Routing routing) {
        boolean sharesDoorWithOneOf(List<Running> others) {
            return others.stream()
                    .anyMatch(other ->
                            other.pool.equals(pool) && other.plan.door().equals(plan.door()));
        }

        void listen() {
            try {
                pool.listen(plan.door());
            } catch (ConfigException fault) {
                throw Blueprint.blame(plan.settings(), "listen", fault);
            }
        }

        void close() {
            routing.close();
            pool.close();
        }
    }

    private final Proxy proxy;
    private final System.Logger log;
    private List<Running> running = List.of();
    private boolean closed;

    /** It serves nothing until {@link #follow} is called. */
    public Pools(int threads, long mostBufferBytes, Transport transport, System.Logger log) {
        this.log = log;
        proxy = new Proxy(threads, mostBufferBytes, transport, log);
    }

    /** Throws {@link ConfigException} if a file that the settings name is of no use. */
    public static void check(List<PoolSettings> settings) {
        settings.forEach(Blueprint::of);
    }

    public Proxy proxy() {
        return proxy;
    }

    /**
     * Makes these the pools. One that keeps its name and protocol keeps its clients, even if it listens elsewhere.
     *
     * @throws ConfigException with the cause, and then the pools are as they were
     */
    public synchronized void follow(List<PoolSettings> settings) {
        if (closed) {
            throw new ConfigException("the proxy is stopping");
        }
        List<Blueprint> plans = settings.stream().map(Blueprint::of).toList();
        List<Running> next = plans.stream().map(this::keepOrMake).toList();
        try {
            moveDoors(next);
        } catch (ConfigException fault) {
            closeThoseNotIn(running, next);
            throw fault;
        }
        for (Running pool : next) {
            if (isIn(running, pool)) {
                pool.pool.configure(pool.plan.options());
                pool.routing.follow(pool.plan.settings());
            }
        }
        closeThoseNotIn(next, running);
        running = next;
    }

    @Override
    public synchronized void close() {
        closed = true;
        running.forEach(pool -> pool.routing.close());
        running = List.of();
        proxy.close();
    }

    private Running keepOrMake(Blueprint plan) {
        for (Running old : running) {
            if (old.plan.canBecome(plan)) {
                return new Running(plan, old.pool, old.routing);
            }
        }
        PoolSettings settings = plan.settings();
        Pool pool = proxy.newPool(
                settings.name(), settings.redis() ? new RedisProtocol() : new MemcachedProtocol(), plan.options());
        Routing routing = Routing.of(pool, settings, log);
        routing.follow(settings);
        return new Running(plan, pool, routing);
    }

    /** The old doors close first, as a new one may need the address of any of them. */
    private void moveDoors(List<Running> next) {
        List<Running> closing =
                running.stream().filter(old -> !old.sharesDoorWithOneOf(next)).toList();
        closing.forEach(old -> old.pool.stopListening());
        List<Running> opened = new ArrayList<>();
        try {
            for (Running pool : next) {
                if (!pool.sharesDoorWithOneOf(running)) {
                    pool.listen();
                    opened.add(pool);
                }
            }
        } catch (ConfigException fault) {
            opened.forEach(pool -> pool.pool.stopListening());
            closing.forEach(Pools::listenAgain);
            throw fault;
        }
    }

    private static void listenAgain(Running old) {
        try {
            old.pool.listen(old.plan.door());
        } catch (ConfigException fault) {
            old.pool.log(WARNING, "it has lost its address: " + fault.getMessage());
        }
    }

    private static void closeThoseNotIn(List<Running> kept, List<Running> candidates) {
        candidates.stream().filter(pool -> !isIn(kept, pool)).forEach(Running::close);
    }

    private static boolean isIn(List<Running> pools, Running wanted) {
        return pools.stream().anyMatch(pool -> pool.pool.equals(wanted.pool));
    }
}
