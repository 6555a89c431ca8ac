package dev.cinnabar.differential;

import static dev.cinnabar.testing.Replicas.awaitCatchUp;
import static dev.cinnabar.testing.Replicas.awaitInfo;
import static dev.cinnabar.testing.Replicas.follow;
import static dev.cinnabar.testing.Replicas.info;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.testing.RealRedis;
import dev.cinnabar.testing.RespClient;
import dev.cinnabar.testing.TestServer;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Chains of Cinnabar and its peers, joined and broken during generated writes, end with the same data everywhere. */
@Tag("peer")
class ChainsTest {
    private static final int WRITERS = 3;
    private static final int STEPS_PER_PIPELINE = 20;
    private static final long STEPS_PER_PHASE = Long.getLong("count", 2000);
    private static final long SEED = Long.getLong("seed", 1);

    /** Each server has its own storage, Valkey has no idempotent producers, and a replica caps a group's count of reads. */
    private static final String OWN_FIGURES =
            ReplayTest.VISITS + "|((radix-tree|idmp|pids|iids)-\\w+|nacked-count|entries-read|lag), [^,]+, ";

    /** The peers do not tell their replicas of every idle consumer, delivery or dropped pending entry, so a group counts only up to its place. */
    private static final String UNSENT_BY_PEERS = "|(?s:pel-count, .*?(?=\\[name, [^,]*, last-delivered-id|$))";

    /** Valkey takes deadlines for fields that lie beyond the latest that Redis and Cinnabar can hold. */
    private static final String FAR_DEADLINE = "(?i)H\\w*EX\\w* .*\\b(703687441\\d+|\\d{15,})\\b.*";

    /** A BITFIELD whose writes all overflow makes or grows its key, and the peers do not tell their replicas. */
    private static final String UNSENT_BITFIELD = "(?is)BITFIELD .*FAIL.*";

    /** Redis's own replicas, too, are left with more entries than their primary by these trims. */
    private static final String INEXACT_TRIM = "(?is)X(?=.*~).*(ACKED|DELREF).*";

    /** A flush makes Redis drop a full sync that it is sending, or forget its place if it loses its link just then. */
    private static final String FLUSH = "(?i)FLUSH(ALL|DB)";

    private static final String SCRIPT = """
            redis.call('sadd', KEYS[1], ARGV[1], math.random(100), math.random(100))
            redis.call('set', KEYS[2], redis.call('spop', KEYS[1]) .. redis.call('time')[2], 'px', ARGV[1])
            redis.call('xadd', KEYS[3], 'maxlen', 5, '*', 'n', redis.call('incr', KEYS[4]))""";

    private final Deque<AutoCloseable> opened = new ArrayDeque<>();
    private final AtomicLong steps = new AtomicLong();
    private final List<Long> writerIds = new ArrayList<>();
    private volatile boolean writing = true;
    private RespClient first;
    private Family family;
    private String head;

    @AfterEach
    void stop() throws Exception {
        writing = false;
        for (AutoCloseable each : opened) {
            each.close();
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "cinnabar cinnabar redis",
                "redis cinnabar cinnabar",
                "cinnabar redis cinnabar",
                "valkey cinnabar cinnabar"
            })
    void endWithEqualContents(String products) throws IOException {
        family = DifferentialTest.family("all");
        head = products.substring(0, products.indexOf(' '));
        List<Integer> ports =
                Stream.of(products.split(" ", -1)).map(this::start).toList();
        List<RespClient> chain = ports.stream().map(this::connect).toList();
        first = chain.getFirst();
        List<CompletableFuture<Void>> writers = IntStream.range(0, WRITERS)
                .mapToObj(index -> startWriter(connect(ports.getFirst()), index))
                .toList();
        for (int index = 1; index < chain.size(); index++) {
            awaitWrites();
            follow(chain.get(index), ports.get(index - 1));
        }
        for (RespClient upper : chain.subList(0, 2)) {
            awaitWrites();
            assertThat(upper.ask("CLIENT KILL TYPE replica")).isEqualTo(":1");
            awaitInfo(upper, "sync_partial_ok", 1);
        }
        awaitWrites();
        writing = false;
        awaitWriters("they have ended", () -> writers.stream().allMatch(CompletableFuture::isDone));
        writers.forEach(CompletableFuture::join);
        for (int index = 1; index < chain.size(); index++) {
            assertThat(lastingDifferences(chain.getFirst(), chain.get(index)))
                    .as("server %d, seed %d", index, SEED)
                    .isEmpty();
            assertThat(info(chain.get(index), "unexpected_error_replies")).isEqualTo("0");
            assertThat(info(chain.get(index - 1), "sync_full")).isEqualTo("1");
        }
    }

