package dev.cinnabar.testing;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * A {@code redis-server} process on a free loopback port, in a temporary folder. The program is the one that the
 * {@code REDIS_SERVER} environment variable names, or else the one on the path. Tests that use it are tagged "peer".
 */
public final class RealRedis implements AutoCloseable {
    private final Path directory;
    private final int port;
    private final Process process;

    private RealRedis(List<String> program, List<String> options) throws IOException {
        port = TestServer.freePort();
        List<String> command = new ArrayList<>();
        command.addAll(program);
        command.addAll(List.of("--bind", "127.0.0.1", "--port", Integer.toString(port), "--save", ""));
        command.addAll(options);
        directory = Files.createTempDirectory("redis");
        process = new ProcessBuilder(command)
                .directory(directory.toFile())
                .redirectErrorStream(true)
                .start();
    }

    /** Starts it with further command-line options, such as {@code "--appendonly", "yes"}, and waits until it serves. */
    public static RealRedis start(String... options) {
        return start(List.of(redisServer()), List.of(options));
    }

    /** The same for Valkey, which {@code VALKEY_SERVER} names. */
    public static RealRedis startValkey(String... options) {
        return start(List.of(System.getenv().getOrDefault("VALKEY_SERVER", "valkey-server")), List.of(options));
    }

    public static RealRedis sentinel(Path file) {
        return start(
                List.of(redisServer(), file.toString()),
                List.of("--dir", file.getParent().toString(), "--sentinel"));
    }

    private static String redisServer() {
        return System.getenv().getOrDefault("REDIS_SERVER", "redis-server");
    }

    private static RealRedis start(List<String> program, List<String> options) {
        try {
            RealRedis redis = new RealRedis(program, options);
            redis.awaitReady();
            return redis;
        } catch (IOException e) {
            throw new UncheckedIOException(
                    "Cannot run " + program.getFirst() + ": put it on the path, or set REDIS_SERVER or VALKEY_SERVER",
                    e);
        }
    }

    private void awaitReady() throws IOException {
        BufferedReader output = process.inputReader();
        StringBuilder log = new StringBuilder();
        for (String line = output.readLine(); line != null; line = output.readLine()) {
            if (line.contains("Ready to accept connections") || line.contains("Sentinel ID is")) {
                // A full pipe would stall the server.
                Thread.ofPlatform().daemon().start(this::discardOutput);
                return;
            }
            log.append(line).append('\n');
        }
        close();
        throw new IllegalStateException("redis-server did not start:\n" + log);
    }

    private void discardOutput() {
        try {
            process.getInputStream().transferTo(OutputStream.nullOutputStream());
        } catch (IOException closed) {
            // The process was stopped.
        }
    }

    public int port() {
        return port;
    }

    public Path directory() {
        return directory;
    }

    public RespClient connect() {
        return new RespClient(port);
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
        try (Stream<Path> files = Files.walk(directory)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
