package dev.cinnabar.app.proxy.routing;

import dev.cinnabar.app.proxy.core.Pool;
import dev.cinnabar.app.proxy.discovery.ClusterWatch;
import dev.cinnabar.app.proxy.discovery.SlotMap;
import dev.cinnabar.app.proxy.settings.PoolSettings;
import java.lang.System.Logger;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives a pool that fronts a Cluster a new router whenever the slots change. */
final class ClusterRouting implements Routing {
    private final Pool pool;
    private final Logger log;
    private volatile @Nullable ClusterWatch watch;
    private SlotMap map = new SlotMap(List.of());
    private boolean readsReplicas;

    ClusterRouting(Pool pool, Logger log) {
        this.pool = pool;
        this.log = log;
    }

    @Override
    public void follow(PoolSettings settings) {
        ClusterWatch next;
        synchronized (this) {
            close();
            readsReplicas = settings.discovery().replicaReads();
            route(map);
            next = new ClusterWatch(settings, map, log, this::route);
            ClusterWatch last = watch;
            if (last != null) {
                next.remember(last);
            }
            watch = next;
        }
        next.start();
    }

    @Override
    public void close() {
        ClusterWatch last = watch;
        if (last != null) {
            last.close();
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    private synchronized void route(SlotMap latest) {
        if (Thread.currentThread().isInterrupted()) {
            return; // Its watch has been closed.
        }
        map = latest;
        ClusterRouter router = new ClusterRouter(
                map, readsReplicas, node -> pool.backend(node.toString(), node.toAddress()), this::doubt);
        pool.route(lane -> {
            lane.abandonUnusedServersSoon();
            return router;
        });
    }

    private void doubt() {
        ClusterWatch current = watch;
        if (current != null) {
            current.hurry();
        }
    }
}
