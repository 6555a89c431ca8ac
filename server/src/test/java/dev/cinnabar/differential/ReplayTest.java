package dev.cinnabar.differential;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.testing.LogRecorder;
import dev.cinnabar.testing.Reply;
import dev.cinnabar.testing.RespClient;
import dev.cinnabar.testing.TestServer;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The log of generated commands, run while deadlines pass, rebuilds the same data when it is replayed a year later. */
class ReplayTest {
    /** As in Redis, the log does not say when a consumer was last there. Only Redis has a radix tree. */
    static final String VISITS = "(seen-time|active-time|radix-tree-nodes), [^,]+, ";

    private static final int STEPS_BETWEEN_COMPARISONS = 100;
    private static final long YEAR_MILLIS = Duration.ofDays(365).toMillis();
    private static final int DATABASES = 16;

    static Stream<String> families() throws IOException {
        return DifferentialTest.families();
    }

    @ParameterizedTest
    @MethodSource("families")
    void rebuildsTheData(String name) throws IOException {
        Family family = DifferentialTest.family(name);
        long seed = Long.getLong("seed", 1);
        try (var primary = new TestServer(family.settings(""));
                var copy = new TestServer(family.settings(""))) {
            LogRecorder log = new LogRecorder(primary.server().writeLog().replicas());
            RespClient writer = primary.connect();
            RespClient reader = replayingClient(primary);
            RespClient replayer = replayingClient(copy);
            RespClient copyReader = replayingClient(copy);
            copy.skipMillis(YEAR_MILLIS);
            Generator generator = new Generator(family, seed);
            Random clock = new Random(seed);
            for (long step = 0; step < Long.getLong("count", 1500); step += STEPS_BETWEEN_COMPARISONS) {
                send(writer, commands(generator));
                List<List<String>> effects = log.take();
                assertThat(send(replayer, effects)).as("seed %d", seed).noneMatch(reply -> reply.type() == '-');
                compare(reader, copyReader, generator, seed);
                primary.skipMillis(clock.nextLong(1L << clock.nextInt(1, 25)));
            }
        }
    }

    static List<List<String>> commands(Generator generator) {
        return commands(generator, STEPS_BETWEEN_COMPARISONS);
    }

    static List<List<String>> commands(Generator generator, int steps) {
        return Stream.generate(generator::step)
                .limit(steps)
                .flatMap(List::stream)
                .filter(check -> check.comparison() != Comparison.IGNORED
                        || !check.command().contains("DEL"))
                .map(Check::command)
                .toList();
    }

    /** It sees dead keys too, so a comparison does not depend on the time. */
    private static RespClient replayingClient(TestServer server) {
        server.server().store().setSweeping(false);
        RespClient client = server.connect();
        long id = client.call("CLIENT", "ID").integer();
        server.server().clients().find(id).setReplaying(true);
        return client;
    }

    static List<Reply> send(RespClient client, List<List<String>> commands) {
        commands.forEach(command -> client.queue(command.toArray()));
        client.flush();
        return commands.stream().map(_ -> client.read()).toList();
    }

    static void compare(RespClient original, RespClient copy, Generator generator, long seed) {
        assertThat(differences(original, copy, generator, VISITS))
                .as("seed %d", seed)
                .isEmpty();
    }

    /** The parts of a stream's description that match the pattern may differ. */
    static List<String> differences(RespClient original, RespClient copy, Generator generator, String ignored) {
        List<String> differences = new ArrayList<>();
        for (int database = 0; database < DATABASES; database++) {
            original.call("SELECT", database);
            copy.call("SELECT", database);
            Set<String> keys = new TreeSet<>(original.call("KEYS", "*").texts());
            Set<String> copiedKeys = new TreeSet<>(copy.call("KEYS", "*").texts());
            if (!keys.equals(copiedKeys)) {
                differences.add("Database %d has %s, but its copy %s".formatted(database, keys, copiedKeys));
            }
            keys.forEach(key -> compare(original, copy, key, generator, ignored, differences));
        }
        return differences;
    }

    private static void compare(
            RespClient original,
            RespClient copy,
            String key,
            Generator generator,
            String ignored,
            List<String> differences) {
        String type = original.call("TYPE", key).text();
        for (Check check : type.equals("none") ? List.<Check>of() : generator.inspect(key, type)) {
            if (!check.command().contains("ENCODING")) { // It follows from a history that the log shortens.
                Reply expected = original.call(check.command().toArray());
                Reply copied = copy.call(check.command().toArray());
                if (!isSame(check, expected, copied, ignored)) {
                    differences.add(
                            "%s%n%s%n%s".formatted(check, without(ignored, expected), without(ignored, copied)));
                }
            }
        }
    }

    private static boolean isSame(Check check, Reply original, Reply copy, String ignored) {
        if (check.command().contains("WITHSCORES")) { // As in Redis, the sign of a zero goes with the encoding.
            return without("-(?=0[,\\]])", original).equals(without("-(?=0[,\\]])", copy));
        }
        return switch (check.comparison()) {
            case STREAM -> without(ignored, original).equals(without(ignored, copy));
            case MILLIS -> original.equals(copy);
            default -> check.comparison().accepts(copy, original);
        };
    }

    private static String without(String parts, Reply stream) {
        return stream.toString().replaceAll(parts, "").replace("], [", "][");
    }
}
