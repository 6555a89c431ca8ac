package dev.cinnabar.app;

import static java.lang.System.Logger.Level.INFO;
import static java.lang.System.Logger.Level.WARNING;

import dev.cinnabar.catalog.Catalog;
import dev.cinnabar.commands.Lifetime;
import dev.cinnabar.commands.Versions;
import dev.cinnabar.config.Config;
import dev.cinnabar.config.ConfigException;
import dev.cinnabar.config.ConfigLoader;
import dev.cinnabar.config.Settings;
import dev.cinnabar.engine.Engine;
import dev.cinnabar.engine.Platform;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** {@code cinnabar server}: one server as a process, from its arguments to its exit status. */
final class ServerProgram {
    private static final int FAILURE = 1;

    private final Config config;
    private final ServerLog log;
    private final long pid = ProcessHandle.current().pid();
    private final @Nullable Path pidFile;
    private final CompletableFuture<Integer> status = new CompletableFuture<>();

    private ServerProgram(Config config) {
        this.config = config;
        log = new ServerLog(config);
        pidFile = config.file(Settings.PIDFILE);
    }

    /** Returns when the server has stopped, or could not start. */
    static int run(List<String> arguments) {
        try {
            return new ServerProgram(ConfigLoader.load(arguments, System.in)).serve();
        } catch (ConfigException e) {
            Main.complain(e.getMessage());
            return FAILURE;
        }
    }

    private int serve() {
        Platform platform = Platform.fastest(log);
        Engine engine = new Engine(config, Catalog.commands(), platform);
        try {
            Lifetime lifetime = engine.server().lifetime();
            Runtime.getRuntime().addShutdownHook(new Thread(() -> onExit(lifetime), "cinnabar-exit"));
            listen(engine);
            boolean wrotePidFile = writePidFile();
            announce(platform);
            HeapTrimmer.start();
            boolean clean = lifetime.await() == null;
            engine.close();
            if (wrotePidFile) {
                removePidFile();
            }
            log.log(WARNING, "Cinnabar is now ready to exit, bye bye...");
            status.complete(clean ? 0 : FAILURE);
        } finally {
            engine.close();
            status.complete(FAILURE);
        }
        return status.join();
    }

    /** Those who watch a log file may never see standard error. */
    private void listen(Engine engine) {
        try {
            engine.listen();
        } catch (ConfigException e) {
            if (log.isFile()) {
                log.log(WARNING, e.getMessage());
            }
            throw e;
        }
    }

    /** Scripts that start Redis wait for "Server initialized" and "Ready to accept", so those words stay. */
    private void announce(Platform platform) {
        log.log(
                INFO,
                "Cinnabar " + Versions.CINNABAR + " (Redis " + Versions.REDIS + "), port=" + config.get(Settings.PORT)
                        + ", io-threads=" + config.get(Settings.IO_THREADS)
                        + ", transport=" + platform.transport().name().toLowerCase(Locale.ROOT) + ", PID: " + pid);
        log.log(INFO, "Server initialized");
        log.log(
                WARNING,
                "Data is kept only in memory, and is lost when the server stops: persistence is not built yet");
        if (config.get(Settings.PORT) != 0 && !config.get(Settings.BIND).isEmpty()) {
            log.log(INFO, "Ready to accept connections tcp");
        }
        if (config.get(Settings.TLS.port) != 0 && !config.get(Settings.BIND).isEmpty()) {
            log.log(INFO, "Ready to accept connections tls");
        }
        if (config.file(Settings.UNIXSOCKET) != null) {
            log.log(INFO, "Ready to accept connections unix");
        }
    }

    /** A signal is an orderly way to stop, but the JVM would report it as a failure unless it is halted first. */
    private void onExit(Lifetime lifetime) {
        if (!status.isDone()) {
            log.log(WARNING, "Received SIGTERM or SIGINT, scheduling shutdown...");
            lifetime.stop();
            Runtime.getRuntime().halt(status.join());
        }
    }

    /** As for Redis, a failure does not stop the start: stock files name a folder that only root may write to. */
    private boolean writePidFile() {
        try {
            if (pidFile != null) {
                Files.writeString(pidFile, pid + "\n");
            }
            return true;
        } catch (IOException e) {
            log.log(WARNING, new ConfigException("Failed to write PID file " + pidFile, e).getMessage());
            return false;
        }
    }

    private void removePidFile() {
        try {
            if (pidFile != null) {
                Files.deleteIfExists(pidFile);
            }
        } catch (IOException e) {
            log.log(WARNING, new ConfigException("Failed to remove PID file " + pidFile, e).getMessage());
        }
    }
}
