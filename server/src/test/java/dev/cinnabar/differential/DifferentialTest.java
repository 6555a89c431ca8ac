package dev.cinnabar.differential;

import static org.assertj.core.api.Assertions.fail;

import dev.cinnabar.testing.RealRedis;
import dev.cinnabar.testing.TestServer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Compares us with real Redis on generated commands. See the README in {@code src/test/resources/differential}. */
@Tag("peer")
class DifferentialTest {
    private static final String ALL = "all";
    private static final int SHOWN_DIFFERENCES = 5;

    static Stream<String> families() throws IOException {
        String chosen = System.getProperty("family");
        return chosen == null
                ? Stream.concat(Family.names().stream(), Stream.of(ALL))
                : Stream.of(chosen.split(",", -1));
    }

    static Family family(String name) throws IOException {
        return new Family(name.equals(ALL) ? Family.names() : List.of(name.split("\\+", -1)));
    }

    @ParameterizedTest
    @MethodSource("families")
    void answersAsRedisDoes(String name) throws IOException {
        Family family = family(name);
        long firstSeed = Long.getLong("seed", 1);
        long rounds = Math.ceilDiv(Long.getLong("count", 20_000), Duel.STEPS);
        List<String> differences = new ArrayList<>();
        try (var redis = RealRedis.start(family.settings("--"));
                var cinnabar = new TestServer(family.settings(""))) {
            for (long seed = firstSeed; seed < firstSeed + rounds && differences.size() < SHOWN_DIFFERENCES; seed++) {
                int protocol = Integer.getInteger("protocol", 2 + Math.floorMod(seed, 2));
                String replay = "-Dfamily=%s -Dseed=%d -Dcount=1 (RESP%d)%n".formatted(name, seed, protocol);
                try (var ours = new Side(cinnabar.port());
                        var theirs = new Side(redis.port())) {
                    new Duel(ours, theirs, new Generator(family, seed))
                            .run(protocol)
                            .ifPresent(text -> differences.add(replay + text));
                }
            }
        }
        if (!differences.isEmpty()) {
            fail(String.join("\n\n", differences));
        }
    }
}
