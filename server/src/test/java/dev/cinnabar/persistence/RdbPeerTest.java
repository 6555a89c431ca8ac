package dev.cinnabar.persistence;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.testing.RealRedis;
import dev.cinnabar.testing.RespClient;
import dev.cinnabar.testing.TestServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("peer")
class RdbPeerTest {
    private final RealRedis real = RealRedis.start("--sanitize-dump-payload", "yes", "--enable-debug-command", "yes");
    private final TestServer server = new TestServer(
            "enable-debug-command", "yes", "dir", real.directory().toString(), "save", "");
    private final RespClient redis = real.connect();
    private final RespClient ours = server.connect();

    @AfterEach
    void close() {
        redis.close();
        real.close();
        server.close();
    }

    @Test
    void redisRestoresWhatWeDump() {
        transfer(ours, redis);
    }

    @Test
    void weRestoreWhatRedisDumps() {
        transfer(redis, ours);
    }

    @Test
    void snapshotsGoBothWays() throws IOException {
        Path file = real.directory().resolve("dump.rdb");
        List<String> keys = Samples.fill(ours);
        Samples.save(ours, keys, 4_000_000_000_000L, file);
        List<String> before =
                keys.stream().map(key -> Samples.describe(ours, key)).toList();
        Samples.run(redis, "DEBUG", "RELOAD", "NOSAVE");
        assertThat(keys.stream().map(key -> Samples.describe(redis, key))).isEqualTo(before);

        Samples.run(redis, "SAVE");
        Samples.run(ours, "FLUSHALL");
        Samples.run(ours, "DEBUG", "RELOAD", "NOSAVE");
        assertThat(keys.stream().map(key -> Samples.describe(ours, key))).isEqualTo(before);
        assertThat(ours.ask("PEXPIRETIME tree")).isEqualTo(":4000000000000");
    }

    private static void transfer(RespClient from, RespClient to) {
        for (String key : Samples.fill(from)) {
            Samples.run(to, "RESTORE", key, 0, from.call("DUMP", key).bytes());
            assertThat(Samples.describe(to, key)).as(key).isEqualTo(Samples.describe(from, key));
        }
    }

    /** Tables have another order, and Redis always uses its newest encoding for a stream. */
    @Test
    void uncompressedContentIsRedissOwn() {
        redis.ask("CONFIG SET rdbcompression no");
        ours.ask("CONFIG SET rdbcompression no");
        Samples.fill(ours);
        for (String key : Samples.fill(redis)) {
            if (key.equals("stream-released")) {
                ours.call("RESTORE", key, 0, redis.call("DUMP", key).bytes(), "REPLACE"); // For the same times.
            } else if (key.startsWith("table") || key.startsWith("stream")) {
                continue;
            }
            assertThat(Samples.unseal(ours.call("DUMP", key)))
                    .as(key)
                    .isEqualTo(Samples.unseal(redis.call("DUMP", key)));
        }
    }
}
