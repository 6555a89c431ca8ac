package dev.cinnabar.app;

import dev.cinnabar.app.proxy.core.Proxy;
import dev.cinnabar.config.Config;
import dev.cinnabar.config.LogLevel;
import dev.cinnabar.config.Settings;
import dev.cinnabar.config.Sizes;
import dev.cinnabar.config.Supervisor;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** The proxy's command line: twemproxy's flags, then its own. */
@Command(
        name = "cinnabar proxy",
        abbreviateSynopsis = true,
        sortOptions = false,
        description = {
            "Spreads keys over pools of Redis or Memcached servers, with twemproxy's file and flags.",
            "SIGHUP reads the file again. docs/proxy-file.md lists its keys."
        })
final class ProxyFlags {
    private static final int MAX_PORT = 65_535;
    private static final int MAX_THREADS = 128;
    private static final long LEAST_BUFFER_BYTES = 1 << 20;

    @Option(
            names = {"-c", "--conf-file"},
            paramLabel = "FILE",
            description = "The pools (conf/nutcracker.yml).")
    Path file = Path.of("conf", "nutcracker.yml");

    @Option(
            names = {"-t", "--test-conf"},
            description = "Check the file, and exit.")
    boolean onlyChecks;

    @Option(
            names = {"-d", "--daemonize"},
            description = "Go on in the background once it listens.")
    boolean daemonize;

    @Option(
            names = {"-p", "--pid-file"},
            paramLabel = "FILE",
            description = "Where to keep the process id.")
    String pidFile = "";

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description = "The log (standard output).")
    String logFile = "";

    @Option(
            names = {"-v", "--verbose"},
            paramLabel = "N",
            description = "How much to log, from 0 to 11 (5).")
    int verbosity = 5;

    @Option(
            names = {"-s", "--stats-port"},
            paramLabel = "N",
            description = "The port for JSON statistics (22222); 0 for none.")
    int statisticsPort = 22_222;

    @Option(
            names = {"-a", "--stats-addr"},
            paramLabel = "HOST",
            description = "The address for them (127.0.0.1).")
    String statisticsHost = "127.0.0.1";

    @Option(
            names = {"-D", "--describe-stats"},
            description = "Explain the statistics, and exit.")
    boolean describesStatistics;

    @Option(
            names = {"-i", "--stats-interval"},
            paramLabel = "N",
            description = "No effect: statistics are always current.")
    int statisticsInterval;

    @Option(
            names = {"-m", "--mbuf-size"},
            paramLabel = "N",
            description = "No effect: buffers grow as needed.")
    int bufferBytes;

    @Option(names = "--threads", paramLabel = "N", description = "Event loops (one for each core).")
    int threads = Math.min(MAX_THREADS, Runtime.getRuntime().availableProcessors());

    @Option(
            names = "--max-buffers",
            paramLabel = "SIZE",
            description = "What all connections may hold, such as 512mb (an eighth of the memory).")
    private String mostBuffers = Long.toString(Proxy.DEFAULT_BUFFER_BYTES);

    @Option(names = "--metrics-port", paramLabel = "N", description = "The port for Prometheus (none).")
    int metricsPort;

    @Option(names = "--metrics-bind", paramLabel = "HOST", description = "The address for it (127.0.0.1).")
    String metricsHost = "127.0.0.1";

    @Option(
            names = {"-V", "--version"},
            description = "Show the version.")
    boolean wantsVersion;

    @Option(
            names = {"-h", "-?", "--help"},
            description = "Show this help.")
    boolean wantsHelp;

    private final CommandLine parser = new CommandLine(this)
            .setExpandAtFiles(false)
            .setOverwrittenOptionsAllowed(true)
            .setUsageHelpWidth(100);

    /** Throws {@link ParameterException}. */
    static ProxyFlags parse(List<String> arguments) {
        ProxyFlags flags = new ProxyFlags();
        flags.parser.parseArgs(arguments.toArray(String[]::new));
        flags.requireWithin("--stats-port", flags.statisticsPort, 0, MAX_PORT);
        flags.requireWithin("--metrics-port", flags.metricsPort, 0, MAX_PORT);
        flags.requireWithin("--threads", flags.threads, 1, MAX_THREADS);
        if (flags.mostBufferBytes() < LEAST_BUFFER_BYTES) {
            throw new ParameterException(flags.parser, "--max-buffers must be a size of at least 1mb");
        }
        return flags;
    }

    long mostBufferBytes() {
        return Sizes.parse(mostBuffers);
    }

    String usage() {
        return parser.setUsageHelpLongOptionsMaxWidth(30).getUsageMessage();
    }

    /** The log, the pid file and the daemon are the server's, so they take its settings. */
    Config processSettings() {
        return Config.defaults()
                .put(Settings.LOGFILE, logFile)
                .put(Settings.LOGLEVEL, logLevel())
                .put(Settings.PIDFILE, pidFile)
                .put(Settings.DAEMONIZE, daemonize)
                .put(Settings.SUPERVISED, daemonize ? Supervisor.NO : Supervisor.AUTO);
    }

    private LogLevel logLevel() {
        return switch (Math.max(0, verbosity)) {
            case 0 -> LogLevel.NOTHING;
            case 1, 2, 3, 4 -> LogLevel.WARNING;
            case 5 -> LogLevel.NOTICE;
            case 6 -> LogLevel.VERBOSE;
            default -> LogLevel.DEBUG;
        };
    }

    private void requireWithin(String flag, int value, int least, int most) {
        if (value < least || value > most) {
            throw new ParameterException(parser, flag + " must be between " + least + " and " + most);
        }
    }
}
