package dev.cinnabar.differential;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.testing.LogRecorder;
import dev.cinnabar.testing.Reply;
import dev.cinnabar.testing.RespClient;
import dev.cinnabar.testing.TestServer;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The log of generated commands, run while deadlines pass, rebuilds the same data when it is replayed a year later. */
class ReplayTest {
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
        return Stream.generate(generator::step)
                .limit(STEPS_BETWEEN_COMPARISONS)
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
        for (int database = 0; database < DATABASES; database++) {
            original.call("SELECT", database);
            copy.call("SELECT", database);
            List<String> keys = original.call("KEYS", "*").texts();
            assertThat(copy.call("KEYS", "*").texts()).as("seed %d", seed).containsExactlyInAnyOrderElementsOf(keys);
            for (String key : keys) {
                for (Check check :
                        generator.inspect(key, original.call("TYPE", key).text())) {
                    if (!check.command().contains("ENCODING")) { // It follows from a history that the log shortens.
                        compare(
                                check,
                                original.call(check.command().toArray()),
                                copy.call(check.command().toArray()));
                    }
                }
            }
        }
    }

    private static void compare(Check check, Reply original, Reply copy) {
        boolean same = switch (check.comparison()) {
            case STREAM -> withoutVisits(original).equals(withoutVisits(copy));
            case MILLIS -> original.equals(copy);
            default -> check.comparison().accepts(copy, original);
        };
        assertThat(same).as("%s%n%s%n%s", check, original, copy).isTrue();
    }

    /** As in Redis, the log does not say when a consumer was last there. Only Redis has a radix tree. */
    private static String withoutVisits(Reply stream) {
        return stream.toString().replaceAll("(seen-time|active-time|radix-tree-nodes)\\W+\\d+", "");
    }
}
