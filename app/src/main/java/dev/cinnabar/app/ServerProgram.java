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
import dev.cinnabar.persistence.StartUp;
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

    @SuppressWarnings("FutureReturnValueIgnored")
    private int serve() {
        Platform platform = Platform.fastest(log);
        Engine engine = new Engine(config, Catalog.commands(), platform);
        try {
            Lifetime lifetime = engine.server().lifetime();
            Signals.install(engine.server());
            CompletableFuture<?> loaded = StartUp.begin(engine.server());
            listen(engine);
            boolean wrotePidFile = writePidFile();
            announce(platform);
            loaded.thenRun(this::announceReadiness);
            HeapTrimmer.start();
            boolean clean = lifetime.await() == null;
            engine.close();
            if (wrotePidFile) {
                removePidFile();
            }
            if (clean) {
                log.log(WARNING, "Cinnabar is now ready to exit, bye bye...");
            }
            return clean ? 0 : FAILURE;
        } finally {
            engine.close();
        }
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
    }

    private void announceReadiness() {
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
