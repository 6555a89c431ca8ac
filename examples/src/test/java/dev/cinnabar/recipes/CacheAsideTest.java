package dev.cinnabar.recipes;

import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.UnifiedJedis;

class CacheAsideTest extends OnServer {
    private final Map<String, String> rows = new HashMap<>(Map.of("7", "teapot"));
    private final AtomicInteger queries = new AtomicInteger();
    private Runnable duringQuery = () -> {};
    private CacheAside cache;

    @BeforeEach
    void create() {
        cache = cacheOn(redis);
        cache.learn(rows.keySet());
    }

    private CacheAside cacheOn(UnifiedJedis client) {
        return new CacheAside(client, "products", ofHours(10), id -> {
            Optional<String> row = Optional.ofNullable(rows.get(id));
            if (queries.incrementAndGet() == 1) {
                duringQuery.run();
            }
            return row;
        });
    }

    @Test
    void inventedIdsDoNotReachTheDatabase() throws InterruptedException {
        for (int id = 1000; id < 1200; id++) {
            assertThat(cache.get(Integer.toString(id))).isEmpty();
        }
        assertThat(queries).hasValue(0);
    }

    @Test
    void aLostFilterHidesNoRow() throws InterruptedException {
        redis.flushAll();
        cache.changed("8");
        assertThat(cache.get("7")).contains("teapot");
    }

    @Test
    void aFilterThatIsLostWhileItIsFilledHidesNoRow() throws InterruptedException {
        UnaryOperator<String> afterALoss = id -> {
            redis.flushAll();
            return id;
        };
        cache.learn(() -> Stream.of("7", "8").map(afterALoss).iterator());
        assertThat(cache.get("7")).contains("teapot");
    }

    @Test
    void aDeletedRowIsAskedForOnceUntilItReturns() throws InterruptedException {
        cache.changed("8");
        assertThat(List.of(cache.get("8"), cache.get("8"))).containsOnly(Optional.empty());
        assertThat(queries).hasValue(1);

        rows.put("8", "-");
        cache.changed("8");
        assertThat(List.of(cache.get("8"), cache.get("8"))).containsOnly(Optional.of("-"));
    }

    @Test
    void entriesThatCameTogetherDoNotGoTogether() throws InterruptedException {
        List<String> ids = IntStream.range(0, 200).mapToObj(Integer::toString).toList();
        for (String id : ids) {
            rows.put(id, "row");
            cache.changed(id);
            cache.get(id);
        }
        queries.set(0);
        pass(ofHours(10));
        for (String id : ids) {
            cache.get(id);
        }
        assertThat(queries).hasValueBetween(40, 160);
    }

    @Test
    void readersWaitForTheOneThatRebuilds() throws InterruptedException {
        CompletableFuture<Optional<String>> second = new CompletableFuture<>();
        CompletableFuture<Boolean> waiting = new CompletableFuture<>();
        AtomicInteger commands = new AtomicInteger();
        CacheAside elsewhere = cacheOn(afterEachCommand(() -> {
            if (commands.incrementAndGet() == 10) {
                waiting.complete(true);
            }
        }));
        duringQuery = () -> {
            Thread.startVirtualThread(() -> {
                try {
                    second.complete(elsewhere.get("7"));
                } catch (InterruptedException | RuntimeException e) {
                    second.completeExceptionally(e);
                }
            });
            CompletableFuture.anyOf(waiting, second).join();
        };
        assertThat(List.of(cache.get("7"), second.join())).containsOnly(Optional.of("teapot"));
        assertThat(queries).hasValue(1);
    }

    @Test
    void aSlowRebuildDoesNotCacheARowThatHasChangedSince() throws InterruptedException {
        duringQuery = () -> {
            rows.put("7", "kettle");
            cache.changed("7");
        };
        assertThat(cache.get("7")).contains("teapot");
        assertThat(cache.get("7")).contains("kettle");
    }

    @Test
    void aFailedRebuildLeavesNoClaimToWaitFor() {
        duringQuery = () -> {
            throw new IllegalStateException("the database is down");
        };
        assertThatThrownBy(() -> cache.get("7")).hasMessage("the database is down");
        assertThat(redis.keys("products:entry:*")).isEmpty();
    }
}
