package dev.cinnabar.app.proxy;

import dev.cinnabar.app.proxy.core.Backend;
import dev.cinnabar.app.proxy.core.HashedServers;
import dev.cinnabar.app.proxy.core.Pool;
import dev.cinnabar.app.proxy.core.Router;
import dev.cinnabar.app.proxy.placement.Placement;
import dev.cinnabar.app.proxy.settings.PoolSettings;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Routes over the servers that the file lists. A reload that changes none of them leaves the ejected ones out. */
final class ListedRouting implements Routing {
    private final Pool pool;
    private @Nullable PoolSettings current;

    ListedRouting(Pool pool) {
        this.pool = pool;
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored")
    public void follow(PoolSettings settings) {
        if (current == null
                || !current.servers().equals(settings.servers())
                || !current.scheme().equals(settings.scheme())
                || !current.ejection().equals(settings.ejection())) {
            Router router = router(settings);
            pool.route(_ -> router);
        }
        current = settings;
    }

    private Router router(PoolSettings settings) {
        List<Backend> backends = settings.servers().stream()
                .map(server -> pool.backend(server.name(), server.endpoint().toAddress()))
                .toList();
        PoolSettings.Ejection ejection = settings.ejection();
        return new HashedServers(
                pool,
                backends,
                live -> new Placement(settings.scheme(), settings.servers(), live::contains)::serverOf,
                ejection.enabled()
                        ? new HashedServers.Ejection(ejection.failureLimit(), ejection.retryMillis())
                        : null);
    }
}
