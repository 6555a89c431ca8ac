package dev.cinnabar.commands.limits;

import static dev.cinnabar.commands.limits.Fixtures.info;
import static dev.cinnabar.commands.limits.Fixtures.pipeline;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.commands.Workspace;
import dev.cinnabar.memory.CheckedHeap;
import dev.cinnabar.testing.RespClient;
import dev.cinnabar.testing.SimulatedDisk;
import dev.cinnabar.testing.TestServer;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** On the checked heap a round moves every block, and any use of an old address is a fault. */
class CompactionTest {
    private static final String[] SETTINGS = {
        "enable-debug-command", "yes", "list-max-listpack-size", "8", "stream-node-max-entries", "2", "dir", "/"
    };
    private static final int ELEMENTS = 2500;
    private static final Pattern PLACEHOLDER = Pattern.compile("[#%@?]");

    /**
     * Requests in which {@code #} counts up, {@code %} is a random one of the numbers so far, {@code ?} a random digit, and
     * {@code @} a text of random length.
     */
    record Workload(String name, List<String> setUp, List<String> growth, List<String> changes) {
        Workload(String name, String setUp, String growth, String changes) {
            this(name, split(setUp), split(growth), split(changes));
        }

        private static List<String> split(String requests) {
            return requests.isEmpty() ? List.of() : List.of(requests.split(", ", -1));
        }

        @Override
        public String toString() {
            return name;
        }
    }

    private final TestServer server = new TestServer(new SimulatedDisk(), SETTINGS);
    private final RespClient client = server.connect();
    private final Random random = new Random(1);
    private int counter;
    private Round round;

    static List<Workload> workloads() {
        return List.of(
                new Workload(
                        "small values",
                        "",
                        "SET s# @, SETRANGE r% 5000 v, SET t# @ EXAT 5000000000, HSET h% ? v, SADD i% ?, SADD p% m?, ZADD z% ? m?, RPUSH l% v",
                        "GET s%, DEL t%, APPEND s% @, HGETALL h%, HEXPIREAT h% 5000000000 FIELDS 1 ?, RENAME s% s%, MOVE s% 1"),
                new Workload(
                        "hash",
                        "",
                        "HSET k f# @",
                        "HGET k f%, HDEL k f%, HSET k f% @, HEXPIREAT k 500000000? FIELDS 1 f%, HEXPIRETIME k FIELDS 1 f%"),
                new Workload("set", "", "SADD k m#", "SISMEMBER k m%, SREM k m%, SADD k m%"),
                new Workload(
                        "sorted set",
                        "",
                        "ZADD k ? m#, ZADD k # n#",
                        "ZRANK k m%, ZREM k m%, ZADD k ? m%, ZPOPMIN k ?, ZPOPMAX k, ZCOUNT k ? %"),
                new Workload(
                        "list",
                        "",
                        "RPUSH k @ v#, LPUSH k w#",
                        "LINDEX k %, LPOP k ?, RPOP k ?, LSET k % @, LPUSH k @"),
                new Workload(
                        "stream",
                        "XGROUP CREATE k g0 0 MKSTREAM, XGROUP CREATE k g1 0",
                        "XADD k #-0 f @, XREADGROUP GROUP g0 c? STREAMS k >, XREADGROUP GROUP g1 c% STREAMS k >",
                        "XRANGE k % + COUNT 2, XDEL k %, XACK k g0 %, XCLAIM k g0 c? 0 % TIME 1? JUSTID,"
                                + " XNACK k g0 FAIL IDS 1 %-0, XGROUP DELCONSUMER k g1 c%, XPENDING k g0, XTRIM k MINID ??"),
                new Workload(
                        "idempotent stream",
                        "XADD k 5000000000000-0 f v, XCFGSET k IDMP-MAXSIZE 50",
                        "XADD k IDMP p? m# * f v",
                        "XADD k IDMP p? m% * f v, XADD k IDMP p% m * f v"),
                new Workload(
                        "array",
                        "ARSEEK k 0",
                        "ARMSET k # @ #000 @",
                        "ARGET k %, ARSET k % @, ARDEL k % %000, ARSCAN k % 0 LIMIT 2"),
                new Workload("Bloom filter", "BF.RESERVE k 0.01 10", "BF.ADD k m#", "BF.EXISTS k m%, BF.ADD k n%"));
    }

