package dev.cinnabar.app.proxy.reshard;

import dev.cinnabar.app.proxy.settings.Endpoint;
import dev.cinnabar.app.proxy.settings.PoolSettings;
import dev.cinnabar.app.proxy.settings.ServerSettings;
import dev.cinnabar.bytes.Slice;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;

/**
 * A proxy's part while keys move: before a request uses a key at its new place, the key is fetched from its old one.
 * Any thread may ask. The work is done by a {@link Courier} for each pair of servers, so a dead server holds up only the
 * keys that it gives or takes.
 */
public final class Transit implements AutoCloseable {
    private static final Duration SUCCESSOR_PATIENCE = Duration.ofSeconds(5);

    private final PoolSettings pool;
    private final Consumer<Endpoint> reader;
    private final ToIntFunction<ServerSettings> heirs;
    private final List<Plan> history;
    private final Plan plan;
    private final Moves moves;
    private final Arrivals keys = new Arrivals();
    private final Arrivals tags = new Arrivals();
    private final Set<ServerSettings> fenced = ConcurrentHashMap.newKeySet();
    private final Map<Moves.Path, Courier> couriers = new HashMap<>();
    private boolean closed;

    /** The plan is the last of the history, at the addresses to use. The reader is told of a server with a later one. */
    public Transit(
            PoolSettings pool,
            List<Plan> history,
            Plan plan,
            ToIntFunction<ServerSettings> heirs,
            Consumer<Endpoint> reader) {
        this.heirs = heirs;
        this.reader = reader;
        this.pool = pool;
        this.history = history;
        this.plan = plan;
        moves = new Moves(plan);
    }

    /** Whether a request can use the key at once. */
    public boolean isInPlace(Slice key, boolean forScript) {
        return !moves.includes(key) || (wantsTag(forScript) ? tags.contains(moves.tagOf(key)) : keys.contains(key));
    }

    /** Completes when the keys, which it keeps, are in place. It is cancelled if this is closed first. */
    public CompletableFuture<Void> fetch(List<Slice> wanted, boolean forScript) {
        List<CompletableFuture<Void>> errands = new ArrayList<>();
        moves.byPath(wanted).forEach((path, onPath) -> {
            List<Slice> theirTags = wantsTag(forScript)
                    ? onPath.stream().map(moves::tagOf).distinct().toList()
                    : List.of();
            errands.add(send(path, new Courier.Errand(onPath, theirTags)).thenRun(() -> {
                onPath.forEach(keys::add);
                theirTags.forEach(tags::add);
            }));
        });
        CompletableFuture<Void> all = CompletableFuture.allOf(errands.toArray(CompletableFuture<?>[]::new));
        int timeout = pool.back().timeoutMillis();
        return timeout == 0 ? all : all.orTimeout(timeout + 2 * plan.grace().toMillis(), TimeUnit.MILLISECONDS);
    }

    @Override
    public synchronized void close() {
        closed = true;
        couriers.values().forEach(Courier::close);
    }

    private boolean wantsTag(boolean forScript) {
        return forScript && plan.wholeTags();
    }

    private synchronized CompletableFuture<Void> send(Moves.Path path, Courier.Errand errand) {
        if (closed) {
            errand.outcome.cancel(false);
        } else {
            couriers.computeIfAbsent(path, this::newCourier).take(errand);
        }
        return errand.outcome;
    }

    private Courier newCourier(Moves.Path path) {
        return new Courier(path, moves, new Servers(pool, plan.epoch(), heirs, this::awaitSuccessor), this::fence);
    }

    /** The later plan closes this, and the requests that wait are then routed by it, in place of failing. */
    private void awaitSuccessor(Endpoint knowsLater) {
        reader.accept(knowsLater);
        Fence.pause(SUCCESSOR_PATIENCE);
    }

    /** The command that made the plan does the same, but it may have been interrupted. */
    private void fence(Servers servers, ServerSettings server) {
        if (!fenced.contains(server)) {
            Fence fence = new Fence(new Ledger(pool), servers.of(server));
            fence.announce(history);
            fence.raise(plan);
            fenced.add(server);
        }
    }
}
