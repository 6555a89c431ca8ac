package dev.cinnabar.commands.introspection;

import static java.util.stream.Collectors.groupingBy;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The versions of Redis that added arguments to commands. Only COMMAND DOCS tells of them. */
final class History {
    /** @param words the keywords of the arguments, or the names of those that have none */
    record Addition(String command, String version, List<String> words) {
        String sentence() {
            return "Added " + String.join(", ", words) + ".";
        }
    }

    private static final Map<String, List<Addition>> BY_COMMAND =
            """
            auth: 6.0.0 username
            bgsave: 3.2.2 SCHEDULE
            bitcount bitpos: 7.0.0 BYTE BIT
            client|kill: 2.8.12 ID TYPE; 3.2.0 MASTER; 5.0.0 REPLICA; 6.2.0 LADDR; 7.4.0 MAXAGE
            client|list: 5.0.0 TYPE; 6.2.0 ID
            client|pause: 6.2.0 WRITE ALL
            cluster|meet: 4.0.0 cluster-bus-port
            expire expireat pexpire pexpireat: 7.0.0 NX XX GT LT
            flushall flushdb: 4.0.0 ASYNC; 6.2.0 SYNC
            geoadd: 6.2.0 NX XX CH
            georadius georadius_ro: 6.2.0 ANY
            lpop rpop: 6.2.0 count
            migrate: 3.0.0 COPY REPLACE; 3.0.6 KEYS; 4.0.7 AUTH; 6.0.0 AUTH2
            restore restore-asking: 3.0.0 REPLACE; 5.0.0 ABSTTL IDLETIME FREQ
            scan: 6.0.0 TYPE
            script|flush: 6.2.0 ASYNC SYNC
            set: 2.6.12 NX XX EX PX; 6.0.0 KEEPTTL; 6.2.0 GET EXAT PXAT; 8.4.0 IFEQ IFNE IFDEQ IFDNE
            shutdown: 7.0.0 NOW FORCE ABORT
            spop: 3.2.0 count
            srandmember: 2.6.0 count
            xadd: 6.2.0 NOMKSTREAM MINID LIMIT; 8.6.0 IDMPAUTO IDMP
            xpending: 6.2.0 IDLE
            xsetid: 7.0.0 ENTRIESADDED MAXDELETEDID
            xtrim: 6.2.0 MINID LIMIT
            zadd: 3.0.2 NX XX CH INCR; 6.2.0 GT LT
            zinter zinterstore zunion zunionstore: 8.8.0 COUNT
            zrange: 6.2.0 BYSCORE BYLEX REV LIMIT
            zrangebyscore: 2.0.0 WITHSCORES
            """.lines().flatMap(History::parse).collect(groupingBy(Addition::command));

    private History() {}

    /** Oldest first. */
    static List<Addition> of(String command) {
        return BY_COMMAND.getOrDefault(command, List.of());
    }

    /** Empty for an argument that is as old as what it is part of. */
    static Optional<String> since(String command, Argument argument) {
        if (argument.type().equals("block") && !argument.hasToken()) {
            Argument opening = argument.parts().getFirst();
            return opening.flags().contains(Argument.Flag.OPTIONAL) ? Optional.empty() : since(command, opening);
        }
        String word = argument.hasToken() ? argument.token() : argument.name();
        return of(command).stream()
                .filter(addition -> addition.words().contains(word))
                .map(Addition::version)
                .findAny();
    }

    private static Stream<Addition> parse(String line) {
        String[] commandsAndSteps = line.split(": ", 2);
        return Arrays.stream(commandsAndSteps[0].split(" "))
                .flatMap(command -> Arrays.stream(commandsAndSteps[1].split("; "))
                        .map(step -> List.of(step.split(" ")))
                        .map(words -> new Addition(command, words.getFirst(), words.subList(1, words.size()))));
    }
}
