package dev.cinnabar.bench;

import dev.cinnabar.app.client.Connection;
import dev.cinnabar.app.client.ServerInfo;
import dev.cinnabar.app.client.StopSignal;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/**
 * Keeps a primary and its replica under mixed load, and then judges their memory, pauses and data. See {@code docs/soak.md}.
 *
 * <p>The run is a series of like rounds, so that any two can be compared. A round has sixty ticks and takes a minute, or
 * less if there would be fewer than six.
 */
public final class Soak {
    private static final String USAGE = """
            Usage: java -cp cinnabar-bench.jar dev.cinnabar.bench.Soak [MINUTES [CINNABAR]]
              MINUTES   how long the load runs (default 30)
              CINNABAR  the path of the launcher (default bin/cinnabar)""";

    private static final String SETTINGS = "appendonly yes\nmaxmemory 256mb\nmaxmemory-policy allkeys-lru";
    private static final int FEWEST_ROUNDS = 6;
    private static final int TICKS = 60;
    private static final int SMALLEST_VALUE = 50;
    private static final int LARGEST_VALUE = 2000;
    private static final List<String> STATUSES =
            List.of("rdb_last_bgsave_status", "aof_last_bgrewrite_status", "aof_last_write_status");

    private final Servers servers;
    private final Product product;
    private final SoakedServer primary;
    private final SoakedServer replica;
    private final SoakClients clients;
    private final SoakReport report = new SoakReport();

    private Soak(Servers servers, Product product) throws IOException {
        this.servers = servers;
        this.product = product;
        primary = new SoakedServer("primary", servers, product, SETTINGS);
        replica = new SoakedServer("replica", servers, product, "replicaof 127.0.0.1 " + primary.port);
        clients = new SoakClients(Servers.target(primary.port));
    }

    /** Exits with 1 if a condition fails. */
    public static void main(String[] arguments) throws IOException, InterruptedException {
        String minutes = arguments.length > 0 ? arguments[0] : "30";
        if (arguments.length > 2 || !minutes.matches("[1-9]\\d{0,4}")) {
            System.err.println(USAGE);
            System.exit(2);
        }
        SoakReport report;
        try (StopSignal stop = new StopSignal();
                Servers servers = new Servers()) {
            Product product = Product.cinnabar(arguments.length > 1 ? arguments[1] : "bin/cinnabar");
            report = new Soak(servers, product).run(Integer.parseInt(minutes), stop);
        }
        System.out.println("\n" + report);
        System.exit(report.passed() ? 0 : 1);
    }

    private SoakReport run(int minutes, StopSignal stop) throws IOException, InterruptedException {
        clients.start();
        load(minutes, stop);
        clients.stop();
        judgeActivity(primary.info());
        primary.judge(report);
        replica.judge(report);
        report.noErrors(clients.errors);
        compareCopies();
        return report;
    }

    private void load(int minutes, StopSignal stop) throws IOException {
        int rounds = Math.max(minutes, FEWEST_ROUNDS);
        Duration tickTime = Duration.ofMinutes(minutes).dividedBy((long) rounds * TICKS);
        Instant start = Instant.now();
        for (int round = 0; round < rounds; round++) {
            for (int tick = 0; tick < TICKS; tick++) {
                clients.setValueBytes(valueBytesAt(tick));
                disturb(round, tick);
                Instant next = start.plus(tickTime.multipliedBy((long) round * TICKS + tick + 1));
                stop.sleep(Duration.between(Instant.now(), next));
                stop.check();
                sample();
            }
            System.out.printf(
                    "%4d s: %,.0f commands; %s; %s; %d kinds of error%n",
                    Duration.between(start, Instant.now()).toSeconds(),
                    primary.info().number("total_commands_processed"),
                    primary.status(),
                    replica.status(),
                    clients.errors.size());
        }
    }

    /** Rises by a constant factor for half a round, and falls again. */
    private static int valueBytesAt(int tick) {
        double height = 1 - Math.abs(2.0 * tick / TICKS - 1);
        return (int) (SMALLEST_VALUE * Math.pow((double) LARGEST_VALUE / SMALLEST_VALUE, height));
    }

