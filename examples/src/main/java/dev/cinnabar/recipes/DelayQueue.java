package dev.cinnabar.recipes;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import redis.clients.jedis.UnifiedJedis;

/**
 * Jobs that wait for their time, in a sorted set by the server's clock. Finding a due job and removing it are one script,
 * or two workers would both get it. A job is handed out once: pass it to a {@link ReliableQueue} if its work can fail.
 */
public final class DelayQueue {
    private static final String NOW = """
            local time = redis.call('TIME')
            local now = time[1] * 1000 + math.floor(time[2] / 1000)
            """;
    private static final String ADD = NOW + "redis.call('ZADD', KEYS[1], now + ARGV[1], ARGV[2])";
    private static final String POLL = NOW + """
            local job = redis.call('ZRANGE', KEYS[1], '-inf', now, 'BYSCORE', 'LIMIT', 0, 1)[1]
            if job then redis.call('ZREM', KEYS[1], job) end
            return job
            """;

    private final UnifiedJedis redis;
    private final List<String> keys;

    public DelayQueue(UnifiedJedis redis, String key) {
        this.redis = redis;
        keys = List.of(key);
    }

    public void add(String payload, Duration delay) {
        // A set holds each member once, so equal payloads need something that tells them apart.
        redis.eval(ADD, keys, List.of(Long.toString(delay.toMillis()), UUID.randomUUID() + ":" + payload));
    }

    public Optional<String> poll() {
        return Optional.ofNullable((String) redis.eval(POLL, keys, List.of()))
                .map(job -> job.substring(job.indexOf(':') + 1));
    }
}
