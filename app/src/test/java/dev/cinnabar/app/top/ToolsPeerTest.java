package dev.cinnabar.app.top;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.app.bench.BenchProgram;
import dev.cinnabar.app.client.Connection;
import dev.cinnabar.app.client.Outcome;
import dev.cinnabar.app.client.Reply;
import dev.cinnabar.app.proxy.Peers;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("peer")
class ToolsPeerTest {
    @Test
    void topAndBenchWorkOnRedis(@TempDir Path directory) throws Exception {
        try (Peers peers = new Peers(directory);
                Connection redis = Outcome.connect(peers.redisPort())) {
            int port = redis.address().port();
            String bench = "-p " + port + " --keys 50 -c 2 --warm-up 0 --seconds 0.002 --rounds 1 speed";
            Outcome.of(BenchProgram::new, List.of(bench.split(" ", -1)), "").succeeded();
            assertThat(redis.call("DBSIZE").number()).isZero();

            try (Watch watch = new Watch(Outcome.target(port), true)) {
                watch.begin(Duration.ofMinutes(10));
                redis.callAll(Collections.nCopies(2000, List.of("RPUSH", "queue", "item")));
                assertThat(String.join("\n", watch.end(80, 28)))
                        .startsWith("Redis ")
                        .containsPattern("(?m)^rpush ")
                        .containsPattern("(?m)^queue +\\d+% +queue +list ");
            }
            assertThat(redis.call("HOTKEYS", "GET")).isInstanceOf(Reply.Nil.class);
        }
    }
}
