package dev.cinnabar.recipes;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import redis.clients.jedis.UnifiedJedis;

/**
 * A lock among processes. It expires, so that a holder that dies cannot keep it. A holder that only stalls can therefore
 * lose it without knowing, which is why releasing and renewing check the owner, and why each lease has a fencing token.
 */
public final class LeaseLock {
    /** The token is greater than that of every earlier lease. Show it to the {@link Fence} of whatever the lock guards. */
    public record Lease(String owner, long token) {}

    private static final String ACQUIRE = """
            if not redis.call('SET', KEYS[1], ARGV[1], 'NX', 'PX', ARGV[2]) then return false end
            return redis.call('INCR', KEYS[2])
            """;
    private static final String RENEW = """
            if redis.call('GET', KEYS[1]) ~= ARGV[1] then return false end
            return redis.call('PEXPIRE', KEYS[1], ARGV[2])
            """;
    private static final String RELEASE = """
            if redis.call('GET', KEYS[1]) ~= ARGV[1] then return false end
            return redis.call('DEL', KEYS[1])
            """;

    private final UnifiedJedis redis;
    private final List<String> keys;
    private final String termMillis;

    public LeaseLock(UnifiedJedis redis, String name, Duration term) {
        this.redis = redis;
        // The braces keep both keys on one node of a cluster.
        keys = List.of("{" + name + "}:owner", "{" + name + "}:token");
        termMillis = Long.toString(term.toMillis());
    }

    public Optional<Lease> tryAcquire() {
        String owner = UUID.randomUUID().toString();
        Long token = (Long) redis.eval(ACQUIRE, keys, List.of(owner, termMillis));
        return token == null ? Optional.empty() : Optional.of(new Lease(owner, token));
    }

    /** Starts a new term. Call it after each third of one, and stop the work once it returns false. */
    public boolean renew(Lease lease) {
        return redis.eval(RENEW, keys, List.of(lease.owner(), termMillis)) != null;
    }

    /** Returns false if the lease had been lost. */
    public boolean release(Lease lease) {
        return redis.eval(RELEASE, keys, List.of(lease.owner())) != null;
    }
}
