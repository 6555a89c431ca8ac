package dev.cinnabar.clients;

import static dev.cinnabar.testing.TestServer.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.testing.RespClient;
import dev.cinnabar.testing.TestServer;
import java.util.Objects;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.RedisClient;
import redis.clients.jedis.csc.CacheConfig;

/** Jedis serves a value from its own cache until the server says that it has changed, whatever changed it. */
class JedisCacheTest {
    private final TestServer server = new TestServer();
    private final RespClient other = server.connect();
    private final RedisClient jedis = RedisClient.builder()
            .hostAndPort(new HostAndPort("127.0.0.1", server.port()))
            .clientConfig(DefaultJedisClientConfig.builder().resp3().build())
            .cacheConfig(CacheConfig.builder().maxSize(100).build())
            .build();

    @AfterEach
    void close() {
        jedis.close();
        server.close();
    }

    @Test
    void seesEveryKindOfWrite() {
        Supplier<String> read = () -> jedis.get("k");
        assertChanges(read, null, () -> other.ask("SET k 1"), "1");
        assertChanges(read, "1", () -> jedis.incr("k"), "2");
        assertChanges(read, "2", () -> other.call("EVAL", "redis.call('INCR', 'k')", 0), "3");
        assertChanges(read, "3", () -> other.ask("FLUSHALL"), null);
    }

    @Test
    void seesAKeyExpireThatNobodyTouches() {
        other.ask("SET k 1 EX 1000");
        assertChanges(() -> jedis.get("k"), "1", () -> server.skipMillis(2_000_000), null);
    }

    @Test
    void seesAFieldExpireThatNobodyTouches() {
        other.ask("HSET h brief 1 lasting 2");
        other.ask("HEXPIRE h 1000 FIELDS 1 brief");
        assertChanges(() -> jedis.hget("h", "brief"), "1", () -> server.skipMillis(2_000_000), null);
    }

    private void assertChanges(Supplier<String> read, String before, Runnable change, String after) {
        assertThat(read.get()).isEqualTo(before);
        long hits = jedis.getCache().getStats().getHitCount();
        assertThat(read.get()).isEqualTo(before);
        assertThat(jedis.getCache().getStats().getHitCount()).as("cache hits").isEqualTo(hits + 1);
        change.run();
        await("Jedis reads " + after, () -> Objects.equals(read.get(), after));
    }
}