    @AfterEach
    void stop() {
        server.close();
    }

    /** The model is a server that is never compacted. */
    @ParameterizedTest
    @MethodSource("workloads")
    void everyBlockMovesAndNoReplyChanges(Workload workload) {
        try (TestServer model = new TestServer(new SimulatedDisk(), SETTINGS)) {
            RespClient twin = model.connect();
            workload.setUp.forEach(request -> askBoth(twin, List.of(request)));
            askBoth(twin, requests(workload.growth, ELEMENTS));

            CheckedHeap heap = (CheckedHeap) server.server().store().heap();
            heap.markAllBlocks();
            while (!step()) {}
            assertThat(heap.sizesOfMarkedBlocks())
                    .as("all but the database's block")
                    .hasSize(1);

            while (!step()) {
                askBoth(twin, requests(workload.changes, 4));
                askBoth(twin, requests(workload.growth, 1));
            }
            askBoth(twin, List.of("DEBUG DIGEST"));
        }
    }

    @Test
    void aValueMayBeReplacedBetweenSteps() {
        for (String replacement : List.of("SET k v", "COPY other k REPLACE", "FLUSHALL", "SWAPDB 0 1")) {
            client.ask("DEL k");
            pipeline(client, ELEMENTS, i -> "ZADD k " + i + " m" + i);
            pipeline(client, 200, i -> "ZADD other " + i + " m" + i);
            do {
                assertThat(step()).isFalse();
            } while (round.progress() < 0.2);
            client.ask(replacement);
            String digest = client.ask("DEBUG DIGEST");
            while (!step()) {}
            assertThat(client.ask("DEBUG DIGEST")).isEqualTo(digest);
        }
    }

    @Test
    void aSnapshotIsWholeThoughBlocksMoveUnderIt() {
        pipeline(client, 500, i -> "SET s" + i + " " + i);
        pipeline(client, 4 * ELEMENTS, i -> "HSET giant f" + i + " " + "v".repeat(100));
        String digest = client.ask("DEBUG DIGEST");
        client.ask("CONFIG SET rdb-key-save-delay 500");
        client.ask("BGSAVE");
        do {
            while (!step()) {}
        } while (info(client, "rdb_bgsave_in_progress") == 1);
        client.expect("DEBUG RELOAD NOSAVE -> +OK");
        assertThat(client.ask("DEBUG DIGEST")).isEqualTo(digest);
    }

    @Test
    void purgeStartsARound() {
        client.ask("SET k v");
        client.ask("MEMORY PURGE");
        TestServer.await("blocks have moved", () -> info(client, "active_defrag_hits") > 0);
        client.expect("GET k -> v");
    }

    /** Takes a step on the first loop, and returns true at the end of a round. */
    private boolean step() {
        Workspace workspace = server.server().workspaces().getFirst();
        return CompletableFuture.supplyAsync(
                        () -> {
                            round = round == null ? new Round(workspace, Long.MAX_VALUE) : round;
                            boolean done = round.step();
                            if (done) {
                                round.end();
                                round = null;
                            }
                            return done;
                        },
                        workspace.loop()::execute)
                .join();
    }

    private List<String> requests(List<String> templates, int count) {
        return random.ints(count, 0, templates.size())
                .mapToObj(templates::get)
                .map(this::fillIn)
                .toList();
    }

    private String fillIn(String template) {
        counter++;
        return PLACEHOLDER.matcher(template).replaceAll(placeholder -> switch (placeholder.group()) {
            case "#" -> Integer.toString(counter);
            case "%" -> Integer.toString(1 + random.nextInt(counter));
            case "?" -> Integer.toString(random.nextInt(10));
            default -> "x".repeat(1 + random.nextInt(400));
        });
    }

    private void askBoth(RespClient twin, List<String> requests) {
        for (String request : requests) {
            client.queue((Object[]) request.split(" ", -1));
            twin.queue((Object[]) request.split(" ", -1));
        }
        twin.flush();
        for (String request : requests) {
            assertThat(client.read().toString())
                    .as(request)
                    .isEqualTo(twin.read().toString());
        }
    }
}
