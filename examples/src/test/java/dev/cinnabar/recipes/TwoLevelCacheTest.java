package dev.cinnabar.recipes;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.RedisClient;
import redis.clients.jedis.args.ClientType;
import redis.clients.jedis.params.ClientKillParams;

class TwoLevelCacheTest extends OnServer {
    private RedisClient near;

    @BeforeEach
    void readOnce() {
        near = TwoLevelCache.connect(address(), 100);
        redis.set("price", "1");
        assertThat(near.get("price")).isEqualTo("1");
    }

    @AfterEach
    void close() {
        near.close();
    }

    private void awaitPrice(String price) throws InterruptedException {
        while (!near.get("price").equals(price)) {
            Thread.sleep(5);
        }
    }

    @Test
    void aSecondReadDoesNotReachTheServer() {
        assertThat(near.get("price")).isEqualTo("1");
        assertThat(redis.info("commandstats")).contains("cmdstat_get:calls=1,");
    }

    @Test
    void anotherClientsWriteShows() throws InterruptedException {
        redis.set("price", "2");
        awaitPrice("2");
    }

    @Test
    void aWriteShowsThatCameWhileTheConnectionWasBroken() throws InterruptedException {
        try (Jedis admin = new Jedis(address())) {
            admin.clientKill(new ClientKillParams().type(ClientType.NORMAL));
            admin.set("price", "2");
        }
        awaitPrice("2");
    }
}
