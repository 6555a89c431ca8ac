package dev.cinnabar.recipes;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;
import redis.clients.jedis.UnifiedJedis;
import redis.clients.jedis.bloom.BFInsertParams;
import redis.clients.jedis.params.SetParams;
import redis.clients.jedis.util.CompareCondition;

/**
 * A cache in front of a database, with remedies for the three ways in which load gets past one:
 *
 * <ul>
 *   <li>Ids that do not exist (penetration): a Bloom filter knows the real ones, and a miss that passes it is cached.
 *   <li>Many entries that expire together (avalanche): their lifetimes are spread.
 *   <li>A hot entry that expires: one reader leaves a claim in its place and rebuilds it, and the others wait for that one.
 * </ul>
 *
 * <p>An entry is {@code =value}, {@code -} for a miss, or {@code ?claim}. The filter is trusted only while it has the mark
 * that {@link #learn} leaves. One that was lost to a restart, a flush or eviction would deny that any row exists.
 */
public final class CacheAside {
    private static final String VALUE = "=";
    private static final String MISS = "-";
    private static final String CLAIM = "?";
    private static final String HAS_ALL_IDS = ""; // No id is empty.
    private static final Duration MISS_LIFETIME = ofSeconds(30);
    private static final Duration CLAIM_LIFETIME = ofSeconds(10);
    private static final Duration RETRY_PAUSE = ofMillis(10);

    private final UnifiedJedis redis;
    private final String name;
    private final Duration lifetime;
    private final Function<String, Optional<String>> database;

    public CacheAside(UnifiedJedis redis, String name, Duration lifetime, Function<String, Optional<String>> database) {
        this.redis = redis;
        this.name = name;
        this.lifetime = lifetime;
        this.database = database;
    }

    /** Fills the filter. Call this at the start, and again if the server has lost its data. */
    public void learn(Iterable<String> allIds) {
        String witness = UUID.randomUUID().toString();
        addToFilter(witness);
        allIds.forEach(this::addToFilter);
        addToFilter(HAS_ALL_IDS);
        if (!redis.bfExists(filter(), witness)) { // The filter was lost meanwhile, and the first ids with it.
            redis.del(filter());
        }
    }

    /** Call this after each commit that adds, changes or deletes a row. */
    public void changed(String id) {
        addToFilter(id);
        redis.del(key(id));
    }

    public Optional<String> get(String id) throws InterruptedException {
        String entry = redis.get(key(id));
        if (entry == null && isRuledOut(id)) {
            return Optional.empty();
        }
        while (entry == null || entry.startsWith(CLAIM)) {
            String claim = CLAIM + UUID.randomUUID();
            if (redis.set(key(id), claim, new SetParams().nx().px(CLAIM_LIFETIME.toMillis())) != null) {
                return rebuild(id, claim);
            }
            Thread.sleep(RETRY_PAUSE);
            entry = redis.get(key(id));
        }
        return entry.equals(MISS) ? Optional.empty() : Optional.of(entry.substring(VALUE.length()));
    }

    /** If the row changes meanwhile, that deletes the claim, and what was read here is not cached. */
    private Optional<String> rebuild(String id, String claim) {
        CompareCondition stillClaimed = CompareCondition.valueEq(claim);
        try {
            Optional<String> row = database.apply(id);
            long millis = spread(row.isPresent() ? lifetime : MISS_LIFETIME);
            redis.set(
                    key(id),
                    row.map(VALUE::concat).orElse(MISS),
                    new SetParams().condition(stillClaimed).px(millis));
            return row;
        } catch (RuntimeException e) {
            redis.delex(key(id), stillClaimed);
            throw e;
        }
    }

    private void addToFilter(String id) {
        redis.bfInsert(filter(), new BFInsertParams().capacity(100_000).error(0.01), id);
    }

    private boolean isRuledOut(String id) {
        List<Boolean> found = redis.bfMExists(filter(), HAS_ALL_IDS, id);
        return found.getFirst() && !found.getLast();
    }

    /** From 80% to 120%. */
    private static long spread(Duration lifetime) {
        return Math.round(lifetime.toMillis() * ThreadLocalRandom.current().nextDouble(0.8, 1.2));
    }

    private String key(String id) {
        return name + ":entry:" + id;
    }

    private String filter() {
        return name + ":ids";
    }
}
