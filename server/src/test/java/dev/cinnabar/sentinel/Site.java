package dev.cinnabar.sentinel;

import static dev.cinnabar.testing.TestServer.await;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.catalog.Catalog;
import dev.cinnabar.commands.Declarations;
import dev.cinnabar.config.Config;
import dev.cinnabar.config.ConfigLoader;
import dev.cinnabar.config.Settings;
import dev.cinnabar.engine.Engine;
import dev.cinnabar.engine.Platform;
import dev.cinnabar.persistence.StartUp;
import dev.cinnabar.testing.RealRedis;
import dev.cinnabar.testing.RespClient;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.logging.Level;
import java.util.logging.Logger;

/** Servers and sentinels of both makes on real sockets. Closing it stops them all. The group is called {@code g}. */
final class Site implements AutoCloseable {
    enum Make {
        CINNABAR,
        REDIS
    }

    /** @param file a sentinel's file, and otherwise null */
    record Running(int port, RespClient client, Path file, AutoCloseable process) {
        String ask(String line) {
            return client.ask(line);
        }
    }

    final List<Running> servers = new ArrayList<>();
    final List<Running> sentinels = new ArrayList<>();
    private final Path directory;
    private final Deque<AutoCloseable> toClose = new ArrayDeque<>();
    private final Logger muted = Logger.getLogger("dev.cinnabar.test.sentinel");

    Site(Path directory) {
        this.directory = directory;
        muted.setLevel(Level.SEVERE);
    }

    /** Settings are names and values in turn. */
    Running server(Make make, List<String> settings) {
        if (make == Make.REDIS) {
            List<String> options = new ArrayList<>(List.of("--repl-diskless-sync-delay", "0"));
            for (int index = 0; index < settings.size(); index += 2) {
                options.addAll(List.of("--" + settings.get(index), settings.get(index + 1)));
            }
            RealRedis redis = RealRedis.start(options.toArray(String[]::new));
            return keep(servers, redis.port(), null, redis);
        }
        Config config = Config.defaults()
                .set("bind", "127.0.0.1")
                .set("io-threads", "2")
                .set("repl-diskless-sync-delay", "0");
        for (int index = 0; index < settings.size(); index += 2) {
            config.set(settings.get(index), settings.get(index + 1));
        }
        Engine engine = newEngine(config, Catalog.commands());
        StartUp.begin(engine.server()).join();
        engine.listenOnFreePort();
        return keep(servers, config.get(Settings.PORT), null, engine);
    }

    Path write(String text) throws IOException {
        return Files.writeString(Files.createTempFile(directory, "sentinel", ".conf"), text, ISO_8859_1);
    }

    Running sentinel(Make make, String text) throws IOException {
        return sentinel(make, write(text));
    }

    Running sentinel(Make make, Path file) {
        if (make == Make.REDIS) {
            RealRedis redis = RealRedis.sentinel(file);
            return keep(sentinels, redis.port(), file, redis);
        }
        Config config = ConfigLoader.load(
                List.of(file.toString(), "--sentinel", "--bind", "127.0.0.1", "--dir", directory.toString()),
                InputStream.nullInputStream());
        Engine engine = newEngine(config, SentinelCatalog.commands());
        SentinelService.start(engine.firstWorkspace(), engine::listenOnFreePort);
        return keep(sentinels, config.get(Settings.PORT), file, engine);
    }

    /** A primary, two replicas and these sentinels, which have all met. */
    void deploy(Make serverMake, Make... sentinelMakes) throws IOException {
        Running primary = server(serverMake, List.of());
        for (int index = 0; index < 2; index++) {
            Running replica = server(serverMake, List.of());
            assertThat(replica.ask("REPLICAOF 127.0.0.1 " + primary.port)).isEqualTo("+OK");
        }
        servers.subList(1, 3).forEach(replica -> awaitFollowing(replica, primary));
        for (Make make : sentinelMakes) {
            hurry(sentinel(
                    make, "sentinel monitor g 127.0.0.1 " + primary.port + " 2\nsentinel failover-timeout g 5000\n"));
        }
        for (Running sentinel : sentinels) {
            await(
                    "the sentinels have met",
                    () -> sentinel.ask("SENTINEL MASTER g")
                                    .contains("num-slaves, 2, num-other-sentinels, " + (sentinelMakes.length - 1))
                            && !sentinel.ask("SENTINEL REPLICAS g").contains("master-link-status, err")
                            && !sentinel.ask("SENTINEL SENTINELS g").contains("disconnected"));
        }
    }

    /** Shortens the waits, and keeps a busy machine from tilting it. */
    static void hurry(Running sentinel) {
        assertThat(sentinel.ask("SENTINEL DEBUG publish-period 200 info-period 500 election-timeout 2000"
                        + " tilt-trigger 60000"))
                .isEqualTo("+OK");
    }

    /** Only now is the detection made quick, so that a busy machine cannot cause a failover before. */
    void killPrimary() throws Exception {
        kill(servers.getFirst());
        for (Running sentinel : sentinels) {
            assertThat(sentinel.ask("SENTINEL SET g down-after-milliseconds 1000"))
                    .isEqualTo("+OK");
        }
    }

    /** Its port stays taken, since the sentinels would otherwise adopt whichever server came to listen there. */
    void kill(Running running) throws Exception {
        toClose.removeIf(running.process::equals);
        running.process.close();
        Socket placeholder = new Socket();
        toClose.addLast(placeholder);
        placeholder.setReuseAddress(true);
        placeholder.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), running.port));
    }

    /** Waits until all sentinels name the same new primary, and the other replica follows it. */
    Running awaitSuccessor() {
        await(
                "all sentinels name a new primary",
                () -> sentinels.stream().map(Site::named).distinct().count() == 1
                        && named(sentinels.getFirst()) != servers.getFirst().port);
        int port = named(sentinels.getFirst());
        Running successor = servers.get(port == servers.get(1).port ? 1 : 2);
        assertThat(successor.port).isEqualTo(port);
        assertThat(askAnew(successor, "ROLE")).startsWith("[master");
        awaitFollowing(servers.get(port == servers.get(1).port ? 2 : 1), successor);
        return successor;
    }

    static int named(Running sentinel) {
        return (int) sentinel.client
                .call("SENTINEL", "GET-MASTER-ADDR-BY-NAME", "g")
                .get(1)
                .integer();
    }

    static void awaitFollowing(Running replica, Running primary) {
        await("the replica follows", () -> askAnew(replica, "ROLE").contains(":" + primary.port + ", connected"));
    }

    /** Sentinels disconnect the clients of a server that they reconfigure. */
    static String askAnew(Running server, String line) {
        try (RespClient client = new RespClient(server.port)) {
            return client.ask(line);
        } catch (UncheckedIOException e) {
            return e.toString();
        }
    }

    RespClient connect(Running running) {
        RespClient client = new RespClient(running.port);
        toClose.push(client);
        return client;
    }

    @Override
    public void close() {
        while (!toClose.isEmpty()) {
            try {
                toClose.pop().close();
            } catch (Exception e) {
                throw new AssertionError(e);
            }
        }
    }

    private Engine newEngine(Config config, Declarations commands) {
        Engine engine = new Engine(config, commands, Platform.portable(System.getLogger(muted.getName())));
        toClose.push(engine);
        return engine;
    }

    private Running keep(List<Running> list, int port, Path file, AutoCloseable process) {
        toClose.push(process);
        RespClient client = new RespClient(port);
        toClose.push(client);
        list.add(new Running(port, client, file, process));
        return list.getLast();
    }
}
