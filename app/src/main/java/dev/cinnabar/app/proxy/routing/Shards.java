package dev.cinnabar.app.proxy.routing;

import dev.cinnabar.app.proxy.core.Backend;
import dev.cinnabar.app.proxy.core.HashedServers;
import dev.cinnabar.app.proxy.reshard.Ledger;
import dev.cinnabar.app.proxy.reshard.Transit;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the routers of all loops share under one plan.
 *
 * @param hashed over the servers at which the plan ends
 * @param sources those at which it starts
 * @param transit null unless keys move
 * @param checksRoles whether a primary may have been made a replica
 */
record Shards(
        Ledger ledger,
        int epoch,
        HashedServers hashed,
        List<Backend> sources,
        Replicas replicas,
        @Nullable Transit transit,
        boolean checksRoles,
        Doubts doubts) {

    /** What a loop has seen that calls for a new look. */
    interface Doubts {
        void primary();

        void plan(Backend knowsLater);
    }

    List<Backend> primaries() {
        return scanOrder().stream().distinct().toList();
    }

    List<Backend> backends() {
        return Stream.concat(primaries().stream(), replicas.all().stream()).toList();
    }

    /**
     * A key reaches its target before it leaves its source. So it is on the source for all of the first round, or on the
     * target for all of the second.
     */
    List<Backend> scanOrder() {
        return Stream.concat(sources.stream(), hashed.backends().stream()).toList();
    }
}
