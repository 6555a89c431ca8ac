package dev.cinnabar.recipes;

import java.time.Duration;
import java.util.List;
import redis.clients.jedis.UnifiedJedis;

/**
 * A steady rate with room for bursts: each request takes a token, and tokens come back one by one until the bucket is
 * full. Fractions are kept, or a client that asks more often than they come would never get a whole one.
 */
public final class TokenBucket {
    private static final String TRY = """
            local capacity, interval = tonumber(ARGV[1]), tonumber(ARGV[2])
            local time = redis.call('TIME')
            local now = time[1] * 1000 + math.floor(time[2] / 1000)
            local bucket = redis.call('HMGET', KEYS[1], 'tokens', 'at')
            local refill = math.max(0, now - (bucket[2] or now)) / interval
            local tokens = math.min(capacity, (bucket[1] or capacity) + refill)
            if tokens < 1 then return false end
            redis.call('HSET', KEYS[1], 'tokens', tokens - 1, 'at', now)
            -- By then the bucket is full, which is what a missing key means.
            return redis.call('PEXPIRE', KEYS[1], capacity * interval)
            """;

    private final UnifiedJedis redis;
    private final List<String> shape;

    /** The interval is the time for one token to come back, and at least a millisecond. */
    public TokenBucket(UnifiedJedis redis, int capacity, Duration interval) {
        this.redis = redis;
        shape = List.of(Integer.toString(capacity), Long.toString(interval.toMillis()));
    }

    public boolean allows(String key) {
        return redis.eval(TRY, List.of(key), shape) != null;
    }
}
