package dev.cinnabar.bench;

import java.io.BufferedReader;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** A primary, two replicas and three sentinels, as processes on loopback. Closing it ends them and removes their files. */
final class WatchedGroup implements AutoCloseable {
    static final Duration DOWN_AFTER = Duration.ofSeconds(1);
    private static final int REPLICAS = 2;
    private static final int SENTINELS = 3;
    private static final Duration PATIENCE = Duration.ofSeconds(30);
    private static final Duration RETRY = Duration.ofMillis(5);

    private interface Condition {
        boolean holds() throws IOException;
    }

    private final Path directory = Files.createTempDirectory("failover");
    private final List<Process> processes = new ArrayList<>();
    private final List<Integer> sentinels = new ArrayList<>();
    private int primary;

    WatchedGroup() throws IOException {}

    /** The commands take what {@code redis-server} takes. Returns once every sentinel knows the whole group. */
    void start(List<String> server, List<String> sentinel) throws IOException {
        primary = launch(server, "save \"\"\nrepl-diskless-sync-delay 0", List.of());
        for (int index = 0; index < REPLICAS; index++) {
            launch(server, "save \"\"\nreplicaof 127.0.0.1 " + primary, List.of());
        }
        await(
                "the replicas are online",
                () -> ask(primary, "INFO replication").split("state=online", -1).length > REPLICAS);
        String monitor = "sentinel monitor g 127.0.0.1 %d 2%nsentinel down-after-milliseconds g %d"
                .formatted(primary, DOWN_AFTER.toMillis());
        for (int index = 0; index < SENTINELS; index++) {
            sentinels.add(launch(sentinel, monitor, List.of("--sentinel")));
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
        processes.getFirst().destroyForcibly().onExit().join();
        await("the port is free", () -> isFree(primary)); // The kernel closes the sockets of io_uring a little later.
        try (Socket _ = reserve(primary);
                Connection sentinel = new Connection(sentinels.getFirst())) {
            await("a write is accepted", () -> {
                int named = Integer.parseInt(
                        sentinel.ask("SENTINEL GET-MASTER-ADDR-BY-NAME g").split(" ", -1)[1]);
                return acceptsWrite(named);
            });
            return Duration.ofNanos(System.nanoTime() - killedAt);
        }
    }

    @Override
    public void close() throws IOException {
        processes
                .reversed()
                .forEach(process -> process.destroyForcibly().onExit().join());
        try (Stream<Path> files = Files.walk(directory)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        }
    }

    private int launch(List<String> program, String settings, List<String> options) throws IOException {
        int port;
        try (Socket free = reserve(0)) {
            port = free.getLocalPort();
        }
        Path home = Files.createDirectory(directory.resolve(Integer.toString(port)));
        Path file = Files.writeString(home.resolve("conf"), "bind 127.0.0.1\nport " + port + "\n" + settings + "\n");
        List<String> command = Stream.of(program, List.of(file.toString()), options)
                .flatMap(List::stream)
                .toList();
        Process process = new ProcessBuilder(command)
                .directory(home.toFile())
                .redirectErrorStream(true)
                .start();
        processes.add(process);
        // The little that it logs afterwards fits into the pipe.
        BufferedReader log = process.inputReader();
        String last = "";
        for (String line = log.readLine(); line != null; line = log.readLine()) {
            if (line.contains("Ready to accept") || line.contains("Sentinel ID is")) {
                return port;
            }
            last = line;
        }
        throw new BenchException(program.getFirst() + " did not start: " + last);
    }

    /** Keeps other programs off a port, which refuses connections meanwhile. */
    private static Socket reserve(int port) throws IOException {
        Socket socket = new Socket();
        try {
            socket.setReuseAddress(true);
            socket.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
            return socket;
        } catch (IOException e) {
            socket.close();
            throw e;
        }
    }

    private static boolean isFree(int port) {
        try (Socket _ = reserve(port)) {
            return true;
        } catch (IOException taken) {
            return false;
        }
    }

    private static boolean acceptsWrite(int port) {
        try {
            return ask(port, "SET probe 1").equals("OK");
        } catch (IOException | BenchException notYet) {
            return false;
        }
    }

    private static String ask(int port, String command) throws IOException {
        try (Connection connection = new Connection(port)) {
            return connection.ask(command);
        }
    }

    private static void await(String what, Condition condition) throws IOException {
        long start = System.nanoTime();
        while (!condition.holds()) {
            if (System.nanoTime() - start > PATIENCE.toNanos()) {
                throw new BenchException("waited " + PATIENCE.toSeconds() + " s in vain until " + what);
            }
            LockSupport.parkNanos(RETRY.toNanos());
        }
    }
}
