package dev.cinnabar.app.cluster;

import dev.cinnabar.app.client.ConnectionOptions;
import dev.cinnabar.app.client.Dialer;
import dev.cinnabar.app.client.Flag;
import dev.cinnabar.app.client.Flags;
import dev.cinnabar.app.client.Program;
import dev.cinnabar.app.client.Terminal;
import dev.cinnabar.app.client.ToolException;
import dev.cinnabar.app.client.UsageException;
import java.util.List;
import java.util.function.Supplier;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;

/** {@code cinnabar cluster}: from its arguments to its exit status. */
@Command(
        name = "cinnabar cluster",
        abbreviateSynopsis = true,
        description = {
            "Builds and looks after a cluster of Cinnabar or Redis nodes, with the arguments of redis-cli --cluster.",
            "A <node> is a node's host:port, its id, or the start of its id."
        })
public final class ClusterTool {
    @Option(names = "--help", usageHelp = true, scope = ScopeType.INHERIT, description = "Show this help.")
    boolean wantsHelp;

    @Option(names = "--cluster-yes", scope = ScopeType.INHERIT, description = "Carry out the plan without asking.")
    boolean agreesInAdvance;

    @Option(names = "--version", versionHelp = true, scope = ScopeType.INHERIT, description = "Show the version.")
    boolean wantsVersion;

    private final Terminal terminal;

    private ClusterTool(Terminal terminal) {
        this.terminal = terminal;
    }

    /** The server's command line is for {@code local}. */
    public static int run(List<String> arguments, Terminal terminal, Supplier<List<String>> serverCommand) {
        ClusterTool tool = new ClusterTool(terminal);
        List<String> words = arguments.equals(List.of("help")) ? List.of("--help") : arguments;
        try {
            return tool.execute(tool.parser(words, serverCommand).parseArgs(words.toArray(String[]::new)));
        } catch (ParameterException e) {
            terminal.complain(e.getMessage() + "; try '"
                    + e.getCommandLine().getCommandSpec().qualifiedName() + " --help'");
            return ExitCode.USAGE;
        } catch (UsageException e) {
            terminal.complain(String.valueOf(e.getMessage()));
            return ExitCode.USAGE;
        } catch (ToolException e) {
            terminal.complain(String.valueOf(e.getMessage()));
            return ExitCode.SOFTWARE;
        }
    }

    private CommandLine parser(List<String> arguments, Supplier<List<String>> serverCommand) {
        CommandLine parser = new CommandLine(this);
        ConnectionOptions.FLAGS.forEach(flag -> parser.getCommandSpec().addOption(optionFor(flag)));
        List<Job> jobs = List.of(
                new Create(),
                new Check(),
                new Info(),
                new Fix(),
                new Reshard(),
                new Rebalance(),
                new AddNode(),
                new DelNode(),
                new SetTimeout(),
                new Call(),
                new Import(),
                new Local(serverCommand));
        // Reading every command's annotations would take longer than most commands do.
        List<Job> named = jobs.stream()
                .filter(job -> arguments.contains(
                        job.getClass().getAnnotation(Command.class).name()))
                .toList();
        (named.isEmpty() ? jobs : named).forEach(parser::addSubcommand);
        // A password or a word for "call" may look like anything.
        parser.setExpandAtFiles(false)
                .setPosixClusteredShortOptionsAllowed(false)
                .setUsageHelpWidth(100);
        parser.setUsageHelpLongOptionsMaxWidth(30).setOut(terminal.output());
        parser.getSubcommands().forEach((name, command) -> {
            command.setUnmatchedOptionsArePositionalParams(name.equals("call"));
            command.getCommandSpec().usageMessage().abbreviateSynopsis(true).sortOptions(false);
        });
        return parser;
    }

    /** It may come before or after a subcommand. */
    private static OptionSpec optionFor(Flag flag) {
        return OptionSpec.builder(flag.names().toArray(String[]::new))
                .type(flag.takesValue() ? String.class : boolean.class)
                .paramLabel(flag.label())
                .description(flag.help())
                .hidden(flag.help().isEmpty())
                .scopeType(ScopeType.INHERIT)
                .build();
    }

    private static Dialer dialer(ParseResult parsed) {
        Flags flags = new Flags();
        for (Flag flag : ConnectionOptions.FLAGS) {
            for (ParseResult level : List.of(parsed, parsed.subcommand())) {
                if (level.hasMatchedOption(flag.toString())) {
                    flags.put(
                            flag,
                            level.matchedOption(flag.toString()).originalStringValues().stream()
                                    .reduce("", (_, last) -> last));
                }
            }
        }
        return ConnectionOptions.dialer(flags);
    }

    private int execute(ParseResult parsed) {
        if (wantsVersion) {
            terminal.say(Program.version());
            return ExitCode.OK;
        }
        if (CommandLine.printHelpIfRequested(parsed)) {
            return ExitCode.OK;
        }
        if (!parsed.hasSubcommand()) {
            parsed.commandSpec().commandLine().usage(terminal.output());
            return ExitCode.USAGE;
        }
        try (Nodes nodes = new Nodes(dialer(parsed))) {
            ((Job) parsed.subcommand().commandSpec().userObject()).run(nodes, new Report(terminal, agreesInAdvance));
        }
        return ExitCode.OK;
    }
}
