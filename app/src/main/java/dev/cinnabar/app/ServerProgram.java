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
import dev.cinnabar.persistence.loading.Loading;
import dev.cinnabar.sentinel.SentinelCatalog;
import dev.cinnabar.sentinel.SentinelService;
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
    private final Service service;

    private ServerProgram(Config config) {
        this.config = config;
        log = new ServerLog(config);
        service = new Service(config, log);
    }

    /** Returns when the server has stopped, could not start, or goes on as a daemon. */
    static int run(List<String> arguments) {
        try {
            Daemon.RecordedInput input = new Daemon.RecordedInput(System.in);
            ServerProgram program = new ServerProgram(ConfigLoader.load(arguments, input));
            return program.service.needsDaemon() ? Daemon.launch("server", arguments, input) : program.serve();
        } catch (ConfigException e) {
            Main.complain(e.getMessage());
            return FAILURE;
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    private int serve() {
        Platform platform = Platform.fastest(log);
        Engine engine =
                new Engine(config, config.isSentinel() ? SentinelCatalog.commands() : Catalog.commands(), platform);
        try {
            Lifetime lifetime = engine.server().lifetime();
            // The port comes first, so that a server that cannot have it touches no file.
            CompletableFuture<@Nullable Void> begun = new CompletableFuture<>();
            engine.deferClientsUntil(begun);
            listen(engine);
            if (!config.isSentinel()) {
                Loading.of(engine.server()).begin(0); // Or else a signal would save an empty server.
            }
            Signals.install(engine.server());
            service.listening(engine.server());
            announce(platform);
            CompletableFuture<?> loaded =
                    config.isSentinel() ? CompletableFuture.completedFuture(null) : StartUp.begin(engine.server());
            begun.complete(null);
            loaded.thenRun(this::announceReadiness);
            HeapTrimmer.start();
            boolean clean = lifetime.await() == null;
            service.stopping();
            engine.close();
            service.stopped();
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
            if (config.isSentinel()) {
                SentinelService.start(engine.firstWorkspace(), engine::listen);
            } else {
                engine.listen();
            }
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
        service.ready();
    }
}
