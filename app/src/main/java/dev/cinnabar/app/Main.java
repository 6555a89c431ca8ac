package dev.cinnabar.app;

import dev.cinnabar.commands.Versions;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The entry point behind {@code bin/cinnabar}. */
public final class Main {
    private static final int USAGE_ERROR = 2;
    private static final String USAGE = """
            Usage: cinnabar server [redis.conf] [--name value ...] [-]
                   cinnabar --help | --version

            The server takes its settings as redis-server does: from the file, then from standard input if "-" is given,
            then from the options. docs/settings.md lists them all.

              cinnabar server                       listen on port 6379, and serve this machine's clients
              cinnabar server --port 7000 --requirepass secret
              cinnabar server /etc/redis/redis.conf --loglevel verbose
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
        if (answersQuestion(arguments.getFirst())) {
            return 0;
        }
        complain("there is no command '" + arguments.getFirst() + "'; try 'cinnabar server' or 'cinnabar --help'");
        return USAGE_ERROR;
    }

    static void complain(@Nullable String problem) {
        System.err.println("cinnabar: " + ServerLog.oneLine(String.valueOf(problem)));
    }

    private static boolean answersQuestion(String argument) {
        switch (argument) {
            case "--help", "-h" -> System.out.print(USAGE);
            case "--version", "-v" ->
                System.out.println("Cinnabar " + Versions.CINNABAR + " (Redis v=" + Versions.REDIS + ")");
            default -> {
                return false;
            }
        }
        return true;
    }
}
