package dev.cinnabar.clients;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.testing.TestServer;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.redisson.Redisson;
import org.redisson.api.BatchOptions;
import org.redisson.api.RBatch;
import org.redisson.api.RBlockingQueue;
import org.redisson.api.RBloomFilter;
import org.redisson.api.RBucket;
import org.redisson.api.RLock;
import org.redisson.api.RMapCache;
import org.redisson.api.RRateLimiter;
import org.redisson.api.RateType;
import org.redisson.api.RedissonClient;
import org.redisson.api.map.event.EntryUpdatedListener;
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

    @Test
    void aMapCacheKeepsBinaryValuesAndReportsTheirChanges() throws Exception {
        RMapCache<String, byte[]> cache = redisson.getMapCache("cache");
        BlockingQueue<List<byte[]>> updates = new LinkedBlockingQueue<>();
        cache.addListener((EntryUpdatedListener<String, byte[]>)
                event -> updates.add(List.of(event.getOldValue(), event.getValue())));
        byte[] first = {0, -1, '\r', '\n'};
        byte[] second = new byte[70_000];
        cache.put("lasting", first, 1000, SECONDS, 1000, SECONDS);
        assertThat(cache.put("lasting", second, 1000, SECONDS)).isEqualTo(first);
        assertThat(updates.take()).containsExactly(first, second);

        cache.put("brief", first, 50, MILLISECONDS);
        TestServer.await("the entry has expired", () -> cache.get("brief") == null);
        assertThat(cache.readAllKeySet()).containsExactly("lasting");
    }

    @Test
    @SuppressWarnings("FutureReturnValueIgnored") // There are no results.
    void aBatchThatSkipsItsRepliesIsCarriedOut() {
        RBatch batch = redisson.createBatch(BatchOptions.defaults().skipResult());
        IntStream.range(0, 500).forEach(_ -> batch.getAtomicLong("count").incrementAndGetAsync());
        batch.execute();
        assertThat(redisson.getAtomicLong("count").get()).isEqualTo(500);
    }

    @Test
    void aBloomFilterKnowsItsMembersAndFewOthers() {
        RBloomFilter<Integer> filter = redisson.getBloomFilter("filter");
        filter.tryInit(1000, 0.01);
        List<Integer> members = IntStream.range(0, 1000).boxed().toList();
        filter.add(members);
        assertThat(filter.contains(members)).isEqualTo(1000);
        assertThat(filter.contains(IntStream.range(1000, 2000).boxed().toList()))
                .isLessThan(30);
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
