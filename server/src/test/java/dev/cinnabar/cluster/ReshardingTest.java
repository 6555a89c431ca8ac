package dev.cinnabar.cluster;

import static dev.cinnabar.cluster.Writers.FIRST_SLOT;
import static dev.cinnabar.cluster.Writers.LAST_SLOT;
import static dev.cinnabar.testing.TestServer.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.testing.Replicas;
import dev.cinnabar.testing.Reply;
import dev.cinnabar.testing.SimulatedDisk;
import dev.cinnabar.testing.TestCluster;
import dev.cinnabar.testing.TestCluster.Node;
import dev.cinnabar.testing.TestServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReshardingTest {
    private static final String RANGE = FIRST_SLOT + " " + LAST_SLOT;
    private static final String TAG = Writers.TAGS.stream()
            .filter(tag -> Writers.slotOf(tag) <= LAST_SLOT)
            .findFirst()
            .orElseThrow();
    private static final int SLOT = Writers.slotOf(TAG);
    private static final String SAMPLES = """
            SET e# v PXAT 4102444800000
            HSET timed# a 1 b 2
            HPEXPIREAT timed# 4102444800000 FIELDS 1 a
            XADD x# 1-1 f v
            XGROUP CREATE x# g 0
            SADD set# 1 2 three
            EVAL for_i=1,20000_do_redis.call('rpush',KEYS[1],i)_end 1 giant#""";
    private static final String QUESTIONS = """
            PEXPIRETIME e#
            HPEXPIRETIME timed# FIELDS 2 a b
            XRANGE x# - +
            XPENDING x# g
            SCARD set#
            LRANGE giant# 19990 -1""";

    @Test
    void slotsMoveUnderWrites() {
        moveBothWays("CC", "CC");
    }

    @Tag("peer")
    @ParameterizedTest
    @CsvSource({"CR, RC", "RC, RC"})
    void slotsMoveUnderWritesInAMixedCluster(String primaries, String replicas) {
        moveBothWays(primaries, replicas);
    }

    @Test
    void anInterruptedImportIsInvisibleAndLeavesNothing() {
        try (TestCluster cluster = cluster("CC", "CC")) {
            Node source = cluster.get(0);
            Node target = cluster.get(1);
            Node heir = cluster.get(3);
            fillAndStall(source);
            String id = startStalledImport(target);
            Replicas.awaitCatchUp(target.client(), heir.client());
            for (Node node : List.of(target, heir)) {
                node.client().expect("DBSIZE -> :0\nKEYS * -> []\nRANDOMKEY -> nil\nSCAN 0 -> [0, []]");
            }
            assertThat(target.ask("GET k0" + TAG)).startsWith("-MOVED");
            assertThat(target.ask("CLUSTER SETSLOT " + SLOT + " STABLE")).contains("active atomic slot migration");
            target.client().expect("CLUSTER MIGRATION CANCEL ID " + id + " -> :1");
            assertThat(keysHeld(target)).isZero();
            awaitState(source, id, "failed");

            id = startStalledImport(target);
            heir.client().expect("CLUSTER FAILOVER -> +OK");
            cluster.awaitFollowing(target, heir);
            awaitState(target, id, "canceled");
            await("the leftovers are gone", () -> keysHeld(heir) == 0 && keysHeld(target) == 0);
            source.client().expect("DBSIZE -> :12");
        }
    }

    @Test
    void anImportOfSlotsThatHaveLostTheirOwnerLeavesNothing() {
        try (TestCluster cluster = cluster("CC", "")) {
            Node source = cluster.get(0);
            Node target = cluster.get(1);
            fillAndStall(source);
            String id = startStalledImport(target);
            target.client().expect("CLUSTER FORGET " + source.id() + " -> +OK");
            target.client().expect("CLUSTER MIGRATION CANCEL ID " + id + " -> :1");
            assertThat(keysHeld(target)).isZero();
        }
    }

    @Test
    void anImportStartsAgainAfterALostLinkOrAFlush() {
        try (TestCluster cluster = cluster("CC", "")) {
            Node source = cluster.get(0);
            Node target = cluster.get(1);
            fillAndStall(source);
            String id = startStalledImport(target);
            source.ask("CLIENT KILL TYPE normal");
            await(
                    "it has tried again",
                    () -> status(target, id).field("retries").integer() > 0 && keysHeld(target) > 0);
            target.ask("FLUSHALL");
            source.client().expect("DEBUG SLOT-HANDOVER yes -> +OK");
            awaitState(target, id, "completed");
            target.client().expect("DBSIZE -> :12");
        }
    }

    @Test
    void anImportGoesOnFromTheSourcesSuccessor() {
        try (TestCluster cluster = cluster("CC", "C")) {
            Node target = cluster.get(1);
            Node heir = cluster.get(2);
            fillAndStall(cluster.get(0));
            String id = startStalledImport(target);
            heir.client().expect("CLUSTER FAILOVER -> +OK");
            awaitState(target, id, "completed");
            assertThat(status(target, id).field("source").text()).isEqualTo(heir.id());
            target.client().expect("DBSIZE -> :12");
            await("the old shard has let go", () -> keysHeld(heir) == 0 && keysHeld(cluster.get(0)) == 0);
        }
    }

    @ParameterizedTest
    @CsvSource({"false, 0", "true, 12"})
    void aRestartedReceiverKeepsOnlyAFinishedImport(boolean finished, long keys, @TempDir Path directory) {
        String[] settings = {"cluster-enabled", "yes", "dir", directory.toString(), "save", "", "appendonly", "yes"};
        try (TestCluster cluster = cluster("C", "")) {
            Node source = cluster.get(0);
            fillAndStall(source);
            source.client().expect("DEBUG SLOT-HANDOVER " + (finished ? "yes" : "no") + " -> +OK");
            try (TestServer server = new TestServer(settings)) {
                Node target = nodeOf(server);
                target.ask("CLUSTER MEET 127.0.0.1 " + source.port() + " "
                        + source.viewOf(source).get(1).replaceAll(".*@|,.*", ""));
                await("it has joined", () -> target.ask("CLUSTER INFO").contains("cluster_state:ok"));
                awaitState(target, startStalledImport(target), finished ? "completed" : "wait-stream-eof");
                target.client().send("SHUTDOWN", "NOSAVE"); // Closing a running test server would flush it.
                await("it has stopped", server.server().lifetime()::isOver);
            }
            try (TestServer server = new TestServer(settings)) {
                Node target = nodeOf(server);
                await(
                        "it has loaded and cleared up",
                        () -> target.ask("DBSIZE").equals(":" + keys) && keysHeld(target) == keys);
                await("the source has the rest", () -> keysHeld(source) == 12 - keys);
            }
        }
    }

    /** The source's own snapshot of the moving slots passes over all other keys, which the next one must not. */
    @Test
    void aSnapshotAfterAMoveIsComplete(@TempDir Path directory) throws IOException {
        String[] files = {"dir", directory.toRealPath().toString(), "save", "", "enable-debug-command", "yes"};
        String[] settings = Stream.concat(Stream.of(files), Stream.of("cluster-enabled", "yes"))
                .toArray(String[]::new);
        List<SimulatedDisk> disks = List.of(new SimulatedDisk(), new SimulatedDisk());
        try (TestCluster cluster = cluster("C", "")) {
            for (int i = 0; i < 3000; i++) {
                cluster.get(0).client().call("SET", "key" + i, i);
            }
            List<Node> nodes = disks.stream()
                    .map(disk -> cluster.join(new TestServer(disk, settings)))
                    .toList();
            moveAtomically(cluster.get(0), nodes.get(0), "0 11999");
            await("all know", () -> slotsOf(nodes.get(1), nodes.get(0)).contains("0-11999"));
            moveAtomically(nodes.get(0), nodes.get(1), "0 3999");
            long keys = keysHeld(cluster.get(0));
            for (int i = 0; i < nodes.size(); i++) {
                nodes.get(i).client().expect("SAVE -> +OK");
                try (TestServer copy = new TestServer(disks.get(i).afterPowerCut(new Random(i)), files)) {
                    assertThat(copy.connect().ask("DEBUG DIGEST"))
                            .isEqualTo(nodes.get(i).ask("DEBUG DIGEST"));
                    keys += copy.connect().call("DBSIZE").integer();
                }
            }
            assertThat(keys).isEqualTo(3000);
        }
    }

    @Test
    void refusesWhatCannotBeDone() {
        try (TestCluster cluster = cluster("CC", "")) {
            cluster.get(1).client().expect("""
                    CLUSTER MIGRATION IMPORT 1 2 3 -> -ERR wrong number of arguments for 'cluster|migration' command
                    CLUSTER MIGRATION IMPORT 2 1 -> -ERR start slot number 2 is greater than end slot number 1
                    CLUSTER MIGRATION IMPORT 1 5 3 8 -> -ERR Slot 3 specified multiple times
                    CLUSTER MIGRATION IMPORT 9000 9000 -> -ERR this node is already the owner of the slot range
                    CLUSTER MIGRATION IMPORT 1 9000 -> -ERR slots belong to different source nodes
                    CLUSTER MIGRATION STATUS ID none -> []
                    CLUSTER MIGRATION CANCEL ALL -> :0
                    TRIMSLOTS RANGES 1 9000 9000 -> -ERR the slot 9000 is served by this node
                    TRIMSLOTS RANGES 2 1 1 -> -ERR invalid number of ranges
                    TRIMSLOTS RANGES 1 1 1 -> +OK
                    CLUSTER SYNCSLOTS CONF a b -> -ERR CLUSTER SYNCSLOTS subcommands are only allowed for internal clients
                    """);
            assertThat(cluster.get(1)
                            .client()
                            .call("AUTH", "internal connection", "guess")
                            .text())
                    .isEqualTo("WRONGPASS invalid internal password");
        }
    }

    private static Node nodeOf(TestServer server) {
        return new Node(server.port(), server.connect(), server.connect().ask("CLUSTER MYID"), server::close);
    }

    private static TestCluster cluster(String primaries, String replicas) {
        return new TestCluster(primaries, replicas, "enable-debug-command", "yes");
    }

    private static void moveBothWays(String primaries, String replicas) {
        try (TestCluster cluster = cluster(primaries, replicas)) {
            Node first = cluster.get(0);
            Node second = cluster.get(1);
            assertThat(askAll(first, SAMPLES)).noneMatch(Reply::isError);
            List<Reply> answers = askAll(first, QUESTIONS);
            try (Writers writers = new Writers(first.port())) {
                moveAtomically(first, second, RANGE);
                writers.awaitMore();
                assertThat(askAll(second, QUESTIONS)).isEqualTo(answers);
                moveKeyByKey(second, first);
                writers.awaitMore();
                await("both agree", () -> slotsOf(first, second).equals(slotsOf(second, second)));
                moveAtomically(first, second, RANGE);
            }
            // MIGRATE sends a time to live, so the key's deadline has drifted.
            assertThat(askAll(second, QUESTIONS)).containsSequence(answers.subList(1, answers.size()));
            await(
                    "the source has let go",
                    () -> first.ask("CLUSTER COUNTKEYSINSLOT " + SLOT).equals(":0"));
            for (int i = 0; i < 2; i++) {
                Node primary = cluster.get(i);
                Node replica = cluster.get(i + 2);
                await("the replica has the same keys", () -> keysHeld(replica) == keysHeld(primary));
            }
            // Each replica changes sides, which shows that a snapshot after a move is complete.
            for (int i = 0; i < 2; i++) {
                Node primary = cluster.get(i);
                Node replica = cluster.get(3 - i);
                replica.client().expect("CLUSTER REPLICATE " + primary.id() + " -> +OK");
                cluster.awaitFollowing(replica, primary);
                await("it has loaded every key", () -> keysHeld(replica) == keysHeld(primary));
            }
        }
    }

    private static List<String> slotsOf(Node observer, Node owner) {
        return observer.viewOf(owner).stream().skip(8).toList();
    }

    private static void moveAtomically(Node source, Node target, String range) {
        String id = target.ask("CLUSTER MIGRATION IMPORT " + range);
        awaitState(target, id, "completed");
        awaitState(source, id, "completed");
    }

    private static void moveKeyByKey(Node source, Node target) {
        for (int slot = FIRST_SLOT; slot <= LAST_SLOT; slot++) {
            String order = "CLUSTER SETSLOT " + slot;
            target.client().expect(order + " IMPORTING " + source.id() + " -> +OK");
            source.client().expect(order + " MIGRATING " + target.id() + " -> +OK");
            while (source.client().call("CLUSTER", "COUNTKEYSINSLOT", slot).integer() > 0) {
                List<Object> command =
                        new ArrayList<>(List.of("MIGRATE", "127.0.0.1", target.port(), "", 0, 20_000, "KEYS"));
                command.addAll(source.client()
                        .call("CLUSTER", "GETKEYSINSLOT", slot, 3)
                        .texts());
                assertThat(source.client().call(command.toArray())).hasToString("+OK");
            }
            target.client().expect(order + " NODE " + target.id() + " -> +OK");
            source.client().expect(order + " NODE " + target.id() + " -> +OK");
        }
    }

    private static List<Reply> askAll(Node node, String lines) {
        return lines.replace("#", TAG)
                .lines()
                .map(line -> node.client().call(words(line)))
                .toList();
    }

    private static Object[] words(String line) {
        return Stream.of(line.split(" ", -1))
                .map(word -> word.replace("_", " "))
                .toArray();
    }

    /** The source sends everything, but never hands the slots over. */
    private static void fillAndStall(Node source) {
        for (int i = 0; i < 12; i++) {
            source.client().call("SET", "k" + i + TAG, i);
        }
        source.client().expect("DEBUG SLOT-HANDOVER no -> +OK");
    }

    private static String startStalledImport(Node target) {
        String id = target.ask("CLUSTER MIGRATION IMPORT " + RANGE);
        await("keys have arrived", () -> keysHeld(target) == 12);
        return id;
    }

    private static Reply status(Node node, String id) {
        return node.client().call("CLUSTER", "MIGRATION", "STATUS", "ID", id).get(0);
    }

    private static void awaitState(Node node, String id, String state) {
        try {
            await(
                    "the move is " + state,
                    () -> status(node, id).field("state").text().equals(state));
        } catch (AssertionError late) {
            throw new AssertionError(status(node, id).toString(), late);
        }
    }

    /** INFO counts hidden keys too. */
    private static long keysHeld(Node node) {
        return Long.parseLong("0" + node.ask("INFO keyspace").replaceAll("(?s).*:keys=(\\d+).*|.+", "$1"));
    }
}
