package dev.cinnabar.app;

import static java.lang.System.Logger.Level.INFO;
import static java.lang.System.Logger.Level.WARNING;

import dev.cinnabar.app.proxy.Pools;
import dev.cinnabar.app.proxy.settings.PoolSettings;
import dev.cinnabar.app.proxy.settings.ProxyFile;
import dev.cinnabar.app.proxy.statistics.Statistics;
import dev.cinnabar.app.proxy.statistics.StatisticsPort;
import dev.cinnabar.commands.Versions;
import dev.cinnabar.config.Config;
import dev.cinnabar.config.ConfigException;
import dev.cinnabar.config.LogLevel;
import dev.cinnabar.config.Settings;
import dev.cinnabar.engine.Transport;
import dev.cinnabar.metrics.MetricsListener;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.ParameterException;

/** {@code cinnabar proxy}: the proxy as a process, from its arguments to its exit status. */
final class ProxyProgram {
    private final ProxyFlags flags;
    private final Config config;
    private final ServerLog log;
    private final Service service;
    private final CompletableFuture<Integer> status = new CompletableFuture<>();

    private ProxyProgram(ProxyFlags flags) {
        this.flags = flags;
        config = flags.processSettings();
        log = new ServerLog(config, () -> 'P');
        service = new Service(config, log);
    }

    /** Returns when the proxy has stopped, could not start, or goes on as a daemon. */
    static int run(List<String> arguments) {
        try {
            ProxyFlags flags = ProxyFlags.parse(arguments);
            if (answersQuestion(flags)) {
                return ExitCode.OK;
            }
            ProxyProgram program = new ProxyProgram(flags);
            return program.service.needsDaemon()
                    ? Daemon.launch("proxy", arguments, new Daemon.RecordedInput(InputStream.nullInputStream()))
                    : program.serve();
        } catch (ParameterException e) {
            Main.complain(e.getMessage() + "; try 'cinnabar proxy --help'");
            return ExitCode.USAGE;
        } catch (ConfigException e) {
            Main.complain(e.getMessage());
            return ExitCode.SOFTWARE;
        }
    }

    private static boolean answersQuestion(ProxyFlags flags) {
        if (flags.wantsHelp) {
            System.out.print(flags.usage());
        } else if (flags.describesStatistics) {
            System.out.print(Statistics.describe());
        } else if (flags.wantsVersion) {
            System.out.println("Cinnabar " + Versions.CINNABAR);
        } else if (flags.onlyChecks) {
            Pools.check(ProxyFile.read(flags.file));
            System.out.println(flags.file + ": syntax is ok");
        } else {
            return false;
        }
        return true;
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    private int serve() {
        Transport transport = Transport.fastestThatPolls(); // Large values would pass through io_uring's cold buffers.
        try (Pools pools = new Pools(flags.threads, flags.mostBufferBytes(), transport, log)) {
            Statistics statistics = new Statistics(pools.proxy());
            try (var _ = flags.statisticsPort == 0
                            ? null
                            : new StatisticsPort(flags.statisticsHost, flags.statisticsPort, statistics);
                    var _ = flags.metricsPort == 0
                            ? null
                            : new MetricsListener(flags.metricsHost, flags.metricsPort, statistics::toPrometheus)) {
                log.log(
                        INFO,
                        "Cinnabar " + Versions.CINNABAR + " proxy, threads=" + flags.threads + ", transport="
                                + transport.name().toLowerCase(Locale.ROOT) + ", PID: "
                                + ProcessHandle.current().pid());
                load(pools);
                handleSignals(pools);
                pools.proxy().fault().thenRun(() -> status.complete(ExitCode.SOFTWARE));
                return serveUntilStopped();
            }
        } catch (ConfigException e) {
            if (log.isFile()) { // Those who watch it may never see standard error.
                log.log(WARNING, e.getMessage());
            }
            throw e;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            service.stopped();
        }
    }

    private int serveUntilStopped() {
        service.appear(null);
        log.log(INFO, "Ready to accept connections");
        service.ready();
        HeapTrimmer.start();
        int result = status.join();
        service.stopping();
        return result;
    }

    /** One at a time, or an older reading of the file could be the last to apply. */
    private synchronized void load(Pools pools) {
        List<PoolSettings> settings = ProxyFile.read(flags.file);
        pools.follow(settings);
        for (PoolSettings pool : settings) {
            log.log(
                    INFO,
                    "Pool " + pool.name() + ": " + (pool.redis() ? "Redis" : "Memcached") + " on "
                            + pool.front().listen() + ", servers="
                            + pool.servers().size());
        }
    }

    private void handleSignals(Pools pools) {
        for (String name : List.of("TERM", "INT")) {
            Signals.handle(name, () -> {
                log.log(WARNING, "Received SIG" + name + ", exiting");
                status.complete(ExitCode.OK);
            });
        }
        Signals.handleHangUp(() -> reload(pools));
        Signals.handle("TTIN", () -> shiftLogLevel(-1));
        Signals.handle("TTOU", () -> shiftLogLevel(1));
    }

    private void reload(Pools pools) {
        try {
            load(pools);
            log.log(INFO, "Reloaded " + flags.file);
        } catch (ConfigException e) {
            log.log(WARNING, "Not reloaded, the pools stay as they were: " + e.getMessage());
        }
    }

    private synchronized void shiftLogLevel(int steps) {
        List<LogLevel> levels = List.of(LogLevel.values());
        int index = levels.indexOf(config.get(Settings.LOGLEVEL)) + steps;
        config.put(Settings.LOGLEVEL, levels.get(Math.clamp(index, 0, levels.size() - 1)));
    }
}
