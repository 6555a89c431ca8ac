package dev.cinnabar.recipes;

import java.util.Locale;
import java.util.Optional;
import redis.clients.jedis.UnifiedJedis;
import redis.clients.jedis.resps.Tuple;

/**
 * The most urgent job first, and equally urgent ones in the order of their arrival. A sorted set breaks ties by the
 * members' text, so each member starts with a serial number of fixed width.
 */
public final class PriorityQueue {
    private final UnifiedJedis redis;
    private final String key;

    public PriorityQueue(UnifiedJedis redis, String key) {
        this.redis = redis;
        this.key = key;
    }

    public void add(String payload, int priority) {
        long serial = redis.incr(key + ":serial");
        redis.zadd(key, -(double) priority, String.format(Locale.ROOT, "%019d:%s", serial, payload));
    }

    public Optional<String> poll() {
        return Optional.ofNullable(redis.zpopmin(key))
                .map(Tuple::getElement)
                .map(job -> job.substring(job.indexOf(':') + 1));
    }
}
