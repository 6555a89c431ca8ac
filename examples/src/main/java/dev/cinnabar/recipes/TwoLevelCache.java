package dev.cinnabar.recipes;

import static java.time.Duration.ofSeconds;

import redis.clients.jedis.ConnectionPoolConfig;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.RedisClient;
import redis.clients.jedis.csc.CacheConfig;

/**
 * Recent replies in this process, in front of the server. With client tracking the server says when a key that was read
 * changes, whoever changes it, and Jedis drops its copy. Until that message arrives, a read can return the old value.
 */
public final class TwoLevelCache {
    private TwoLevelCache() {}

    /** The result is used like any other client, and must be closed. */
    public static RedisClient connect(HostAndPort server, int mostLocalEntries) {
        // A broken connection brings no messages. Jedis empties its cache when it notices, so let it look each second.
        ConnectionPoolConfig pool = new ConnectionPoolConfig();
        pool.setTimeBetweenEvictionRuns(ofSeconds(1));
        return RedisClient.builder()
                .hostAndPort(server)
                .clientConfig(DefaultJedisClientConfig.builder().resp3().build())
                .poolConfig(pool)
                .cacheConfig(CacheConfig.builder().maxSize(mostLocalEntries).build())
                .build();
    }
}
