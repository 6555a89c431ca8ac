package dev.cinnabar.differential;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.testing.RealRedis;
import dev.cinnabar.testing.Reply;
import dev.cinnabar.testing.RespClient;
import dev.cinnabar.testing.TestServer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Compares the subkey events and the invalidations of generated commands with those of real Redis. */
@Tag("peer")
class NotificationsTest {
    /** Redis tells no tracker when these only create, lengthen or re-encode a string. We do, as GET shows it. */
    private static final Set<String> SILENT_WRITERS = Set.of("BITFIELD", "PFDEBUG");

    /** What one step made known. Redis groups invalidated keys as its event loop happens to turn. */
    private record Notices(List<String> events, Set<String> invalidated) {}

    /** A server with one connection that runs commands and one that hears of them. */
    private record Witness(RespClient actor, RespClient listener) implements AutoCloseable {
        Witness(int port) {
            this(new RespClient(port), new RespClient(port));
            listener.ask("HELLO 3");
            assertThat(listener.ask("CONFIG SET notify-keyspace-events hT")).isEqualTo("+OK");
            assertThat(listener.ask("CLIENT TRACKING ON BCAST")).isEqualTo("+OK");
            listener.ask("PSUBSCRIBE __*");
        }

        Notices run(List<Check> step) {
            step.forEach(check -> actor.queue(check.command().toArray()));
            step.forEach(_ -> actor.read());
            Notices notices = new Notices(new ArrayList<>(), new TreeSet<>());
            for (Reply push = listener.call("PING"); push.type() == '>'; push = listener.read()) {
                if (push.get(0).text().equals("pmessage")) {
                    notices.events.add(push.get(2) + " " + push.get(3));
                } else {
                    notices.invalidated.addAll(
                            push.get(1).isNull() ? List.of("*") : push.get(1).texts());
                }
            }
            return notices;
        }

        @Override
        public void close() {
            actor.close();
            listener.close();
        }
    }

    @ParameterizedTest
    @MethodSource("dev.cinnabar.differential.DifferentialTest#families")
    void announcesAsRedisDoes(String name) throws IOException {
        Family family = DifferentialTest.family(name);
        long seed = Long.getLong("seed", 1);
        Generator generator = new Generator(family, seed);
        Map<String, String> differences = new LinkedHashMap<>();
        try (var redis = RealRedis.start(family.settings("--"));
                var cinnabar = new TestServer(family.settings(""));
                var theirs = new Witness(redis.port());
                var ours = new Witness(cinnabar.port())) {
            for (long left = Long.getLong("count", 3000); left > 0; left--) {
                List<Check> step = generator.step();
                Notices expected = theirs.run(step);
                Notices actual = ours.run(step);
                if (isComparable(step) && !actual.equals(expected)) {
                    differences.putIfAbsent(
                            step.getFirst().command().getFirst(),
                            "%n%.400s%n  Redis: %.600s%n  ours:  %.600s".formatted(step, expected, actual));
                }
            }
        }
        assertThat(differences.values()).as("-Dfamily=%s -Dseed=%d", name, seed).isEmpty();
    }

    private static boolean isComparable(List<Check> step) {
        return step.stream()
                .noneMatch(check -> check.comparison() == Comparison.IGNORED
                        || SILENT_WRITERS.contains(check.command().getFirst().toUpperCase(Locale.ROOT)));
    }
}
