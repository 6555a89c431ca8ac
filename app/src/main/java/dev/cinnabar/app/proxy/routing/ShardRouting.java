package dev.cinnabar.app.proxy.routing;

import static java.lang.System.Logger.Level.INFO;
import static java.lang.System.Logger.Level.WARNING;
import static java.util.stream.Collectors.toMap;

import dev.cinnabar.app.client.ToolException;
import dev.cinnabar.app.proxy.core.Backend;
import dev.cinnabar.app.proxy.core.Pool;
import dev.cinnabar.app.proxy.discovery.Sentinels;
import dev.cinnabar.app.proxy.reshard.Ledger;
import dev.cinnabar.app.proxy.reshard.Plan;
import dev.cinnabar.app.proxy.reshard.PlanWatch;
import dev.cinnabar.app.proxy.reshard.Transit;
import dev.cinnabar.app.proxy.settings.Endpoint;
import dev.cinnabar.app.proxy.settings.PoolSettings;
import dev.cinnabar.app.proxy.settings.ServerSettings;
import java.lang.System.Logger;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Gives a Redis pool a new router whenever its file, its plans or its Sentinels call for one. The file and the plans say
 * which names there are, and the Sentinels where each name is.
 */
final class ShardRouting implements Routing {
    private static final PoolSettings.Ejection NO_EJECTION = new PoolSettings.Ejection(false, 0, 0);

    private record Sources(PoolSettings file, Sentinels sentinels, PlanWatch plans) {}

    /** All that a router depends on. */
    private record Arrangement(
            Plan plan,
            Map<String, List<Endpoint>> replicas,
            PoolSettings.Ejection ejection,
            PoolSettings.Back back,
            boolean watched) {}

    private final Pool pool;
    private final Logger log;
    private final Set<String> namesWarnedOf = new HashSet<>();
    private @Nullable Sources sources;
    private @Nullable Arrangement current;
    private @Nullable Transit transit;

    ShardRouting(Pool pool, Logger log) {
        this.pool = pool;
        this.log = log;
    }

    /** The first looks are awaited without the lock, which those who announce changes take. */
    @Override
    public void follow(PoolSettings file) {
        Sources old = sources;
        if (old != null && old.file.equals(file)) {
            return;
        }
        Sentinels sentinels = new Sentinels(file, log, this::update);
        if (old != null) {
            sentinels.remember(old.sentinels);
        }
        sentinels.start();
        PlanWatch plans = new PlanWatch(file, stillValid(old, file), sentinels::locate, log, this::update);
        plans.start();
        synchronized (this) {
            stopLooking();
            sources = new Sources(file, sentinels, plans);
            plans.adopt(stillValid(old, file));
            update();
        }
    }

    @Override
    public synchronized void close() {
        stopLooking();
        sources = null;
        replaceTransit(null);
    }

    /** A reload must not take the pool back to an epoch that has been fenced off. */
    private static List<Plan> stillValid(@Nullable Sources old, PoolSettings file) {
        return old != null && old.file.back().database() == file.back().database() ? old.plans.history() : List.of();
    }

    private void stopLooking() {
        if (sources != null) {
            sources.sentinels.close();
            sources.plans.close();
        }
    }

    private synchronized void update() {
        Sources from = sources;
        if (from == null) {
            return;
        }
        List<Plan> history = from.plans.history();
        Plan plan = Plan.inForce(from.file, history).located(from.sentinels::locate);
        warnOfUnknownNames(plan, from.sentinels);
        boolean watched = !from.file.discovery().sentinels().isEmpty();
        Arrangement next = plan.isMoving()
                ? new Arrangement(plan, Map.of(), NO_EJECTION, from.file.back(), watched)
                : new Arrangement(
                        plan,
                        plan.to().stream().collect(toMap(ServerSettings::name, from.sentinels::replicasOf)),
                        from.file.ejection(),
                        from.file.back(),
                        watched);
        if (!next.equals(current)) {
            if (current == null ? plan.epoch() > 0 : !current.plan.equals(plan)) {
                describe(plan, from.file);
            }
            current = next;
            replaceTransit(
                    plan.isMoving() ? new Transit(from.file, history, plan, this::heirsOf, this::readPlans) : null);
            route(from.file, next);
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    private void route(PoolSettings file, Arrangement arrangement) {
        Plan plan = arrangement.plan;
        Shards shards = new Shards(
                new Ledger(file),
                plan.epoch(),
                ListedRouting.hashed(pool, plan.scheme(), plan.to(), arrangement.ejection),
                plan.from().stream().map(this::backend).toList(),
                replicas(arrangement),
                transit,
                arrangement.watched,
                new Doubts());
        pool.route(lane -> {
            if (arrangement.watched) {
                lane.abandonUnusedServersSoon();
            }
            return new ShardRouter(lane, shards);
        });
    }

    private Replicas replicas(Arrangement arrangement) {
        Replicas replicas = new Replicas();
        for (ServerSettings server : arrangement.plan.to()) {
            replicas.put(
                    backend(server),
                    arrangement.replicas.getOrDefault(server.name(), List.of()).stream()
                            .map(replica -> pool.backend(server.name() + "/" + replica, replica.toAddress()))
                            .toList());
        }
        return replicas;
    }

    private Backend backend(ServerSettings server) {
        return pool.backend(server.name(), server.endpoint().toAddress());
    }

    private void replaceTransit(@Nullable Transit next) {
        if (transit != null) {
            transit.close();
        }
        transit = next;
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    private synchronized void readPlans(Endpoint server) {
        if (sources != null) {
            sources.plans.readFrom(server);
        }
    }

    private synchronized int heirsOf(ServerSettings server) {
        if (sources == null) {
            throw new ToolException("the pool has closed");
        }
        return sources.sentinels.heirsOf(server);
    }

    private void warnOfUnknownNames(Plan plan, Sentinels sentinels) {
        for (ServerSettings server : plan.servers()) {
            String name = server.name();
            if (sentinels.knows(server)) {
                namesWarnedOf.remove(name);
            } else if (sentinels.disown(server) && namesWarnedOf.add(name)) {
                pool.log(WARNING, "no Sentinel knows of a primary named '" + name + "', so it will not fail over");
            }
        }
    }

    private void describe(Plan plan, PoolSettings file) {
        String state = plan.isMoving() ? "keys are moving to " : "the servers are ";
        String source = plan.endsAt(file) ? "" : ", by a reshard that the file does not show";
        pool.log(INFO, state + plan.to() + source);
    }

    /** The loops call these, and so take the lock, which is never held for a wait. */
    private final class Doubts implements Shards.Doubts {
        @Override
        public void primary() {
            synchronized (ShardRouting.this) {
                if (sources != null) {
                    sources.sentinels.hurry();
                }
            }
        }

        @Override
        public void plan(Backend knowsLater) {
            synchronized (ShardRouting.this) {
                if (current != null) {
                    for (ServerSettings server : current.plan.servers()) {
                        if (server.name().equals(knowsLater.name())) {
                            readPlans(server.endpoint());
                        }
                    }
                }
            }
        }
    }
}
