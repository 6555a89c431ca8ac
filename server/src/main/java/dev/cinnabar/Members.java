package dev.cinnabar;

import dev.cinnabar.config.ByteText;
import dev.cinnabar.config.Config;
import dev.cinnabar.config.ConfigException;
import dev.cinnabar.config.LogLevel;
import dev.cinnabar.config.Setting;
import dev.cinnabar.config.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Servers that were started from one description, share a clock, and close together. */
final class Members {
    private static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final Duration POLL = Duration.ofMillis(2);
    private static final List<Setting<Integer>> PORTS =
            List.of(Settings.PORT, Settings.TLS.port, Settings.CLUSTER.port, Settings.METRICS_PORT);
    private static final List<String> FOR_SENTINELS = List.of("bind", "protected-mode", "loglevel", "tls-*");

    private final Consumer<Config> settings;
    private final MovableClock clock = new MovableClock();
    private final List<Cinnabar> servers = new ArrayList<>();

    /** As described, so 0 if every server takes a free one. */
    private int firstPort;

    Members(Consumer<Config> settings) {
        this.settings = settings;
    }

    static void requireAtLeast(int least, int count, String name) {
        if (count < least) {
            throw new IllegalArgumentException(
                    "The number of " + name + " must be at least " + least + ", not " + count);
        }
    }

    /** Leaves no server behind if the work fails. */
    <T> T assemble(Supplier<T> work) {
        try {
            return work.get();
        } catch (RuntimeException | Error e) {
            close();
            throw e;
        }
    }

    /** Starts a server with data. Its role's settings come last. */
    Cinnabar startServer(Consumer<Config> role) {
        Consumer<Config> all = config -> {
            config.put(Settings.REPLICATION.disklessSyncDelay, 0);
            settings.accept(config);
            firstPort = config.get(Settings.PORT);
            if (!config.isGiven(Settings.REPLICATION.masterauth)) {
                config.put(Settings.REPLICATION.masterauth, config.get(Settings.REQUIREPASS));
            }
            takeOwnPorts(config);
            takeOwnFiles(config);
            role.accept(config);
        };
        return add(Cinnabar.start(Config.defaults(), all, clock));
    }

    /** A sentinel takes only the settings that say how to connect. It has its own clock, as a jump would put it in TILT mode. */
    Cinnabar startSentinel() {
        Config first = servers.getFirst().config();
        Consumer<Config> all = config -> {
            first.matching(FOR_SENTINELS).forEach((name, value) -> config.set(name, ByteText.decode(value)));
            config.put(Settings.PORT, firstPort);
            takeOwnPorts(config);
        };
        return add(Cinnabar.start(Config.sentinelDefaults(), all, new MovableClock()));
    }

    void advanceClock(Duration step) {
        clock.advance(step);
        servers.forEach(Cinnabar::sweep);
    }

    /** Those who go last do not report the loss of those who went first. */
    void close() {
        servers.stream()
                .filter(server ->
                        server.config().isSentinel() || !server.config().keepsFiles())
                .forEach(server -> server.config().put(Settings.LOGLEVEL, LogLevel.NOTHING));
        servers.reversed().forEach(Cinnabar::close);
    }

    static boolean isPrimary(Cinnabar server) {
        return server.config().get(Settings.REPLICATION.replicaof).isEmpty();
    }

    static void awaitSync(Cinnabar replica) {
        await(
                replica + " to be in step with its primary",
                () -> replica.call("INFO", "replication").toString().contains("master_link_status:up"));
    }

    static void await(String what, BooleanSupplier condition) {
        var _ = awaitValue(what, () -> condition.getAsBoolean() ? Optional.of(true) : Optional.empty());
    }

    static <T> T awaitValue(String what, Supplier<Optional<T>> source) {
        long start = System.nanoTime();
        while (System.nanoTime() - start < PATIENCE.toNanos()) {
            Optional<T> value = source.get();
            if (value.isPresent()) {
                return value.get();
            }
            try {
                Thread.sleep(POLL);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new CancellationException("Interrupted while waiting for " + what);
            }
        }
        throw new CinnabarException("Waited " + PATIENCE.toMinutes() + " minutes in vain for " + what);
    }

    private Cinnabar add(Cinnabar server) {
        servers.add(server);
        return server;
    }

    private void takeOwnPorts(Config config) {
        for (Setting<Integer> port : PORTS) {
            if (config.get(port) != 0) {
                config.set(port.name(), Integer.toString(config.get(port) + servers.size()));
            }
        }
    }

    private void takeOwnFiles(Config config) {
        String socket = config.get(Settings.UNIXSOCKET);
        if (!socket.isEmpty()) {
            config.put(Settings.UNIXSOCKET, socket + "." + servers.size());
        }
        if (config.keepsFiles()) {
            Path folder = config.get(Settings.DIR).resolve("server-" + servers.size());
            try {
                config.put(Settings.DIR, Files.createDirectories(folder));
            } catch (IOException e) {
                throw new ConfigException("Can't make the folder " + folder, e);
            }
        }
    }
}
