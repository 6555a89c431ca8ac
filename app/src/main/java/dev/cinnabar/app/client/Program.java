package dev.cinnabar.app.client;

import dev.cinnabar.commands.Versions;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** A subcommand of {@code cinnabar}. All have the same help, errors and exit statuses. */
public abstract class Program {
    public static final int FAILURE = 1;
    public static final int USAGE_ERROR = 2;

    /** What a shell reports for a program that SIGPIPE ends. */
    private static final int BROKEN_PIPE = 141;

    private static final Flag HELP = new Flag("--help", "Show this help.");
    private static final Flag VERSION = new Flag("-v --version", "Show the version.");

    protected final Streams streams;
    private final String name;

    protected Program(String name, Streams streams) {
        this.name = name;
        this.streams = streams;
    }

    public static String version() {
        return "Cinnabar " + Versions.CINNABAR + " (Redis v=" + Versions.REDIS + ")";
    }

    /** Returns the exit status. */
    public final int run(List<String> arguments) {
        try {
            int status = dispatch(arguments.equals(List.of("-h")) ? HELP.names() : arguments);
            streams.flush();
            return status;
        } catch (UsageException e) {
            streams.complain(e.getMessage() + "; try 'cinnabar " + name + " --help'");
            return USAGE_ERROR;
        } catch (ToolException e) {
            streams.complain(String.valueOf(e.getMessage()));
            return FAILURE;
        } catch (UncheckedIOException e) {
            String reason = Objects.requireNonNull(e.getCause()).getMessage();
            if ("Broken pipe".equals(reason)) {
                return BROKEN_PIPE;
            }
            streams.complain(e.getMessage() + ": " + reason);
            return FAILURE;
        } catch (OutOfMemoryError e) {
            streams.complain("out of memory: " + e.getMessage());
            return FAILURE;
        }
    }

    /** The help that comes before the options. */
    protected abstract String introduction();

    /** Its own, apart from those that choose the server. */
    protected abstract List<Flag> flags();

    /** Returns the exit status. */
    protected abstract int execute(Flags flags);

    /** Whether this word and all after it are operands, whatever they look like. */
    protected boolean endsOptions(String word) {
        return false;
    }

    private int dispatch(List<String> arguments) {
        List<Flag> known = new ArrayList<>(flags());
        known.addAll(Target.FLAGS);
        known.addAll(ConnectionOptions.FLAGS);
        known.addAll(List.of(HELP, VERSION));
        Flags flags = Flags.parse(known, arguments, this::endsOptions);
        if (flags.has(HELP)) {
            streams.say(introduction());
            known.stream().filter(flag -> !flag.help().isEmpty()).forEach(this::describe);
        } else if (flags.has(VERSION)) {
            streams.say(version());
        } else {
            return execute(flags);
        }
        return 0;
    }

    private void describe(Flag flag) {
        streams.say("  %-28s%s".formatted(String.join(", ", flag.names()) + " " + flag.label(), flag.help()));
    }
}
