package dev.cinnabar.persistence;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.testing.RealRedis;
import dev.cinnabar.testing.RespClient;
import dev.cinnabar.testing.TestServer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("peer")
class RdbPeerTest {
    private final RealRedis real = RealRedis.start("--sanitize-dump-payload", "yes", "--enable-debug-command", "yes");
    private final TestServer server = new TestServer();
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
