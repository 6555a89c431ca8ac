package dev.cinnabar;

import dev.cinnabar.catalog.Catalog;
import dev.cinnabar.commands.DebugSwitches;
import dev.cinnabar.config.Config;
import dev.cinnabar.config.ConfigException;
import dev.cinnabar.config.LogLevel;
import dev.cinnabar.config.Settings;
import dev.cinnabar.engine.Engine;
import dev.cinnabar.engine.Platform;
import dev.cinnabar.persistence.Shutdown;
import dev.cinnabar.persistence.StartUp;
import dev.cinnabar.sentinel.SentinelCatalog;
import dev.cinnabar.sentinel.SentinelService;
import dev.cinnabar.system.ProcessUsage;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/**
 * A Redis server inside this JVM. Any Redis client can connect to it, and {@link #call} runs commands with no socket.
 *
 * {@snippet :
 * try (var redis = Cinnabar.embedded().start()) {
 *     redis.call("SET", "greeting", "hello");
 *     connectTo(redis.uri());
 * }
 * }
 *
 * <p>It is thread-safe, and shares nothing with other servers. Its threads are daemons. It logs through the
 * {@link System.Logger} named {@code dev.cinnabar}.
 */
public final class Cinnabar implements AutoCloseable {
    private static final String LOOPBACK = "127.0.0.1";
    private static final long SWEEP_POLL_NANOS = 200_000;

    private final Config config;
    private final MovableClock clock;
    private final Engine engine;
    private final SessionPool sessions;

    private Cinnabar(Config config, MovableClock clock) {
        this.config = config;
        this.clock = clock;
        engine = new Engine(
                config,
                config.isSentinel() ? SentinelCatalog.commands() : Catalog.commands(),
                Platform.portable(new HostLog(config)).withClock(clock));
        sessions = new SessionPool(engine);
    }

    /**
     * Begins to describe a server. Unless told otherwise it listens on a free port of 127.0.0.1, has one event loop, touches
     * no file and logs only warnings.
     *
     * @return a new builder
     */
    public static Builder embedded() {
        return new Builder();
    }

    /** {@return the address at which this machine reaches the server, which is 127.0.0.1 unless {@code bind} is set} */
    public String host() {
        return config.get(Settings.BIND).stream()
                .map(name -> name.startsWith("-") ? name.substring(1) : name)
                .map(name -> switch (name) {
                    case "*", "0.0.0.0" -> LOOPBACK;
                    case "::*", "::" -> "::1";
                    default -> name;
                })
                .findFirst()
                .orElse(LOOPBACK);
    }

    /** {@return the TCP port} */
    public int port() {
        return config.get(Settings.PORT);
    }

    /** {@return the address as most clients take it, {@code redis://host:port}, without any password} */
    public URI uri() {
        return URI.create("redis://" + (host().contains(":") ? "[" + host() + "]" : host()) + ":" + port());
    }

    /**
     * Runs a command in database 0 with no socket, as {@link Session#call} does. Any number of threads may call at once.
     *
     * @param command the command's name alone, such as {@code "SET"}
     * @param arguments each a {@code byte[]}, a {@link Number}, or a {@link CharSequence}, which is sent as UTF-8
     * @return the reply, which is never an error
     * @throws CinnabarException if the server answers with an error
     * @throws IllegalArgumentException also for a command that changes its connection, such as {@code MULTI} or
     *     {@code SELECT}: those need {@link #openSession}
     */
    public Reply call(String command, Object... arguments) {
        return sessions.call(command, arguments);
    }

    /** {@return a new connection with no socket, for transactions and other commands that depend on earlier ones} */
    public Session openSession() {
        return sessions.openOwn();
    }

    /**
     * Moves the server's clock forward, and returns when the keys and fields that this makes due have expired. The clock
     * keeps running. Deadlines, idle times, stream ids and {@code TIME} follow it, while the timeouts of blocking commands keep
     * to real time. The servers of a group or a cluster share one clock.
     *
     * @param step how far, in whole milliseconds
     * @throws IllegalArgumentException if the step is negative, or the steps add up to more than 1,000 years
     */
    public void advanceClock(Duration step) {
        clock.advance(step);
        sweep();
    }

    /** {@return false once the server has been closed, or has stopped for {@code SHUTDOWN} or a fault} */
    public boolean isRunning() {
        return !engine.server().lifetime().isOver();
    }

    /**
     * Saves a snapshot if there are save points, disconnects all clients, ends the threads and frees the memory. Closing it
     * again does nothing.
     */
    @Override
    public void close() {
        if (config.keepsFiles()) {
            DebugSwitches.of(engine.server()).ticksPaused = false; // Or the request would wait for ever.
            Shutdown.of(engine.server()).request(List.of("force"));
        }
        engine.close();
    }

