package dev.cinnabar.app.cli;

import dev.cinnabar.app.client.ConnectionOptions;
import dev.cinnabar.app.client.Flag;
import dev.cinnabar.app.client.Flags;
import dev.cinnabar.app.client.Program;
import dev.cinnabar.app.client.Reply;
import dev.cinnabar.app.client.Streams;
import dev.cinnabar.app.client.Target;
import dev.cinnabar.app.client.UsageException;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.config.ByteText;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.ToIntFunction;

/** {@code cinnabar cli}, which takes the place of {@code redis-cli}. See {@code docs/cli.md}. */
public final class CliProgram extends Program {
    private static final Flag REPEATS = new Flag("-r <n>", "Run the command n times; -1 for ever.");
    private static final Flag INTERVAL =
            new Flag("-i <seconds>", "The pause between those, or between steps of --scan.");
    private static final Flag FAILS_ON_ERROR = new Flag("-e", "Exit with status 1 if the command gets an error.");
    private static final Flag SCAN = new Flag("--scan", "List the keys.");
    private static final Flag PATTERN = new Flag("--pattern <glob>", "Only those that match.");
    private static final Flag QUOTED_PATTERN =
            new Flag("--quoted-pattern <glob>", "The same, with quotes and escapes.");
    private static final Flag COUNT = new Flag("--count <n>", "About how many to look at in a step (default 10).");
    private static final Flag PIPE = new Flag("--pipe", "Send standard input as it is, and count the replies.");
    private static final Flag PIPE_TIMEOUT =
            new Flag("--pipe-timeout <seconds>", "The longest silence after that (default 30; 0 for none).");

    private static final String CLUSTER = "--cluster";

    private final ToIntFunction<List<String>> clusterTool;

    public CliProgram(Streams streams, ToIntFunction<List<String>> clusterTool) {
        super("cli", streams);
        this.clusterTool = clusterTool;
    }

    @Override
    protected String introduction() {
        return """
                Usage: cinnabar cli [OPTION ...] [COMMAND [ARGUMENT ...]]
                       cinnabar cli [OPTION ...] --cluster ...    the same as "cinnabar cluster ..."

                A client with the options and the output of redis-cli. Without a command it reads them from standard input,
                or prompts for them on a terminal.

                  cinnabar cli -p 7000 SET greeting hello
                  cinnabar cli -x SET photo < photo.jpg
                  cinnabar cli --scan --pattern 'user:*'
                  cinnabar cli --eval limit.lua visits , 100
                """;
    }

    @Override
    protected List<Flag> flags() {
        List<Flag> flags = new ArrayList<>(Session.FLAGS);
        flags.addAll(List.of(REPEATS, INTERVAL, FAILS_ON_ERROR));
        flags.addAll(Operands.FLAGS);
        flags.addAll(Printer.FLAGS);
        flags.addAll(List.of(SCAN, PATTERN, QUOTED_PATTERN, COUNT, PIPE, PIPE_TIMEOUT));
        flags.addAll(Omissions.flags());
        return flags;
    }

    @Override
    protected boolean endsOptions(String word) {
        return !word.startsWith("-") || word.startsWith(CLUSTER);
    }

    @Override
    protected int execute(Flags flags) {
        Omissions.refuseAny(flags);
        if (!flags.operands().isEmpty() && flags.operands().getFirst().startsWith(CLUSTER)) {
            return clusterTool.applyAsInt(forClusterTool(flags));
        }
        boolean hasCommand = !flags.operands().isEmpty() || flags.has(Operands.SCRIPT);
        UsageException.require(
                (hasCommand ? 1 : 0) + (flags.has(SCAN) ? 1 : 0) + (flags.has(PIPE) ? 1 : 0) <= 1,
                "give only one of a command, --scan and --pipe");
        Duration interval = flags.seconds(INTERVAL, Duration.ZERO);
        Printer printer = new Printer(flags, streams);
        try (Session session = new Session(flags, streams, printer)) {
            if (hasCommand) {
                return runCommand(flags, session, printer, interval);
            }
            if (flags.has(PIPE)) {
                Duration timeout = flags.seconds(PIPE_TIMEOUT, Duration.ofSeconds(30));
                return new BulkLoad(session.connection(), streams, timeout).run() ? 0 : FAILURE;
            }
            if (flags.has(SCAN)) {
                scan(flags, session, printer, interval);
            } else if (streams.isInteractive()) {
                new Prompt(session, new Shell(session, printer, streams, interval), streams).run();
            } else {
                new Shell(session, printer, streams, interval).runInput();
            }
            return 0;
        }
    }

    private int runCommand(Flags flags, Session session, Printer printer, Duration interval) {
        int repeats = flags.number(REPEATS, -1, Integer.MAX_VALUE, 1);
        Request request = Operands.request(flags, streams.input());
        if (request.name().equals("help")) {
            streams.say(new Manual()
                    .explain(request.words().subList(1, request.words().size())));
            return 0;
        }
        for (long done = 0; done != repeats; done++) {
            LockSupport.parkNanos(done == 0 ? 0 : interval.toNanos());
            Reply reply = session.execute(request, _ -> {});
            if (reply == null) {
                return 0;
            }
            if (reply instanceof Reply.Refusal && flags.has(FAILS_ON_ERROR)) {
                streams.remark(reply.text());
                return FAILURE;
            }
            printer.printReply(request, reply);
            streams.flush();
            while (session.isSubscribed() || session.isMonitor()) {
                session.printNotices();
            }
        }
        return 0;
    }

    private void scan(Flags flags, Session session, Printer printer, Duration interval) {
        int count = flags.number(COUNT, 1, Integer.MAX_VALUE, 10);
        Slice pattern = flags.has(QUOTED_PATTERN)
                ? Operands.unquote(Slice.of(ByteText.encode(flags.text(QUOTED_PATTERN, ""))))
                : Slice.of(ByteText.encode(flags.text(PATTERN, "*")));
        String cursor = "0";
        do {
            List<Reply> page = session.connection()
                    .call("SCAN", cursor, "MATCH", pattern, "COUNT", count)
                    .items();
            cursor = page.getFirst().text();
            page.getLast().items().forEach(printer::printKey);
            streams.flush();
            LockSupport.parkNanos(interval.toNanos());
        } while (!cursor.equals("0"));
    }

    /** Of the options that came first, it has a use for those that say how to connect. */
    private static List<String> forClusterTool(Flags flags) {
        Target.expandUri(flags);
        List<String> arguments = new ArrayList<>();
        for (Flag flag : ConnectionOptions.FLAGS) {
            if (flags.has(flag)) {
                arguments.add(flag.takesValue() ? flag + "=" + flags.text(flag) : flag.toString());
            }
        }
        List<String> operands = flags.operands();
        int start = operands.indexOf(CLUSTER);
        UsageException.require(start >= 0, operands.getFirst() + " needs " + CLUSTER);
        if (operands.subList(start + 1, operands.size()).equals(List.of("help"))) {
            return List.of("--help");
        }
        arguments.addAll(operands.subList(start + 1, operands.size()));
        arguments.addAll(operands.subList(0, start));
        return arguments;
    }
}
