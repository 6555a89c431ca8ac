package dev.cinnabar.app;

import dev.cinnabar.app.bench.BenchProgram;
import dev.cinnabar.app.client.Program;
import dev.cinnabar.app.client.Streams;
import dev.cinnabar.app.client.Terminal;
import dev.cinnabar.app.cluster.ClusterTool;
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
    private static final int USAGE_ERROR = 2;
    private static final String USAGE = """
            Usage: cinnabar server [redis.conf] [--name value ...] [-]
                   cinnabar sentinel sentinel.conf [--name value ...]
                   cinnabar check [--fix] FILE
                   cinnabar cluster COMMAND ...
                   cinnabar proxy -c pools.yml [FLAG ...]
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
            """;

    private Main() {}

    public static void main(String[] args) {
        System.exit(run(List.of(args)));
    }

    private static int run(List<String> arguments) {
        if (arguments.isEmpty()) {
            System.err.print(USAGE);
            return USAGE_ERROR;
        }
        List<String> rest = arguments.subList(1, arguments.size());
        if (arguments.getFirst().equals("server")) {
            return !rest.isEmpty() && answersQuestion(rest.getFirst()) ? 0 : ServerProgram.run(rest);
        }
        if (arguments.getFirst().equals("sentinel")) {
            List<String> options =
                    Stream.concat(Stream.of("--sentinel"), rest.stream()).toList();
            return !rest.isEmpty() && answersQuestion(rest.getFirst()) ? 0 : ServerProgram.run(options);
        }
        if (arguments.getFirst().equals("check")) {
            return rest.size() == 1 && answersQuestion(rest.getFirst()) ? 0 : check(rest);
        }
        if (arguments.getFirst().equals("proxy")) {
            return ProxyProgram.run(rest);
        }
        if (arguments.getFirst().equals("cluster")) {
            return ClusterTool.run(rest, Terminal.ofProcess(), Daemon::serverCommand);
        }
        if (arguments.getFirst().equals("bench")) {
            return new BenchProgram(Streams.ofProcess()).run(rest);
        }
        if (answersQuestion(arguments.getFirst())) {
            return 0;
        }
        complain("there is no command '" + arguments.getFirst() + "'; try 'cinnabar server' or 'cinnabar --help'");
        return USAGE_ERROR;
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

    private static boolean answersQuestion(String argument) {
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
