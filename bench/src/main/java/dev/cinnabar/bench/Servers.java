package dev.cinnabar.bench;

import dev.cinnabar.app.bench.Pipeline;
import dev.cinnabar.app.client.Address;
import dev.cinnabar.app.client.Dialer;
import dev.cinnabar.app.client.Login;
import dev.cinnabar.app.client.Target;
import dev.cinnabar.app.client.ToolException;
import dev.cinnabar.tls.ClientTls;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.SequencedMap;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Servers as processes on loopback. Closing ends them and removes their files. */
final class Servers implements AutoCloseable {
    /** The key that {@link #acceptsWrite} sets. In a cluster, it is in slot 3300. */
    static final String PROBE = "b";

    private static final Duration PATIENCE = Duration.ofSeconds(30);
    private static final Duration RETRY = Duration.ofMillis(5);

    interface Condition {
        boolean holds() throws IOException;
    }

    private final Path directory = Files.createTempDirectory("bench");
    private final SequencedMap<Integer, Process> processes = new LinkedHashMap<>();

    Servers() throws IOException {}

    @Override
    public void close() throws IOException {
        processes.sequencedKeySet().reversed().forEach(this::kill);
        try (Stream<Path> files = Files.walk(directory)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        }
    }

    /** The program takes what {@code redis-server} takes. Returns its port, once it listens. */
    int launch(List<String> program, String settings, List<String> options) throws IOException {
        int port = freePort();
        Path home = Files.createDirectory(directory.resolve(Integer.toString(port)));
        Path file = Files.writeString(home.resolve("conf"), "bind 127.0.0.1\nport " + port + "\n" + settings + "\n");
        List<String> command = Stream.of(program, List.of(file.toString()), options)
                .flatMap(List::stream)
                .toList();
        Process process = new ProcessBuilder(command)
                .directory(home.toFile())
                .redirectErrorStream(true)
                .start();
        processes.put(port, process);
        BufferedReader log = process.inputReader();
        String last = "";
        for (String line = log.readLine(); line != null; line = log.readLine()) {
            if (line.contains("Ready to accept") || line.contains("Sentinel ID is")) {
                Thread.ofPlatform().daemon().start(() -> discard(log));
                return port;
            }
            last = line;
        }
        throw new ToolException(program.getFirst() + " did not start: " + last);
    }

    /** For any other program, which the command tells to listen on this port. Returns once it does. */
    Process start(int port, List<String> command) throws IOException {
        Process process = new ProcessBuilder(command)
                .directory(directory.toFile())
                .inheritIO()
                .start();
        processes.put(port, process);
        await(command + " listens", () -> !process.isAlive() || isListening(port));
        if (!process.isAlive()) {
            throw new ToolException(command + " did not start");
        }
        return process;
    }

    Process process(int port) {
        return Objects.requireNonNull(processes.get(port));
    }

    Path directory() {
        return directory;
    }

    /** As {@code kill -9} does. */
    void kill(int port) {
        process(port).destroyForcibly().onExit().join();
    }

    static List<String> onFirstCore(List<String> command) {
        return Stream.concat(Stream.of("taskset", "-c", "0"), command.stream()).toList();
    }

    static int freePort() throws IOException {
        try (Socket free = reserve(0)) {
            return free.getLocalPort();
        }
    }

    /** Keeps other programs off a dead server's port, which refuses connections meanwhile. */
    static Socket reserveOnceFree(int port) throws IOException {
        await("the port is free", () -> isFree(port)); // The kernel closes the sockets of io_uring a little later.
        return reserve(port);
    }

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

    private static boolean isListening(int port) {
        try (Socket _ = new Socket(InetAddress.getLoopbackAddress(), port)) {
            return true;
        } catch (IOException notYet) {
            return false;
        }
    }

    static boolean acceptsWrite(int port) {
        try {
            return ask(port, "SET " + PROBE + " 1").equals("OK");
        } catch (ToolException notYet) {
            return false;
        }
    }

    static Pipeline connect(int port) {
        return new Pipeline(target(port));
    }

    static Target target(int port) {
        return target(port, null);
    }

    static Target target(int port, @Nullable ClientTls tls) {
        return new Target(new Dialer(new Login(null, null), tls, PATIENCE), new Address("127.0.0.1", port), 0);
    }

    static String ask(int port, String command) {
        try (Pipeline connection = connect(port)) {
            return connection.ask(command);
        }
    }

    static void await(String what, Condition condition) throws IOException {
        long start = System.nanoTime();
        while (!condition.holds()) {
            if (System.nanoTime() - start > PATIENCE.toNanos()) {
                throw new ToolException("waited " + PATIENCE.toSeconds() + " s in vain until " + what);
            }
            LockSupport.parkNanos(RETRY.toNanos());
        }
    }

    /** A full pipe would stall the server. */
    private static void discard(BufferedReader log) {
        try {
            log.transferTo(Writer.nullWriter());
        } catch (IOException closed) {
            // The process has ended.
        }
    }
}
