package dev.cinnabar.app.proxy.routing;

import static java.util.Objects.requireNonNull;

import dev.cinnabar.app.proxy.core.Backend;
import dev.cinnabar.app.proxy.core.Request;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The replicas that may serve reads. It is filled before any loop sees it, and is empty if none may. */
final class Replicas {
    private final Map<Backend, List<Backend>> byPrimary = new HashMap<>();
    private final Map<Backend, Backend> primaries = new HashMap<>();

    void put(Backend primary, List<Backend> replicas) {
        if (!replicas.isEmpty()) {
            byPrimary.put(primary, replicas);
            replicas.forEach(replica -> primaries.put(replica, primary));
        }
    }

    Set<Backend> all() {
        return primaries.keySet();
    }

    /** A client stays with one replica, so that its reads do not go back in time. */
    Backend choose(Request request, Backend primary) {
        if (byPrimary.isEmpty()
                || !request.isReadOnly()
                || request.path() != Request.Path.SHARED
                || request.shard() == Request.NO_SHARD) {
            return primary;
        }
        List<Backend> replicas = byPrimary.get(primary);
        return replicas == null ? primary : replicas.get(System.identityHashCode(request.client()) % replicas.size());
    }

    /** Sends a read to the primary if its replica could not serve it. */
    boolean fallsBack(Request request, String error) {
        if (!couldNotServe(request, error)) {
            return false;
        }
        request.sendTo(requireNonNull(primaries.get(request.backend())));
        return true;
    }

    /** Whether it is a read that went to one of these, and that another server may do better with. */
    boolean couldNotServe(Request request, String error) {
        return primaries.containsKey(request.backend())
                && request.isReadOnly()
                && (request.failure() != null || error.startsWith("LOADING") || error.startsWith("MASTERDOWN"));
    }
}
