package dev.cinnabar.app.proxy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.app.client.Ports;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Real Memcached, Redis and twemproxy processes in one folder, on loopback only. Tests that use them are tagged "peer". */
public final class Peers implements AutoCloseable {
    private final Path directory;
    private final List<Process> processes = new ArrayList<>();

    public Peers(Path directory) {
        this.directory = directory;
    }

    public Path memcachedSocket() throws IOException, InterruptedException {
        Path socket = directory.resolve("m" + processes.size());
        start(() -> TextClient.to(socket), memcached("-s", socket.toString()));
        return socket;
    }

    public int memcachedPort() throws IOException, InterruptedException {
        int port = Ports.free();
        start(() -> TextClient.to(port), memcached("-l", "127.0.0.1", "-p", "" + port));
        return port;
    }

    public Path redisSocket() throws IOException, InterruptedException {
        Path socket = directory.resolve("r" + processes.size());
        start(() -> TextClient.to(socket), redis("--port", "0", "--unixsocket", socket.toString()));
        return socket;
    }

    public int redisPort() throws IOException, InterruptedException {
        int port = Ports.free();
        start(() -> TextClient.to(port), redis("--port", "" + port));
        return port;
    }

    /** Returns its port for statistics, once the pool with that socket listens. */
    public int twemproxy(String yaml, Path socket) throws IOException, InterruptedException {
        Path file = Files.writeString(directory.resolve("nutcracker.yml"), yaml);
        int statistics = Ports.free();
        String options =
                "-a 127.0.0.1 -s " + statistics + " -o nutcracker.log -p nutcracker.pid -c " + file.getFileName();
        start(() -> TextClient.to(socket), List.of(("nutcracker " + options).split(" ", -1)));
        return statistics;
    }

    /** Ends the process that was started last of those that run. */
    public void stopLast() {
        processes.removeLast().destroyForcibly().onExit().join();
    }

    @Override
    public void close() {
        while (!processes.isEmpty()) {
            stopLast();
        }
    }

    private interface Knock {
        TextClient connect() throws IOException;
    }

    private static List<String> memcached(String... options) {
        List<String> command = new ArrayList<>(List.of("memcached", "-t", "1", "-u", System.getProperty("user.name")));
        command.addAll(List.of(options));
        return command;
    }

    private static List<String> redis(String... options) {
        List<String> command = new ArrayList<>(List.of(
                System.getenv().getOrDefault("REDIS_SERVER", "redis-server"), "--bind", "127.0.0.1", "--save", ""));
        command.addAll(List.of(options));
        return command;
    }

    private void start(Knock knock, List<String> command) throws IOException, InterruptedException {
        Path log = directory.resolve("log" + processes.size());
        Process process = new ProcessBuilder(command)
                .directory(directory.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        processes.add(process);
        while (true) {
            try {
                knock.connect().close();
                return;
            } catch (IOException notYet) {
                assertThat(process.isAlive())
                        .as("%s: %s", command, Files.readString(log))
                        .isTrue();
                Thread.sleep(10);
            }
        }
    }
}
