package dev.cinnabar.cluster;

import static dev.cinnabar.testing.TestServer.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.testing.Replicas;
import dev.cinnabar.testing.RespClient;
import dev.cinnabar.testing.SimulatedDisk;
import dev.cinnabar.testing.TestCluster;
import dev.cinnabar.testing.TestCluster.Node;
import dev.cinnabar.testing.TestServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The moment at which a slot changes hands, with a receiver whose disk can stall or lose power. */
class HandoverTest {
    /** That of the key "b". */
    private static final int SLOT = 3300;

    private final SimulatedDisk disk = new SimulatedDisk();
    private final TestCluster cluster = new TestCluster("C", "C");
    private final Node source = cluster.get(0);
    private final CompletableFuture<String> diskGoesOn = new CompletableFuture<>();
    private Path directory;
    private TestServer receiver;
    private Node target;

    @BeforeEach
    void join(@TempDir Path temporary) throws IOException {
        directory = temporary.toRealPath();
        receiver = startOn(disk);
        target = cluster.join(receiver);
        source.client().expect("SET b 1 -> +OK");
    }

    @AfterEach
    void close() {
        diskGoesOn.complete("");
        cluster.close();
    }

    @Test
    void theKeysOfAClaimedSlotOutliveAPowerCut() {
        target.ask("CLUSTER MIGRATION IMPORT " + SLOT + " " + SLOT);
        await("it has the slot", () -> target.ask("GET b").equals("1"));
        for (int seed = 0; seed < 4; seed++) {
            try (TestServer restarted = startOn(disk.afterPowerCut(new Random(seed)), "cluster-enabled", "no")) {
                restarted.connect().expect("GET b -> 1");
            }
        }
    }

    @Test
    void aPlannedFailoverOfTheSourceWaitsForTheClaim() {
        disk.setHook((step, path) -> {
            if (step == SimulatedDisk.Step.SYNC && path.toString().endsWith("incr.aof")) {
                diskGoesOn.join();
            }
        });
        target.ask("CLUSTER MIGRATION IMPORT " + SLOT + " " + SLOT);
        await(
                "the source has let go",
                () -> source.ask("CLUSTER MIGRATION STATUS ALL").contains("state, stream-eof"));
        Node heir = cluster.get(1);
        heir.client().expect("CLUSTER FAILOVER -> +OK");
        await("the source has been asked", () -> source.ask("CLUSTER INFO").contains("mfstart_received:1"));
        for (int look = 0; look < 200; look++) {
            assertThat(heir.ask("CLUSTER INFO")).doesNotContain("auth-req_sent");
        }
        diskGoesOn.complete("");
        await("it has failed over", heir::isPrimary);
        assertThat(heir.ask("SET b 2")).startsWith("-MOVED " + SLOT).endsWith(":" + target.port());
        target.client().expect("GET b -> 1");
    }

    @Test
    void anHeirTakesNoWriteForASlotThatTheReceiverHasJustClaimed() {
        Cluster own = Cluster.of(receiver.server());
        CompletableFuture<String> claimed = new CompletableFuture<>();
        disk.setHook((_, path) -> {
            if (path.toString().contains("nodes.conf")
                    && own.ask(node -> node.topology().myself().slots().contains(SLOT))) {
                claimed.complete(""); // Nobody hears of it until it is on disk.
                diskGoesOn.join();
            }
        });
        target.client().send("CLUSTER", "MIGRATION", "IMPORT", SLOT, SLOT);
        claimed.join();
        Node heir = cluster.get(1);
        Replicas.awaitCatchUp(source.client(), heir.client());
        heir.client().expect("CLUSTER FAILOVER TAKEOVER -> +OK");
        try (RespClient writer = new RespClient(heir.port())) {
            writer.send("SET", "b", 2);
            Replicas.awaitInfo(heir.client(), "blocked_clients", 1);
            diskGoesOn.complete("");
            assertThat(writer.read().text()).startsWith("MOVED " + SLOT).endsWith(":" + target.port());
        }
        receiver.connect().expect("GET b -> 1");
    }

    @Test
    void aReplicaThatHasFollowedTheSlotsDoesNotWaitForTheReceiverThatItReplaces() {
        RespClient heir = cluster.get(1).client();
        Replicas.awaitCatchUp(source.client(), heir);
        heir.expect("CONFIG SET cluster-node-timeout 3600000 -> +OK");
        target.client().call("CLUSTER", "MIGRATION", "IMPORT", 0, 16_383);
        Replicas.awaitInfo(heir, "master_port", target.port());
        Replicas.awaitCatchUp(target.client(), heir);
        receiver.close();
        heir.expect("CLUSTER FAILOVER TAKEOVER -> +OK\nINCR b -> :2");
    }

    private TestServer startOn(SimulatedDisk files, String... settings) {
        Stream<String> usual = Stream.of(
                "cluster-enabled",
                "yes",
                "dir",
                directory.toString(),
                "save",
                "",
                "appendonly",
                "yes",
                "appendfsync",
                "no");
        return new TestServer(files, Stream.concat(usual, Stream.of(settings)).toArray(String[]::new));
    }
}
