package dev.cinnabar.app.proxy.routing;

import dev.cinnabar.app.proxy.core.Backend;
import dev.cinnabar.app.proxy.core.HashedServers;
import dev.cinnabar.app.proxy.core.Pool;
import dev.cinnabar.app.proxy.core.Router;
import dev.cinnabar.app.proxy.placement.Placement;
import dev.cinnabar.app.proxy.placement.Scheme;
import dev.cinnabar.app.proxy.settings.PoolSettings;
import dev.cinnabar.app.proxy.settings.ServerSettings;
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
            Router router = hashed(pool, settings.scheme(), settings.servers(), settings.ejection());
            pool.route(_ -> router);
        }
        current = settings;
    }

    static HashedServers hashed(
            Pool pool, Scheme scheme, List<ServerSettings> servers, PoolSettings.Ejection ejection) {
        List<Backend> backends = servers.stream()
                .map(server -> pool.backend(server.name(), server.endpoint().toAddress()))
                .toList();

        return new HashedServers(
                pool,
                backends,
                live -> new Placement(scheme, servers, live::contains)::serverOf,
                ejection.enabled()
                        ? new HashedServers.Ejection(ejection.failureLimit(), ejection.retryMillis())
                        : null);
    }
}
