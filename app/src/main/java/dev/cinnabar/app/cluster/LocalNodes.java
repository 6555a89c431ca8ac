package dev.cinnabar.app.cluster;

import static dev.cinnabar.app.client.ToolException.require;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.cinnabar.app.client.Address;
import dev.cinnabar.app.client.Ports;
import dev.cinnabar.app.client.ToolException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Cluster nodes as processes on loopback, each in a temporary folder. Closing ends them and removes their files. */
final class LocalNodes implements AutoCloseable {
    private static final String HOST = "127.0.0.1";

    record Node(Address address, Process process, Path home) {}

    private final Path directory;
    private final List<Node> nodes = new ArrayList<>();
    private final Set<Integer> pickedPorts = new HashSet<>();

    LocalNodes() {
        try {
            directory = Files.createTempDirectory("cinnabar-cluster");
        } catch (IOException e) {
            throw new ToolException("cannot make a temporary folder", e);
        }
    }

    Path directory() {
        return directory;
    }

    /** The program takes what {@code redis-server} takes. Port 0 picks a free one. */
    synchronized Node start(List<String> program, int wantedPort) {
        try {
            int port = wantedPort == 0 ? freePort() : wantedPort;
            Path home = Files.createDirectory(directory.resolve(Integer.toString(port)));
            Path file = Files.writeString(home.resolve("redis.conf"), settings(port, wantedPort == 0 ? freePort() : 0));
            Process process = new ProcessBuilder(Stream.concat(program.stream(), Stream.of(file.toString()))
                            .toList())
                    .directory(home.toFile())
                    .redirectErrorStream(true)
                    .redirectOutput(home.resolve("log").toFile())
                    .start();
            nodes.add(new Node(new Address(HOST, port), process, home));
            return nodes.getLast();
        } catch (IOException e) {
            throw new ToolException("cannot start a node", e);
        }
    }

    /** Goes by its log, since whatever answers on its port may be another server. */
    static void awaitReady(Node node) {
        Nodes.await(node.address() + " has started", () -> {
            boolean alive = node.process().isAlive();
            try {
                String log = Files.readString(node.home().resolve("log"), ISO_8859_1);
                require(alive, node.address() + " did not start: " + log.lines().reduce("", (_, last) -> last));
                return log.contains("Ready to accept");
            } catch (IOException e) {
                throw new ToolException("cannot read the log of " + node.address(), e);
            }
        });
    }

    /** A shutdown hook may call it too. */
    @Override
    public synchronized void close() {
        nodes.forEach(node -> node.process().destroyForcibly().onExit().join());
        if (!Files.exists(directory)) {
            return;
        }
        try (Stream<Path> files = Files.walk(directory)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        } catch (IOException e) {
            throw new ToolException("cannot remove " + directory, e);
        }
    }

    /** The system may offer a port again while its node is still starting. */
    private int freePort() throws IOException {
        int port;
        do {
            port = Ports.free();
        } while (!pickedPorts.add(port));
        return port;
    }

    private static String settings(int port, int busPort) {
        return """
                bind %s
                port %d
                cluster-enabled yes
                cluster-port %d
                cluster-node-timeout 5000
                repl-diskless-sync-delay 0
                """.formatted(HOST, port, busPort);
    }
}
