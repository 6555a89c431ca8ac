package dev.cinnabar.recipes;

import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RateLimitsTest extends OnServer {
    private static long allowed(int requests, BooleanSupplier limiter) {
        return IntStream.range(0, requests).filter(_ -> limiter.getAsBoolean()).count();
    }

    @Test
    void theWindowAllowsNoSecondBurstAroundItsEdge() {
        SlidingWindow limiter = new SlidingWindow(redis, 10, ofHours(10));
        assertThat(limiter.allows("ada")).isTrue();
        pass(ofHours(9));
        assertThat(allowed(20, () -> limiter.allows("ada"))).isEqualTo(9);
        pass(ofHours(2));
        assertThat(allowed(20, () -> limiter.allows("ada"))).isEqualTo(1);
        assertThat(limiter.allows("bob")).isTrue();
    }

    @Test
    void theWindowCountsEachRequestOfABurst() {
        SlidingWindow limiter = new SlidingWindow(redis, 500, ofHours(10));
        assertThat(allowed(600, () -> limiter.allows("ada"))).isEqualTo(500);
    }

    @Test
    void theBucketRefillsHoweverOftenItIsAsked() {
        TokenBucket limiter = new TokenBucket(redis, 5, ofHours(10));
        assertThat(allowed(10, () -> limiter.allows("ada"))).isEqualTo(5);
        long inSixtyThreeHours = allowed(9, () -> {
            pass(ofHours(7));
            return limiter.allows("ada");
        });
        assertThat(inSixtyThreeHours).isEqualTo(6);
    }

    @Test
    void theBucketHoldsNoMoreThanItsCapacity() {
        TokenBucket limiter = new TokenBucket(redis, 5, ofHours(10));
        assertThat(limiter.allows("ada")).isTrue();
        pass(ofHours(45));
        assertThat(allowed(10, () -> limiter.allows("ada"))).isEqualTo(5);
    }

    @Test
    void neitherLeavesAKeyForAClientThatHasGone() {
        assertThat(new SlidingWindow(redis, 5, ofHours(1)).allows("ada")).isTrue();
        assertThat(new TokenBucket(redis, 5, ofHours(1)).allows("bob")).isTrue();
        pass(ofHours(6));
        assertThat(redis.exists("ada", "bob")).isZero();
    }
}
