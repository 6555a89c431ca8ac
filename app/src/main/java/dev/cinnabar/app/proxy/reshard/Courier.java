package dev.cinnabar.app.proxy.reshard;

import dev.cinnabar.app.client.ToolException;
import dev.cinnabar.app.proxy.settings.ServerSettings;
import dev.cinnabar.bytes.Slice;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Fetches keys along one path, on a virtual thread. The errands that gather during one trip all go on the next. */
final class Courier implements AutoCloseable {
    /** A client has one errand at a time, but it leaves one behind if it times out. */
    private static final int MAX_WAITING = 1 << 20;

    /** The end of a reshard kills the connection to each of the two servers, and the work can be repeated freely. */
    private static final int ATTEMPTS = 3;

    static final class Errand {
        final CompletableFuture<Void> outcome = new CompletableFuture<>();
        private final List<Slice> keys;
        private final List<Slice> tags;

        /** Every key that has one of the tags is fetched too. */
        Errand(List<Slice> keys, List<Slice> tags) {
            this.keys = keys;
            this.tags = tags;
        }
    }

    private final Moves.Path path;
    private final Moves moves;
    private final Servers servers;
    private final BiConsumer<Servers, ServerSettings> fence;
    private final BlockingQueue<Errand> waiting = new LinkedBlockingQueue<>(MAX_WAITING);
    private final Thread thread = Thread.ofVirtual().name("courier").unstarted(this::run);
    private @Nullable Boolean evicts;

    Courier(Moves.Path path, Moves moves, Servers servers, BiConsumer<Servers, ServerSettings> fence) {
        this.path = path;
        this.moves = moves;
        this.servers = servers;
        this.fence = fence;
        thread.start();
    }

    /** Not after it has been closed. */
    void take(Errand errand) {
        if (!waiting.offer(errand)) {
            errand.outcome.completeExceptionally(new ToolException("too many requests wait for their keys"));
        }
    }

    @Override
    public void close() {
        thread.interrupt();
    }

    private void run() {
        List<Errand> trip = new ArrayList<>();
        try (servers) {
            while (!thread.isInterrupted()) {
                trip.clear();
                trip.add(waiting.take());
                waiting.drainTo(trip);
                carryOut(trip);
            }
        } catch (InterruptedException closed) {
            // What is left is cancelled.
        } finally {
            waiting.drainTo(trip);
            trip.forEach(errand -> errand.outcome.cancel(false));
        }
    }

    private void carryOut(List<Errand> trip) {
        for (int attempt = 1; attempt <= ATTEMPTS && !thread.isInterrupted(); attempt++) {
            try {
                fetch(trip);
                trip.forEach(errand -> errand.outcome.complete(null));
                return;
            } catch (RuntimeException | OutOfMemoryError failure) {
                servers.close();
                if (attempt == ATTEMPTS && !thread.isInterrupted()) {
                    trip.forEach(errand -> errand.outcome.completeExceptionally(failure));
                }
            }
        }
    }

    private void fetch(List<Errand> trip) {
        fence.accept(servers, path.source());
        fence.accept(servers, path.target());
        Mover mover = servers.mover(path);
        List<Slice> keys = trip.stream().flatMap(errand -> errand.keys.stream()).toList();
        mover.move(keys);
        trip.stream()
                .flatMap(errand -> errand.tags.stream())
                .distinct()
                .forEach(tag -> servers.scan(
                        path.source(),
                        containing(tag),
                        page -> mover.move(moves.byPath(page).getOrDefault(path, List.of()))));
        servers.awaitHeirs(path.source()); // Or a failover could bring back a key that a client is about to delete.
        if (evicts()) {
            mover.tripWatches(keys);
        }
    }

    private boolean evicts() {
        if (evicts == null) {
            evicts = Stream.of(path.source(), path.target())
                    .map(servers::info)
                    .anyMatch(info -> !info.text("maxmemory").equals("0")
                            && !info.text("maxmemory_policy").equals("noeviction"));
        }
        return evicts;
    }

    private static Slice containing(Slice text) {
        ByteArrayOutputStream pattern = new ByteArrayOutputStream();
        pattern.write('*');
        for (byte next : text.toByteArray()) {
            pattern.write('\\');
            pattern.write(next);
        }
        pattern.write('*');
        return Slice.of(pattern.toByteArray());
    }
}
