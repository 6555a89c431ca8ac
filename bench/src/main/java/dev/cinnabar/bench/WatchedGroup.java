package dev.cinnabar.bench;

import static dev.cinnabar.bench.Servers.ask;
import static dev.cinnabar.bench.Servers.await;

import dev.cinnabar.app.bench.Pipeline;
import java.io.IOException;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** A primary, two replicas and three sentinels, as processes on loopback. */
final class WatchedGroup {
    static final Duration DOWN_AFTER = Duration.ofSeconds(1);
    private static final int REPLICAS = 2;
    private static final int SENTINELS = 3;

    private final Servers servers;
    private final List<Integer> sentinels = new ArrayList<>();
    private int primary;

    WatchedGroup(Servers servers) {
        this.servers = servers;
    }

    /** The commands take what {@code redis-server} takes. Returns once every sentinel knows the whole group. */
    void start(List<String> server, List<String> sentinel) throws IOException {
        primary = servers.launch(server, "save \"\"\nrepl-diskless-sync-delay 0", List.of());
        for (int index = 0; index < REPLICAS; index++) {
            servers.launch(server, "save \"\"\nreplicaof 127.0.0.1 " + primary, List.of());
        }
        await(
                "the replicas are online",
                () -> ask(primary, "INFO replication").split("state=online", -1).length > REPLICAS);
        String monitor = "sentinel monitor g 127.0.0.1 %d 2%nsentinel down-after-milliseconds g %d"
                .formatted(primary, DOWN_AFTER.toMillis());
        for (int index = 0; index < SENTINELS; index++) {
            sentinels.add(servers.launch(sentinel, monitor, List.of("--sentinel")));
        }
        for (int port : sentinels) {
            String whole = "num-slaves %d num-other-sentinels %d".formatted(REPLICAS, SENTINELS - 1);
            await(
                    "the sentinels have met",
                    () -> ask(port, "SENTINEL MASTER g").contains(whole)
                            && !(ask(port, "SENTINEL SENTINELS g") + ask(port, "SENTINEL REPLICAS g"))
                                    .contains("disconnected"));
        }
    }

    /** Kills the primary, and returns the time until a client that asks a sentinel has had a write accepted. */
    Duration measureOutage() throws IOException {
        long killedAt = System.nanoTime();
        servers.kill(primary);
        try (Socket _ = Servers.reserveOnceFree(primary);
                Pipeline sentinel = Servers.connect(sentinels.getFirst())) {
            await("a write is accepted", () -> {
                int named = Integer.parseInt(
                        sentinel.ask("SENTINEL GET-MASTER-ADDR-BY-NAME g").split(" ", -1)[1]);
                return Servers.acceptsWrite(named);
            });
            return Duration.ofNanos(System.nanoTime() - killedAt);
        }
    }
}