    private void disturb(int round, int tick) {
        switch (tick) {
            case 10, 40 -> startUnlessRunning("BGSAVE", "SCHEDULE");
            case 25, 55 -> startUnlessRunning("BGREWRITEAOF");
            case 5, 50 -> {
                if (isLinked(replica.info())) {
                    primary.ask("CLIENT KILL TYPE replica");
                }
            }
            case 15 -> {
                if (round % 2 == 0 && isLinked(replica.info())) {
                    replica.ask("REPLICAOF NO ONE"); // Its history then parts from the primary's.
                    replica.ask("REPLICAOF 127.0.0.1 " + primary.port);
                }
            }
            default -> {}
        }
    }

    private void startUnlessRunning(Object... command) {
        try (Connection connection = Servers.target(primary.port).connect()) {
            String reply = connection.attempt(command).text();
            if (!reply.matches(".*(started|scheduled|already in progress).*")) {
                clients.noteError(reply);
            }
        }
    }

    private void sample() throws IOException {
        ServerInfo info = primary.sample();
        replica.sample();
        STATUSES.stream()
                .filter(status -> !info.text(status).equals("ok"))
                .forEach(status -> clients.noteError(status + ":" + info.text(status)));
    }

    private void judgeActivity(ServerInfo info) {
        report.happened("Commands", info.number("total_commands_processed"));
        report.happened("Connections", info.number("total_connections_received"));
        report.happened("Evicted keys", info.number("evicted_keys"));
        report.happened("Expired keys", info.number("expired_keys"));
        report.happened("Expired fields", info.number("expired_subkeys"));
        report.happened("Scripts dropped from the cache", info.number("evicted_scripts"));
        report.happened("Snapshots", info.number("rdb_saves"));
        report.happened("Rewrites", info.number("aof_rewrites"));
        report.happened("Full resynchronisations", info.number("sync_full") - 1);
        report.happened("Partial resynchronisations", info.number("sync_partial_ok"));
        report.happened("Messages received", clients.messages.doubleValue());
        report.happened("Invalidations received", clients.invalidations.doubleValue());
        report.happened("Blocking commands served", clients.wakeUps.doubleValue());
        report.note("Longest wait for a batch", "%.0f ms".formatted(clients.longestBatchNanos.doubleValue() / 1e6));
    }

    /** The primary is killed, so that the copies have only what it wrote as it went. */
    private void compareCopies() throws IOException, InterruptedException {
        primary.ask("CONFIG SET maxmemory 0");
        Thread.sleep(SoakMix.LONGEST_SHORT_LIFE.plusSeconds(1));
        Servers.await("the replica has caught up", () -> {
            ServerInfo info = replica.info();
            return isLinked(info)
                    && info.number("slave_repl_offset") == primary.info().number("master_repl_offset");
        });
        Contents original = Contents.of(Servers.target(primary.port));
        report.note("Digest of the primary", original.digest());
        report.equal("Digest of the replica", Contents.of(Servers.target(replica.port)), original);
        servers.kill(replica.port);
        Servers.await("no snapshot is being saved", () -> primary.info().number("rdb_bgsave_in_progress") == 0);
        primary.ask("SAVE");
        servers.kill(primary.port);
        report.equal("Digest after a restart from the append-only file", restart("yes"), original);
        report.equal("Digest after a restart from the snapshot", restart("no"), original);
    }

    private Contents restart(String appendOnly) throws IOException {
        int port =
                servers.launch(product.server(), "appendonly " + appendOnly, List.of("--dir", primary.home.toString()));
        Servers.await(
                "the copy has loaded",
                () -> Servers.ask(port, "INFO persistence").contains("\nloading:0"));
        Contents contents = Contents.of(Servers.target(port));
        servers.kill(port);
        return contents;
    }

    private static boolean isLinked(ServerInfo replica) {
        return replica.text("master_link_status").equals("up");
    }
}
