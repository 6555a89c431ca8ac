package dev.cinnabar.app.proxy.reshard;

import static dev.cinnabar.app.client.ToolException.require;
import static java.util.stream.Collectors.joining;

import dev.cinnabar.app.client.Program;
import dev.cinnabar.app.client.Terminal;
import dev.cinnabar.app.client.ToolException;
import dev.cinnabar.app.proxy.discovery.Sentinels;
import dev.cinnabar.app.proxy.placement.Distribution;
import dev.cinnabar.app.proxy.settings.PoolSettings;
import dev.cinnabar.app.proxy.settings.ProxyFile;
import dev.cinnabar.app.proxy.settings.ServerSettings;
import dev.cinnabar.config.ConfigException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;

/** {@code cinnabar proxy reshard}: from its arguments to its exit status. */
@Command(
        name = "cinnabar proxy reshard",
        sortOptions = false,
        abbreviateSynopsis = true,
        description = {
            "Adds servers to a Redis pool or removes them, and moves their keys while its proxies go on serving.",
            "With neither --add nor --remove, it finishes a reshard that was interrupted."
        })
public final class ReshardTool {
    private static final int LONGEST_GRACE_MILLIS = 600_000;

    enum ScriptKeys {
        DECLARED,
        TAGGED
    }

    @Parameters(paramLabel = "<pool>", description = "The pool's name in the file.")
    String poolName = "";

    @Option(
            names = {"-c", "--conf-file"},
            required = true,
            paramLabel = "<file>",
            description = "The proxies' file. It may be from before earlier reshards.")
    Path file = Path.of("");

    @Option(names = "--add", paramLabel = "<server>", description = "An empty server, as 'host:port:weight [name]'.")
    List<String> additions = new ArrayList<>();

    @Option(names = "--remove", paramLabel = "<name>", description = "A server's name, or its host:port.")
    List<String> removals = new ArrayList<>();

    @Option(
            names = "--script-keys",
            paramLabel = "declared|tagged",
            description = "Whether scripts use only the keys that they declare, or others with the same hash tag too.")
    @Nullable
    ScriptKeys scriptKeys;

    @Option(names = "--delete-strays", description = "Delete misplaced keys that the reshard would bring into view.")
    boolean deletesStrays;

    @Option(
            names = "--grace",
            paramLabel = "<ms>",
            description = "How long a proxy may take to follow before it is cut off (default: 2000).")
    int graceMillis = 2000;

    @Option(names = "--help", usageHelp = true, description = "Show this help.")
    boolean wantsHelp;

    @Option(names = "--version", versionHelp = true, description = "Show the version.")
    boolean wantsVersion;

    private final Terminal terminal;

    private ReshardTool(Terminal terminal) {
        this.terminal = terminal;
    }

    public static int run(List<String> arguments, Terminal terminal) {
        ReshardTool tool = new ReshardTool(terminal);
        CommandLine parser = new CommandLine(tool)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setUsageHelpWidth(100)
                .setOut(terminal.output());
        parser.getCommandSpec().version(Program.version());
        try {
            if (!CommandLine.printHelpIfRequested(parser.parseArgs(arguments.toArray(String[]::new)))) {
                tool.run(tool.pool());
            }
            return ExitCode.OK;
        } catch (ParameterException e) {
            terminal.complain(e.getMessage() + "; try 'cinnabar proxy reshard --help'");
            return ExitCode.USAGE;
        } catch (ToolException | ConfigException e) {
            terminal.complain(String.valueOf(e.getMessage()));
            return ExitCode.SOFTWARE;
        }
    }

    private PoolSettings pool() {
        require(
                graceMillis >= 0 && graceMillis <= LONGEST_GRACE_MILLIS,
                "--grace takes from 0 to " + LONGEST_GRACE_MILLIS + " milliseconds");
        PoolSettings pool = ProxyFile.read(file).stream()
                .filter(candidate -> candidate.name().equals(poolName))
                .findAny()
                .orElseThrow(() -> new ToolException(file + " has no pool '" + poolName + "'"));
        require(pool.redis(), "only a Redis pool can be resharded");
        require(!pool.discovery().cluster(), "a Cluster moves its own slots; try 'cinnabar cluster reshard'");
        require(pool.scheme().distribution() != Distribution.RANDOM, "the keys of a random pool have no places");
        return pool;
    }

    private void run(PoolSettings pool) {
        try (Sentinels sentinels = new Sentinels(pool, System.getLogger("dev.cinnabar.proxy"), () -> {})) {
            sentinels.start();
            UnaryOperator<ServerSettings> locate = server -> {
                require(
                        pool.discovery().sentinels().isEmpty() || sentinels.knows(server),
                        "no Sentinel knows of a primary named '" + server.name() + "'");
                return sentinels.locate(server);
            };
            Reshard reshard = new Reshard(pool, locate, sentinels::heirsOf, terminal);
            Plan present = reshard.plan();
            List<ServerSettings> wanted = new Changes(additions, removals).applyTo(reshard, locate);
            if (present.isMoving()) {
                require(
                        wanted.equals(present.to()),
                        "another reshard is unfinished; run this without --add and --remove");
                terminal.say("Resuming the reshard that was begun earlier.");
            } else {
                reshard.confirm();
                if (!wanted.equals(present.to())) {
                    begin(pool, reshard, wanted);
                }
            }
            if (reshard.plan().isMoving()) {
                complete(reshard);
            }
            report(pool, reshard.plan());
        }
    }

    private void begin(PoolSettings pool, Reshard reshard, List<ServerSettings> wanted) {
        Plan present = reshard.plan();
        Plan next = new Plan(
                present.epoch() + 1,
                present.scheme(),
                present.to(),
                wanted,
                Duration.ofMillis(graceMillis),
                scriptKeys == ScriptKeys.TAGGED);
        terminal.say("Checking " + next.servers().size() + " servers.");
        try (Servers servers = reshard.connect()) {
            Preflight preflight = new Preflight(pool, next, servers);
            ProxyFile.read(file).stream()
                    .filter(other -> !other.name().equals(poolName))
                    .forEach(preflight::checkApartFrom);
            preflight.checkServers();
            require(
                    scriptKeys != null || next.scheme().tag().isEmpty() || !preflight.haveRunScripts(),
                    "the pool has a hash_tag and runs scripts; say with --script-keys whether they use only the keys"
                            + " that they declare (declared), or others with the same tag too (tagged)");
            preflight.checkStrays(deletesStrays);
            preflight.copyFunctions();
        }
        reshard.begin(next);
    }

    private static void complete(Reshard reshard) {
        try {
            reshard.moveKeys();
            reshard.finish();
        } catch (ToolException e) {
            throw new ToolException(e.getMessage() + "; nothing is lost, and the same command resumes the reshard");
        }
    }

    private void report(PoolSettings pool, Plan plan) {
        terminal.say("All keys are in place.");
        if (!plan.endsAt(pool)) {
            terminal.say("Proxies take the new list from the servers. Bring the file up to date when it suits you:\n"
                    + "  servers:\n"
                    + plan.to().stream().map(server -> "   - " + server).collect(joining("\n")));
        }
    }
}
