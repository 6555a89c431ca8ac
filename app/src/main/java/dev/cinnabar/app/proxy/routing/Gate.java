package dev.cinnabar.app.proxy.routing;

import static java.util.Objects.requireNonNull;

import dev.cinnabar.app.proxy.core.Backend;
import dev.cinnabar.app.proxy.core.Client;
import dev.cinnabar.app.proxy.core.Lane;
import dev.cinnabar.app.proxy.core.Request;
import dev.cinnabar.app.proxy.reshard.Transit;
import dev.cinnabar.bytes.Slice;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;

/**
 * Holds requests on one loop while their keys are fetched, and the same clients' later requests behind them. The keys of
 * a whole pipeline are fetched at once.
 */
final class Gate {
    private record Held(Request request, Backend backend, CompletableFuture<Void> keys) {}

    private final Lane lane;
    private final Transit transit;
    private final Map<Client, Queue<Held>> queues = new HashMap<>();

    Gate(Lane lane, Transit transit) {
        this.lane = lane;
        this.transit = transit;
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    void pass(Request request, Backend backend) {
        Client client = requireNonNull(request.client());
        boolean script = request.runsScript();
        List<Slice> absent = request.shard() == Request.NO_SHARD
                ? List.of()
                : request.keys().stream()
                        .filter(key -> !transit.isInPlace(key, script))
                        .toList();
        if (absent.isEmpty() && !queues.containsKey(client)) {
            request.sendTo(backend);
            return;
        }
        CompletableFuture<Void> keys = transit.fetch(absent, script);
        queues.computeIfAbsent(client, _ -> new ArrayDeque<>()).add(new Held(request, backend, keys));
        keys.whenComplete((_, _) -> lane.execute(() -> release(client)));
    }

    /** Once another router is in charge. Nothing may be sent in an epoch that the links have left. */
    void rerouteAll() {
        List<Queue<Held>> all = List.copyOf(queues.values());
        queues.clear();
        all.forEach(queue -> queue.forEach(held -> held.request.reroute()));
    }

    private void release(Client client) {
        for (Queue<Held> queue;
                (queue = queues.get(client)) != null && queue.element().keys.isDone(); ) {
            Held held = queue.element();
            Throwable failure = held.keys.isCompletedExceptionally() ? held.keys.exceptionNow() : null;
            if (failure instanceof CancellationException) {
                return; // The next router is on its way.
            }
            queue.remove();
            if (queue.isEmpty()) {
                queues.remove(client);
            }
            if (failure == null) {
                held.request.sendTo(held.backend);
            } else {
                held.request.fail("the key could not be moved to its new server: "
                        + (failure instanceof TimeoutException ? "timed out" : failure.getMessage()));
            }
        }
    }
}
