package dev.cinnabar.cluster.migrate;

import dev.cinnabar.bytes.Integers;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.net.Address;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.CommandException;
import java.util.List;
import java.util.stream.IntStream;

/** The arguments of MIGRATE. */
record Order(
        Address target,
        long database,
        long timeoutMillis,
        boolean copy,
        boolean replace,
        List<Slice> credentials,
        List<Slice> keys) {
    private static final int KEY = 3;
    private static final int OPTIONS = 6;
    private static final long USUAL_TIMEOUT_MILLIS = 1000;

    static Order parse(Arguments args) {
        boolean copy = false;
        boolean replace = false;
        List<Slice> credentials = List.of();
        List<Slice> keys = List.of(args.get(KEY));
        for (int index = OPTIONS; index < args.count(); index++) {
            int secrets = secretsAfter(args, index);
            if (args.is(index, "COPY")) {
                copy = true;
            } else if (args.is(index, "REPLACE")) {
                replace = true;
            } else if (secrets > 0 && index + secrets < args.count()) {
                credentials = words(args, index + 1, index + 1 + secrets);
                index += secrets;
            } else if (!args.is(index, "KEYS")) {
                throw CommandException.syntax();
            } else if (args.get(KEY).isEmpty()) {
                keys = words(args, index + 1, args.count());
                break;
            } else {
                throw new CommandException(
                        "ERR When using MIGRATE KEYS option, the key argument must be set to the empty string");
            }
        }
        long timeout = args.integer(5);
        long port = Integers.parse(args.get(2));
        // As in Redis, a port that makes no sense is a failure to connect.
        Address target = new Address(args.get(1).toString(), port < 0 || port > Character.MAX_VALUE ? 0 : (int) port);
        return new Order(
                target,
                args.integer(4),
                timeout > 0 ? timeout : USUAL_TIMEOUT_MILLIS,
                copy,
                replace,
                credentials,
                keys);
    }

    static boolean isSecret(Arguments args, int word) {
        // The options come early in a request that has left out the database or the timeout.
        for (int index = KEY + 1; index < word && !args.is(index, "KEYS"); index++) {
            index += secretsAfter(args, index);
            if (word <= index) {
                return true;
            }
        }
        return false;
    }

    private static int secretsAfter(Arguments args, int index) {
        return args.is(index, "AUTH2") ? 2 : args.is(index, "AUTH") ? 1 : 0;
    }

    private static List<Slice> words(Arguments args, int from, int to) {
        return IntStream.range(from, to).mapToObj(args::get).toList();
    }
}
