package dev.cinnabar.app.proxy.routing;

import dev.cinnabar.app.proxy.core.Pool;
import dev.cinnabar.app.proxy.settings.PoolSettings;

/** Gives one pool its routers, for as long as the pool keeps its kind. One thread at a time calls it. */
public interface Routing extends AutoCloseable {
    static Routing of(Pool pool, PoolSettings settings, System.Logger log) {
        if (!settings.redis()) {
            return new ListedRouting(pool);
        }
        return settings.discovery().cluster() ? new ClusterRouting(pool, log) : new ShardRouting(pool, log);
    }

    /** At the start and at every reload, changed or not. It routes the pool before it returns, and cannot fail. */
    void follow(PoolSettings settings);

    @Override
    default void close() {}
}
