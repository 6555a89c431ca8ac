package dev.cinnabar.app;

import static dev.cinnabar.app.client.Program.USAGE_ERROR;

import dev.cinnabar.app.bench.BenchProgram;
import dev.cinnabar.app.cli.CliProgram;
import dev.cinnabar.app.client.Program;
import dev.cinnabar.app.client.Streams;
import dev.cinnabar.app.client.Terminal;
import dev.cinnabar.app.cluster.ClusterTool;
import dev.cinnabar.app.proxy.reshard.ReshardTool;
import dev.cinnabar.app.top.TopProgram;
import dev.cinnabar.catalog.Catalog;
import dev.cinnabar.commands.CommandTable;
import dev.cinnabar.disk.SystemDisk;
import dev.cinnabar.persistence.SnapshotCheck;
import dev.cinnabar.persistence.aof.AofCheck;
import dev.cinnabar.persistence.aof.AofException;
import dev.cinnabar.rdb.RdbException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The entry point behind {@code bin/cinnabar}. */
public final class Main {
    private static final String USAGE = """
            Usage: cinnabar server [redis.conf] [--name value ...] [-]
                   cinnabar sentinel sentinel.conf [--name value ...]
                   cinnabar check [--fix] FILE
                   cinnabar cluster COMMAND ...
                   cinnabar proxy -c pools.yml [FLAG ...]
                   cinnabar proxy reshard -c pools.yml POOL [--add SERVER] [--remove NAME]
                   cinnabar cli [OPTION ...] [COMMAND ...]
                   cinnabar top [OPTION ...]
                   cinnabar bench [OPTION ...] [WORKLOAD ...]
                   cinnabar --help | --version

            The server takes its settings as redis-server does: from the file, then from standard input if "-" is given,
            then from the options. docs/settings.md lists them all.

              cinnabar server                       listen on port 6379, and serve this machine's clients
              cinnabar server --port 7000 --requirepass secret
              cinnabar server /etc/redis/redis.conf --loglevel verbose
              cinnabar sentinel sentinel.conf       watch the servers that the file names, as redis-sentinel does
              cinnabar check dump.rdb               verify a snapshot, and describe it
              cinnabar check --fix appendonlydir    the same for an append-only file; cut damage off, keeping a copy
              cinnabar cluster local                start a cluster to try things on; "cluster --help" lists the rest
              cinnabar cli -p 7000                  type commands, as in redis-cli; "cli --help" has its options
              cinnabar top                          watch throughput, latency, memory, and hot and big keys
              cinnabar bench                        measure an empty server
            """;

    private Main() {}

    public static void main(String[] args) {
        System.exit(run(List.of(args)));
    }

    static int run(List<String> arguments) {
        if (arguments.isEmpty()) {
            System.err.print(USAGE);
            return USAGE_ERROR;
        }
        List<String> rest = arguments.subList(1, arguments.size());
        return switch (arguments.getFirst()) {
            case "server" -> answersQuestion(rest) ? 0 : ServerProgram.run(rest);
            case "sentinel" -> answersQuestion(rest) ? 0 : sentinel(rest);
            case "check" -> answersQuestion(rest) ? 0 : check(rest);
            case "proxy" -> proxy(rest);
            case "cluster" -> cluster(rest);
            case "cli" -> new CliProgram(Streams.ofProcess(), Main::cluster).run(rest);
            case "top" -> new TopProgram(Streams.ofProcess()).run(rest);
            case "bench" -> new BenchProgram(Streams.ofProcess()).run(rest);
            default -> answersQuestion(arguments) ? 0 : refuse(arguments.getFirst());
        };
    }

    private static int refuse(String command) {
        complain("there is no command '" + command + "'; try 'cinnabar server' or 'cinnabar --help'");
        return USAGE_ERROR;
    }

    private static int proxy(List<String> arguments) {
        return arguments.indexOf("reshard") == 0
                ? ReshardTool.run(arguments.subList(1, arguments.size()), Terminal.ofProcess())
                : ProxyProgram.run(arguments);
    }

    private static int sentinel(List<String> arguments) {
        return ServerProgram.run(
                Stream.concat(Stream.of("--sentinel"), arguments.stream()).toList());
    }

    private static int cluster(List<String> arguments) {
        return ClusterTool.run(arguments, Terminal.ofProcess(), Daemon::serverCommand);
    }

    private static int check(List<String> arguments) {
        List<String> files =
                arguments.stream().filter(word -> !word.equals("--fix")).toList();
        boolean fixing = files.size() < arguments.size();
        if (files.size() != 1) {
            complain("check takes the name of one file");
            return USAGE_ERROR;
        }
        Path file = Path.of(files.getFirst()).toAbsolutePath();
        AofCheck aof =
                new AofCheck(new SystemDisk(), new CommandTable(Catalog.commands(), List.of()), System.out::println);
        try {
            if (aof.recognises(file)) {
                aof.run(file, fixing);
            } else if (fixing) {
                complain("--fix is only for append-only files");
                return USAGE_ERROR;
            } else {
                SnapshotCheck.run(file, System.out::println);
            }
            return 0;
        } catch (AofException problem) {
            complain(problem.getMessage());
        } catch (RdbException problem) {
            complain(files.getFirst() + " would not load: " + problem.getMessage());
        } catch (IOException problem) {
            complain("cannot read " + files.getFirst() + ": " + problem);
        }
        return 1;
    }

    static void complain(@Nullable String problem) {
        System.err.println("cinnabar: " + ServerLog.oneLine(String.valueOf(problem)));
    }

    /** A question comes first or last, as a word between could be a setting's value. */
    private static boolean answersQuestion(List<String> arguments) {
        return !arguments.isEmpty()
                && (answers(arguments.getFirst())
                        || (arguments.getLast().startsWith("--") && answers(arguments.getLast())));
    }

    private static boolean answers(String argument) {
        switch (argument) {
            case "--help", "-h" -> System.out.print(USAGE);
            case "--version", "-v" -> System.out.println(Program.version());
            default -> {
                return false;
            }
        }
        return true;
    }
}