    /** {@return the {@link #uri}} */
    @Override
    public String toString() {
        return uri().toString();
    }

    Config config() {
        return config;
    }

    void sweep() {
        CompletableFuture<?> swept = engine.sweep();
        while (!swept.isDone() && isRunning()) {
            LockSupport.parkNanos(SWEEP_POLL_NANOS);
        }
    }

    /** Gives the configuration an embedded server's defaults and then the settings, and starts a server on it. */
    static Cinnabar start(Config config, Consumer<Config> settings, MovableClock clock) {
        try {
            config.put(Settings.BIND, List.of(LOOPBACK))
                    .put(Settings.PORT, 0)
                    .put(Settings.IO_THREADS, 1)
                    .put(Settings.LOGLEVEL, LogLevel.WARNING);
            ProcessUsage.descriptorLimit() // The host program needs files too.
                    .ifPresent(limit ->
                            config.put(Settings.MAXCLIENTS, Math.min(config.get(Settings.MAXCLIENTS), limit / 2)));
            settings.accept(config);
            return new Cinnabar(config, clock).open();
        } catch (ConfigException | CompletionException refusal) {
            Throwable cause =
                    refusal instanceof CompletionException && refusal.getCause() != null ? refusal.getCause() : refusal;
            throw new CinnabarException(cause.getMessage(), cause);
        }
    }

    private Cinnabar open() {
        try {
            Runnable listen = port() == 0 ? engine::listenOnFreePort : engine::listen;
            if (config.isSentinel()) {
                SentinelService.start(engine.firstWorkspace(), listen);
            } else {
                StartUp.begin(engine.server()).join();
                listen.run();
            }
            return this;
        } catch (RuntimeException e) {
            engine.close();
            throw e;
        }
    }

    /**
     * Describes a server. One builder can start any number of them, and a later setting overrides an earlier one. It is not
     * thread-safe. Each way to start throws {@link CinnabarException}, which names the cause, if a setting is wrong, a file is
     * damaged or a port is taken.
     */
    public static final class Builder {
        private final List<Consumer<Config>> settings = new ArrayList<>();

        private Builder() {}

        /**
         * Sets the TCP port. Several servers take it and those that follow it.
         *
         * @param port the number, or 0 for a free one, which is the default
         * @return this builder
         */
        public Builder port(int port) {
            return set("port", Integer.toString(port));
        }

        /**
         * Makes the data last: the server loads it from the directory and saves it there. Several servers each use a folder
         * in it.
         *
         * @param directory one that exists
         * @return this builder
         */
        public Builder directory(Path directory) {
            return set("dir", directory.toString());
        }

        /**
         * Gives any setting of {@code redis.conf} a value, which needs no quotes.
         *
         * @param name such as {@code "maxmemory"}
         * @param value as {@code CONFIG SET} takes it, such as {@code "64mb"}
         * @return this builder
         */
        public Builder set(String name, String value) {
            settings.add(config -> config.set(name, value));
            return this;
        }

        /**
         * Applies text in the format of {@code redis.conf}, with directives such as {@code user} and {@code include}.
         *
         * @param lines one directive on each
         * @return this builder
         */
        public Builder configure(String lines) {
            settings.add(config -> config.apply(lines));
            return this;
        }

        /**
         * Starts one server.
         *
         * @return the server, once its data is loaded and clients can connect
         */
        public Cinnabar start() {
            return Cinnabar.start(Config.defaults(), this::applyTo, new MovableClock());
        }

        /**
         * Starts a primary, its replicas, and sentinels that watch them.
         *
         * @param replicas how many, from 0
         * @param sentinels how many, from 0. A majority of them is the quorum.
         * @return the group, once the replicas are in step and the sentinels know everybody
         */
        public ReplicatedGroup startReplicated(int replicas, int sentinels) {
            return ReplicatedGroup.start(new Members(this::applyTo), replicas, sentinels);
        }

        /**
         * Starts a cluster whose slots are spread evenly.
         *
         * @param primaries how many, from 1
         * @param replicasEach how many for each primary, from 0
         * @return the cluster, once every node serves and the replicas are in step
         */
        public CinnabarCluster startCluster(int primaries, int replicasEach) {
            return CinnabarCluster.start(new Members(this::applyTo), primaries, replicasEach);
        }

        private void applyTo(Config config) {
            settings.forEach(setting -> setting.accept(config));
        }
    }
}
