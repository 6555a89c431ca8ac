package dev.cinnabar.recipes;

import java.util.List;
import java.util.Optional;
import redis.clients.jedis.UnifiedJedis;
import redis.clients.jedis.params.ZAddParams;
import redis.clients.jedis.params.ZRangeParams;
import redis.clients.jedis.resps.Tuple;

/** Each player's best score. Players with equal scores share a place, which ZREVRANK would decide by their names. */
public final class Leaderboard {
    private final UnifiedJedis redis;
    private final String key;

    public Leaderboard(UnifiedJedis redis, String key) {
        this.redis = redis;
        this.key = key;
    }

    /** With GT the server compares, so a worse result that arrives late changes nothing. */
    public void submit(String player, int score) {
        redis.zadd(key, score, player, new ZAddParams().gt());
    }

    public List<Tuple> top(int count) {
        return count < 1 ? List.of() : redis.zrangeWithScores(key, new ZRangeParams(0, count - 1).rev());
    }

    /** One more than the number of better players. */
    public Optional<Long> place(String player) {
        return Optional.ofNullable(redis.zscore(key, player)).map(score -> 1 + redis.zcount(key, "(" + score, "+inf"));
    }
}
