package dev.cinnabar.recipes;

import java.time.Duration;
import java.util.List;
import java.util.UUID;
import redis.clients.jedis.UnifiedJedis;

/**
 * At most so many requests in any span of a window's length. A counter that starts again each window would let twice as
 * many through around the change. This keeps the time of each request that it allows, so it suits small limits.
 */
public final class SlidingWindow {
    private static final String TRY = """
            local limit, window, request = tonumber(ARGV[1]), ARGV[2], ARGV[3]
            local time = redis.call('TIME')
            local now = time[1] * 1000 + math.floor(time[2] / 1000)
            redis.call('ZREMRANGEBYSCORE', KEYS[1], '-inf', now - window)
            if redis.call('ZCARD', KEYS[1]) >= limit then return false end
            redis.call('ZADD', KEYS[1], now, request)
            return redis.call('PEXPIRE', KEYS[1], window)
            """;

    private final UnifiedJedis redis;
    private final String limit;
    private final String windowMillis;

    public SlidingWindow(UnifiedJedis redis, int limit, Duration window) {
        this.redis = redis;
        this.limit = Integer.toString(limit);
        windowMillis = Long.toString(window.toMillis());
    }

    public boolean allows(String key) {
        // With its time for a name, a request would replace another of the same millisecond.
        String request = UUID.randomUUID().toString();
        return redis.eval(TRY, List.of(key), List.of(limit, windowMillis, request)) != null;
    }
}
