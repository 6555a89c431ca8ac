package dev.cinnabar.app.proxy.routing;

import static dev.cinnabar.app.proxy.TestProxy.await;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.Cinnabar;
import dev.cinnabar.app.Main;
import dev.cinnabar.app.client.Address;
import dev.cinnabar.app.client.Connection;
import dev.cinnabar.app.client.Dialer;
import dev.cinnabar.app.client.Login;
import dev.cinnabar.app.client.Ports;
import dev.cinnabar.app.client.Terminal;
import dev.cinnabar.app.cluster.ClusterTool;
import dev.cinnabar.app.proxy.Pools;
import dev.cinnabar.app.proxy.Talk;
import dev.cinnabar.app.proxy.core.Proxy;
import dev.cinnabar.app.proxy.reshard.ReshardTool;
import dev.cinnabar.app.proxy.settings.ProxyFile;
import dev.cinnabar.engine.Transport;
import java.io.IOException;
import java.io.Reader;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** Servers and proxies on loopback, known by their ports. The pool is called {@code p}, and its tags are in braces. */
abstract class Rig {
    record Outcome(int status, String output, String errors) {}

    record Program(int port, Process process) {}

    @TempDir
    Path directory;

    private final Deque<AutoCloseable> toClose = new ArrayDeque<>();
    private final Map<Integer, AutoCloseable> running = new HashMap<>();

    @AfterEach
    void closeAll() throws Exception {
        while (!toClose.isEmpty()) {
            toClose.pop().close();
        }
    }

    <T extends AutoCloseable> T closeLater(T thing) {
        toClose.push(thing);
        return thing;
    }

    /** Takes names and values of settings. */
    int server(String... settings) {
        Cinnabar.Builder builder = Cinnabar.embedded().set("io-threads", "2").set("repl-diskless-sync-delay", "0");
        for (int index = 0; index < settings.length; index += 2) {
            builder.set(settings[index], settings[index + 1]);
        }
        return keep(builder.start());
    }

    int keep(Cinnabar server) {
        return keep(server.port(), server);
    }

    int realRedis() {
        return realRedis("save ''");
    }

    /** Takes lines of redis.conf or sentinel.conf. */
    int realRedis(String settings) {
        int port = freePort();
        String program = System.getenv().getOrDefault("REDIS_SERVER", "redis-server");
        String file =
                write("bind 127.0.0.1\nport " + port + "\n" + settings + "\n").toString();
        Process process =
                launch(settings.startsWith("sentinel") ? List.of(program, file, "--sentinel") : List.of(program, file));
        running.put(port, () -> process.destroyForcibly().waitFor());
        return port;
    }

    static void clusterTool(String line) {
        StringWriter output = new StringWriter();
        Terminal terminal = new Terminal(Reader.nullReader(), output, output, false);
        assertThat(ClusterTool.run(List.of((line + " --cluster-yes").split(" ")), terminal, List::of))
                .as("%s", output)
                .isZero();
    }

    /** Moves slots from the first node to the second atomically, and from the second to the third key by key. */
    void checkClusterReshard(int... nodes) {
        String pool = "redis: true, cluster: true, servers: ['" + line(nodes[0], 0) + "']";
        Traffic traffic = closeLater(new Traffic(proxy(pool), proxy(pool)));
        for (int from = 0; from < 2; from++) {
            clusterTool("reshard 127.0.0.1:%d --cluster-from %s --cluster-to %s --cluster-slots 1500%s"
                    .formatted(
                            nodes[0],
                            ask(nodes[from], "CLUSTER MYID"),
                            ask(nodes[from + 1], "CLUSTER MYID"),
                            from == 0 ? "" : " --cluster-key-by-key"));
            traffic.advance();
        }
        traffic.verify();
        assertThat(traffic.errors).allMatch(error -> error.contains("TRYAGAIN"));
    }

    int proxy(String pool) {
        int port = freePort();
        Pools pools = new Pools(2, Proxy.DEFAULT_BUFFER_BYTES, Transport.NIO, System.getLogger("test"));
        keep(port, pools);
        reload(port, pool);
        return port;
    }

    void reload(int proxy, String pool) {
        ((Pools) running.get(proxy)).follow(ProxyFile.read(file(proxy, pool)));
    }

    Program proxyProcess(String pool) {
        int port = freePort();
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        return new Program(
                port,
                launch(List.of(
                        java,
                        "-XX:TieredStopAtLevel=1",
                        "-XX:+UseSerialGC",
                        "--enable-native-access=ALL-UNNAMED",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Main.class.getName(),
                        "proxy",
                        "-s",
                        "0",
                        "-c",
                        file(port, pool).toString())));
    }

    /** Its port stays taken, so that nobody else's server is found there. */
    void stop(int port) {
        try {
            AutoCloseable stopped = running.remove(port);
            toClose.remove(stopped);
            stopped.close();
            reserve(port);
        } catch (Exception e) {
            throw new AssertionError(e);
        }
    }

    /** The keys of a pool whose servers are named s0, s1 and so on. */
    static String pool(String further, int... servers) {
        return IntStream.range(0, servers.length)
                .mapToObj(index -> "'" + line(servers[index], index) + "'")
                .collect(joining(", ", "servers: [", "], redis: true, hash_tag: '{}', " + further));
    }

    static String line(int port, int number) {
        return "127.0.0.1:" + port + ":1 s" + number;
    }

    /** The listener hears each line of output as it is said, and may hold the command up or throw. */
    Outcome reshard(String pool, Consumer<String> listener, String... options) {
        StringWriter errors = new StringWriter();
        StringWriter output = new StringWriter() {
            @Override
            public void flush() {
                listener.accept(toString().lines().reduce("", (_, last) -> last));
            }
        };
        List<String> words = Stream.concat(Stream.of("-c", file(1, pool).toString(), "p"), Stream.of(options))
                .toList();
        int status = ReshardTool.run(words, new Terminal(Reader.nullReader(), output, errors, false));
        return new Outcome(status, output.toString(), errors.toString());
    }

    Talk talk(int port) {
        return closeLater(new Talk(port));
    }

    static String ask(int port, String command) {
        try (Talk talk = new Talk(port)) {
            return talk.call(command);
        }
    }

    static Connection dial(int port) {
        return new Dialer(new Login(null, null), null, Duration.ZERO).dial(new Address("127.0.0.1", port));
    }

    private int keep(int port, AutoCloseable thing) {
        running.put(port, closeLater(thing));
        return port;
    }

    private Path write(String text) {
        try {
            return Files.writeString(Files.createTempFile(directory, "file", ""), text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Path file(int port, String pool) {
        return write("p: {listen: '127.0.0.1:" + port + "', " + pool + "}");
    }

    /** A port that was free just now, and that its owner checks by binding it. */
    static int freePort() {
        try {
            return Ports.free();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void reserve(int port) throws IOException {
        Socket placeholder = new Socket();
        toClose.addLast(placeholder);
        placeholder.setReuseAddress(true);
        placeholder.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
    }

    private Process launch(List<String> command) {
        Path log = write("");
        try {
            Process process = new ProcessBuilder(command)
                    .directory(directory.toFile())
                    .redirectErrorStream(true)
                    .redirectOutput(log.toFile())
                    .start();
            toClose.push(() -> process.destroyForcibly().waitFor());
            await(command.getFirst() + " has started", () -> {
                assertThat(process.isAlive()).as(() -> read(log)).isTrue();
                return Stream.of("Ready to accept", "Sentinel ID is").anyMatch(read(log)::contains);
            });
            return process;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String read(Path file) {
        try {
            return Files.readString(file, ISO_8859_1);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