    /** Whatever Redis leaves out of its stream, both replicas miss alike. So nothing of a group is left out here. */
    @Test
    void followsRedisAsItsOwnReplicaDoes() throws IOException {
        int port = start("redis");
        RespClient primary = connect(port);
        List<RespClient> replicas = List.of(connect(start("redis")), connect(start("cinnabar")));
        replicas.forEach(replica -> follow(replica, port));
        Generator generator = new Generator(DifferentialTest.family("streams"), SEED);
        for (long done = 0; done < 5 * STEPS_PER_PHASE; done += 5 * STEPS_PER_PIPELINE) {
            ReplayTest.send(primary, ReplayTest.commands(generator, 5 * STEPS_PER_PIPELINE));
            replicas.forEach(replica -> awaitCatchUp(primary, replica));
            assertThat(ReplayTest.differences(replicas.get(0), replicas.get(1), generator, OWN_FIGURES))
                    .as("seed %d, after %d steps", SEED, done)
                    .isEmpty();
        }
    }

    /** Redis does not pass on an XDELEX that only drops pending entries, so its replicas keep them, of whichever make. */
    @ParameterizedTest
    @CsvSource({"redis, redis, 1", "redis, cinnabar, 1", "cinnabar, redis, 0", "cinnabar, cinnabar, 0"})
    void aDeletedEntryStaysPendingOnlyOnReplicasOfRedis(String primaryMake, String replicaMake, long pending) {
        int port = start(primaryMake);
        RespClient primary = connect(port);
        RespClient replica = connect(start(replicaMake));
        follow(replica, port);
        primary.expect("""
                XGROUP CREATE s g 0 MKSTREAM -> +OK
                XADD s 1-0 f v -> 1-0
                XNACK s g FAIL IDS 1 1-0 FORCE -> :1
                XDEL s 1-0 -> :1
                XDELEX s DELREF IDS 1 1-0 -> [:-1]
                XPENDING s g - + 1 -> []""");
        awaitCatchUp(primary, replica);
        assertThat(replica.call("XPENDING", "s", "g").get(0).integer()).isEqualTo(pending);
    }

    private int start(String product) {
        String prefix = product.equals("cinnabar") ? "" : "--";
        String[] settings = {prefix + "repl-diskless-sync-delay", "0", prefix + "repl-backlog-size", "64mb"};
        if (product.equals("cinnabar")) {
            return open(new TestServer(settings)).port();
        }
        return open(product.equals("redis") ? RealRedis.start(settings) : RealRedis.startValkey(settings))
                .port();
    }

    private RespClient connect(int port) {
        return open(new RespClient(port));
    }

    private <T extends AutoCloseable> T open(T resource) {
        opened.push(resource);
        return resource;
    }

    private CompletableFuture<Void> startWriter(RespClient client, int index) {
        writerIds.add(client.call("CLIENT", "ID").integer());
        Generator generator = new Generator(family, SEED * WRITERS + index);
        return CompletableFuture.runAsync(
                () -> {
                    while (writing) {
                        List<List<String>> commands =
                                new ArrayList<>(ReplayTest.commands(generator, STEPS_PER_PIPELINE));
                        commands.removeIf(command -> head.equals("valkey")
                                && String.join(" ", command).matches("(?s)" + FAR_DEADLINE));
                        commands.removeIf(command -> !head.equals("cinnabar")
                                && String.join(" ", command).matches(UNSENT_BITFIELD + "|" + INEXACT_TRIM));
                        commands.removeIf(command -> command.getFirst().matches(FLUSH));
                        String millis = Integer.toString(1 + generator.random().nextInt(50));
                        commands.add(
                                List.of("EVAL", SCRIPT, "4", "lua-set", "lua-text", "lua-stream", "lua-n", millis));
                        ReplayTest.send(client, commands);
                        steps.addAndGet(STEPS_PER_PIPELINE);
                    }
                },
                task -> Thread.ofPlatform().daemon().start(task));
    }

    private void awaitWrites() {
        long goal = steps.get() + STEPS_PER_PHASE;
        awaitWriters("more has been written", () -> steps.get() >= goal);
    }

    /** One writer can take the element that another has pushed for its own blocking pop. */
    private void awaitWriters(String what, BooleanSupplier condition) {
        TestServer.await(what, () -> {
            writerIds.forEach(id -> first.call("CLIENT", "UNBLOCK", id));
            return condition.getAsBoolean();
        });
    }

    /** A deadline may pass between the two looks at a key, but not every time. */
    private List<String> lastingDifferences(RespClient primary, RespClient replica) {
        List<String> differences = List.of();
        for (int look = 0; look == 0 || (look < 5 && !differences.isEmpty()); look++) {
            awaitCatchUp(primary, replica);
            differences = ReplayTest.differences(
                    primary,
                    replica,
                    new Generator(family, SEED),
                    head.equals("cinnabar") ? OWN_FIGURES : OWN_FIGURES + UNSENT_BY_PEERS);
        }
        return differences;
    }
}
