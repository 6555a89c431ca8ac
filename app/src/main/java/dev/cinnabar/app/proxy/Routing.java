package dev.cinnabar.app.proxy;

import dev.cinnabar.app.proxy.settings.PoolSettings;

/** Gives one pool its routers, for as long as the pool keeps its kind. One thread at a time calls it. */
public interface Routing extends AutoCloseable {
    /** At the start and at every reload, changed or not. It routes the pool before it returns, and cannot fail. */
    void follow(PoolSettings settings);

    @Override
    default void close() {}
}
