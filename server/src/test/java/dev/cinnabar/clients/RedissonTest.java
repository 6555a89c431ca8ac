package dev.cinnabar.clients;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.testing.TestServer;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.redisson.Redisson;
import org.redisson.api.RBlockingQueue;
import org.redisson.api.RBucket;
import org.redisson.api.RLock;
import org.redisson.api.RRateLimiter;
import org.redisson.api.RateType;
import org.redisson.api.RedissonClient;
import org.redisson.config.Config;

/** Real Redisson, whose objects are scripts that wake each other through channels and blocking pops. */
@Tag("peer")
@Timeout(60)
class RedissonTest {
    private static final int THREADS = 4;

    private final TestServer server = new TestServer();
    private final RedissonClient redisson = connect();

    @AfterEach
    void close() {
        redisson.shutdown(0, 10, SECONDS);
        server.close();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aLockKeepsUpdatesFromBeingLost(boolean fair) throws Exception {
        RLock lock = fair ? redisson.getFairLock("lock") : redisson.getLock("lock");
        RBucket<Integer> counter = redisson.getBucket("counter");
        counter.set(0);
        onEachThread(() -> {
            for (int i = 0; i < 50; i++) {
                lock.lock();
                try {
                    counter.set(counter.get() + 1);
                } finally {
                    lock.unlock();
                }
            }
            return 0L;
        });
        assertThat(counter.get()).isEqualTo(50 * THREADS);
        assertThat(lock.isLocked()).isFalse();
    }

    @Test
    @SuppressWarnings("LockNotBeforeTry") // The lease releases it.
    void aLockIsReentrantAndEndsWithItsLease() throws Exception {
        RLock lock = redisson.getLock("lock");
        Callable<Long> tryOnce = () -> lock.tryLock(0, 100, SECONDS) ? 1L : 0L;
        lock.lock(100, SECONDS);
        lock.lock(100, SECONDS);
        assertThat(lock.getHoldCount()).isEqualTo(2);
        assertThat(onEachThread(tryOnce)).isZero();
        server.skipMillis(200_000);
        assertThat(onEachThread(tryOnce)).isOne();
    }

    @Test
    void aRateLimiterGrantsExactlyItsPermits() throws Exception {
        RRateLimiter limiter = redisson.getRateLimiter("limiter");
        assertThat(limiter.trySetRate(RateType.OVERALL, 25, Duration.ofHours(1)))
                .isTrue();
        assertThat(onEachThread(() ->
                        IntStream.range(0, 20).filter(_ -> limiter.tryAcquire()).count()))
                .isEqualTo(25);
        assertThat(limiter.availablePermits()).isZero();
    }

    @Test
    void aRateLimiterGetsItsPermitsBack() {
        RRateLimiter limiter = redisson.getRateLimiter("limiter");
        limiter.trySetRate(RateType.OVERALL, 2, Duration.ofMillis(100));
        for (int i = 0; i < 5; i++) {
            assertThat(limiter.tryAcquire(Duration.ofSeconds(30))).isTrue();
        }
    }

    @Test
    @SuppressWarnings("deprecation") // Applications use it all the same.
    void aDelayedQueueHandsOverOnlyWhatIsDue() throws Exception {
        RBlockingQueue<String> due = redisson.getBlockingQueue("due");
        var delayed = redisson.getDelayedQueue(due);
        delayed.offer("much later", 1000, SECONDS);
        delayed.offer("first", 100, MILLISECONDS);
        delayed.offer("second", 300, MILLISECONDS);
        assertThat(List.of(due.take(), due.take())).containsExactly("first", "second");
        assertThat(delayed.readAll()).containsExactly("much later");
        delayed.destroy();
    }

    private RedissonClient connect() {
        Config config = new Config();
        config.useSingleServer().setAddress("redis://127.0.0.1:" + server.port());
        return Redisson.create(config);
    }

    /** Returns the sum of the results. */
    private static long onEachThread(Callable<Long> work) throws Exception {
        long sum = 0;
        try (ExecutorService threads = Executors.newFixedThreadPool(THREADS)) {
            for (Future<Long> result : threads.invokeAll(Collections.nCopies(THREADS, work))) {
                sum += result.get();
            }
        }
        return sum;
    }
}
