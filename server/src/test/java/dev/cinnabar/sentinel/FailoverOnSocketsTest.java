package dev.cinnabar.sentinel;

import static dev.cinnabar.sentinel.Site.Make.CINNABAR;
import static dev.cinnabar.testing.TestServer.await;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisException;
import io.lettuce.core.RedisURI;
import java.io.IOException;
import java.util.function.Supplier;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.RedisSentinelClient;
import redis.clients.jedis.exceptions.JedisException;

/** Cinnabar's sentinels over Cinnabar's servers. */
class FailoverOnSocketsTest extends OnSite {
    @BeforeEach
    void deploy() throws IOException {
        site.deploy(CINNABAR, CINNABAR, CINNABAR, CINNABAR);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void aPlannedFailoverLosesNothing(int sentinelsAtOnce) {
        new PlannedFailover(site).checkThatNothingIsLost(sentinelsAtOnce);
    }

    @Test
    void jedisAndLettuceFollowAFailover() throws Exception {
        RedisURI.Builder uri = RedisURI.builder().withSentinelMasterId("g");
        site.sentinels.forEach(sentinel -> uri.withSentinel("127.0.0.1", sentinel.port()));
        try (RedisClient lettuceClient = RedisClient.create(uri.build());
                RedisSentinelClient jedis = RedisSentinelClient.builder()
                        .masterName("g")
                        .sentinels(site.sentinels.stream()
                                .map(each -> new HostAndPort("127.0.0.1", each.port()))
                                .collect(toSet()))
                        .build()) {
            var lettuce = lettuceClient.connect().sync();
            jedis.set("jedis", "before");
            lettuce.set("lettuce", "before");
            assertThat(lettuce.waitForReplication(2, 0)).isEqualTo(2);
            site.killPrimary();
            await("Jedis writes again", () -> succeeds(() -> jedis.append("jedis", "+after")));
            await("Lettuce writes again", () -> succeeds(() -> lettuce.append("lettuce", "+after")));
            site.connect(site.awaitSuccessor()).expect("MGET jedis lettuce -> [before+after, before+after]");
        }
    }

    private static boolean succeeds(Supplier<Long> write) {
        try {
            return write.get() > 0;
        } catch (JedisException | RedisException outage) {
            return false;
        }
    }
}
