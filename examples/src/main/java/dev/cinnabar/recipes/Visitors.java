package dev.cinnabar.recipes;

import java.time.LocalDate;
import redis.clients.jedis.UnifiedJedis;

/**
 * Distinct visitors, to about 1%, in at most 12 KB a day. The count for several days is that of their union: their sum
 * would count a visitor once for each day.
 */
public final class Visitors {
    private final UnifiedJedis redis;
    private final String site;

    public Visitors(UnifiedJedis redis, String site) {
        this.redis = redis;
        this.site = site;
    }

    public void saw(LocalDate day, String... visitors) {
        redis.pfadd(key(day), visitors);
    }

    /** Both days are included. */
    public long between(LocalDate first, LocalDate last) {
        return redis.pfcount(first.datesUntil(last.plusDays(1)).map(this::key).toArray(String[]::new));
    }

    /** The braces keep a site's days on one node of a cluster. */
    private String key(LocalDate day) {
        return "visitors:{" + site + "}:" + day;
    }
}
