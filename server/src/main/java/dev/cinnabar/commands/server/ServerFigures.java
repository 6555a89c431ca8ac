package dev.cinnabar.commands.server;

import dev.cinnabar.bytes.RandomIds;
import dev.cinnabar.commands.Declarations;
import dev.cinnabar.commands.InfoSection;
import dev.cinnabar.commands.InfoSection.Fields;
import dev.cinnabar.commands.Server;
import dev.cinnabar.commands.Surroundings;
import dev.cinnabar.commands.Versions;
import dev.cinnabar.config.ByteText;
import dev.cinnabar.config.Config;
import dev.cinnabar.config.Settings;
import dev.cinnabar.keyspace.Store;
import dev.cinnabar.stats.Counter;
import dev.cinnabar.stats.Counters;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** The sections of INFO that say what the server is and what it holds. */
final class ServerFigures {
    private static final int TICKS_PER_SECOND = 10;

    /** What stays the same for a server's whole life. */
    private record Identity(String runId) {}

    private ServerFigures() {}

    static void declare(Declarations all) {
        all.info(InfoSection.SERVER, ServerFigures::server);
        all.info(InfoSection.SERVER, (server, fields) -> listeners(server.config(), fields));
        all.info(InfoSection.CLIENTS, ServerFigures::clients);
        all.info(InfoSection.THREADS, ServerFigures::threads);
        all.info(InfoSection.KEYSPACE, ServerFigures::keyspace);
    }

    private static void server(Server server, Fields fields) {
        Instant now = server.store().clock().instant();
        Duration uptime = Duration.ofMillis(now.toEpochMilli() - server.startedAtMillis());
        Path file = server.config().sourceFile();
        fields.put("redis_version", Versions.REDIS);
        fields.put("cinnabar_version", Versions.CINNABAR);
        fields.put("redis_mode", server.mode());
        fields.put(
                "os",
                System.getProperty("os.name") + " " + System.getProperty("os.version") + " "
                        + System.getProperty("os.arch"));
        fields.put("arch_bits", Long.SIZE);
        fields.put("multiplexing_api", Surroundings.of(server).transport);
        fields.put("java_version", Runtime.version());
        fields.put("process_id", ProcessHandle.current().pid());
        fields.put("process_supervised", Surroundings.of(server).supervisor);
        fields.put("run_id", identity(server).runId);
        int port = server.config().get(Settings.PORT);
        fields.put("tcp_port", port == 0 ? server.config().get(Settings.TLS.port) : port);
        fields.put("server_time_usec", now.getEpochSecond() * 1_000_000 + now.getNano() / 1000);
        fields.put("uptime_in_seconds", uptime.toSeconds());
        fields.put("uptime_in_days", uptime.toDays());
        fields.put("hz", TICKS_PER_SECOND);
        fields.put(
                "configured_hz",
                server.config().matching(List.of("hz")).values().iterator().next());
        fields.put("lru_clock", now.getEpochSecond() % (1 << 24));
        fields.put(
                "executable",
                ByteText.encode(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString()));
        fields.put("config_file", file == null ? "" : ByteText.encode(file.toString()));
        fields.put("io_threads", server.config().get(Settings.IO_THREADS));
        fields.put("io_threads_active", server.config().get(Settings.IO_THREADS) > 1 ? 1 : 0);
    }

    private static void listeners(Config config, Fields fields) {
        String addresses = String.join(",bind=", config.get(Settings.BIND));
        if (config.get(Settings.PORT) != 0) {
            fields.put("listener0", "name=tcp,bind=" + addresses + ",port=" + config.get(Settings.PORT));
        }
        if (!config.get(Settings.UNIXSOCKET).isEmpty()) {
            fields.put("listener1", "name=unix,bind=" + config.get(Settings.UNIXSOCKET));
        }
        if (config.get(Settings.TLS.port) != 0) {
            fields.put("listener2", "name=tls,bind=" + addresses + ",port=" + config.get(Settings.TLS.port));
        }
    }

    private static void threads(Server server, Fields fields) {
        int[] clientsByLoop = ClientBuffers.survey(server).clientsByLoop();
        for (int loop = 0; loop < clientsByLoop.length; loop++) {
            Counters counters = server.workspaces().get(loop).counters();
            fields.put(
                    "io_thread_" + loop,
                    "clients=" + clientsByLoop[loop]
                            + ",reads=" + counters.get(Counter.TOTAL_READS_PROCESSED)
                            + ",writes=" + counters.get(Counter.TOTAL_WRITES_PROCESSED));
        }
    }

    private static void clients(Server server, Fields fields) {
        ClientBuffers.Survey buffers = ClientBuffers.survey(server);
        fields.put(
                "connected_clients", server.clients().count() - server.clients().replicaCount());
        fields.put("maxclients", server.config().get(Settings.MAXCLIENTS));
        fields.put("client_recent_max_input_buffer", buffers.mostInputBytes());
        fields.put("client_recent_max_output_buffer", buffers.mostOutputBytes());
        fields.put("clients_in_timeout_table", server.waiters().countWithTimeout());
        fields.put("blocked_clients", server.waiters().count() + server.pause().heldCount());
        fields.put("total_blocking_keys", server.waiters().keyCount());
        fields.put("total_blocking_keys_on_nokey", server.waiters().keysWatchedForLoss());
    }

    private static void keyspace(Server server, Fields fields) {
        for (int database = 0; database < server.store().databaseCount(); database++) {
            Store.Census census = server.store().census(database);
            if (census.keys() > 0) {
                fields.put(
                        "db" + database,
                        "keys=" + census.keys() + ",expires=" + census.keysWithDeadline() + ",avg_ttl="
                                + census.averageTtlMillis());
            }
        }
    }

    private static Identity identity(Server server) {
        return server.feature(Identity.class, _ -> new Identity(RandomIds.next(new SecureRandom())));
    }
}
