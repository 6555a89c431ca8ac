package dev.cinnabar.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cinnabar.testing.Authority;
import dev.cinnabar.testing.RespClient;
import dev.cinnabar.testing.SimulatedDisk;
import dev.cinnabar.testing.TestCluster;
import dev.cinnabar.testing.TestCluster.Node;
import dev.cinnabar.testing.TestServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClusterTest {
    @Test
    void answersAsRedisDoes() {
        try (TestCluster cluster = new TestCluster("CC", "C")) {
            new Dialogues(cluster).runAll();
        }
    }

    @Test
    void withTlsItFormsMovesASlotAndFailsOverAndAdmitsNoStranger(@TempDir Path directory) {
        List<String> settings = new ArrayList<>(new Authority(directory, "root").settings());
        settings.addAll(List.of("tls-cluster", "yes", "tls-replication", "yes"));
        try (TestCluster cluster = new TestCluster("CC", "C", settings.toArray(String[]::new))) {
            Node source = cluster.get(0);
            Node target = cluster.get(1);
            source.client().expect("SET b 1 -> +OK\nSET f 2 -> +OK\nWAIT 1 0 -> :1");
            target.ask("CLUSTER MIGRATION IMPORT 3300 3300");
            TestServer.await("the slot has moved", () -> target.ask("GET b").equals("1"));
            cluster.get(2).client().expect("CLUSTER FAILOVER -> +OK");
            cluster.awaitFollowing(source, cluster.get(2));
            cluster.get(2).client().expect("GET f -> 2");

            int busPort = Integer.parseInt(source.viewOf(source).get(1).replaceAll(".*@|,.*", ""));
            try (RespClient plain = new RespClient(busPort)) {
                plain.sendRaw(new byte[] {'R', 'C', 'm', 'b', 0, 0, 0x10, 0}); // A plain bus would wait for the rest.
                plain.flush();
                assertThat(plain.socket().getInputStream().readAllBytes()).hasSizeLessThan(100);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    @Test
    void eachChangeOfABurstOutlivesAPowerCut(@TempDir Path temporary) throws IOException {
        Path directory = temporary.toRealPath();
        String[] settings = {"cluster-enabled", "yes", "dir", directory.toString(), "save", ""};
        SimulatedDisk disk = new SimulatedDisk();
        List<SimulatedDisk.Step> steps = new CopyOnWriteArrayList<>();
        List<SimulatedDisk> remains = new ArrayList<>();
        int changes = 2000;
        try (TestServer server = new TestServer(disk, settings)) {
            RespClient client = server.connect();
            disk.setHook((step, _) -> steps.add(step));
            for (int slot = 0; slot < changes; slot++) {
                client.expect("CLUSTER ADDSLOTS " + slot + " -> +OK");
                if (slot % 250 == 249) {
                    remains.add(disk.afterPowerCut(new Random(slot)));
                }
            }
            assertThat(steps).filteredOn(SimulatedDisk.Step.RENAME::equals).hasSizeLessThan(changes / 2);
            TestServer.await("the journal is gone", () -> !disk.exists(directory.resolve("nodes.conf.journal")));
            assertThat(new String(disk.contents(directory.resolve("nodes.conf")), UTF_8))
                    .contains(" 0-" + (changes - 1));
        }
        for (int i = 0; i < remains.size(); i++) {
            try (TestServer server = new TestServer(remains.get(i), settings)) {
                assertThat(server.connect().ask("CLUSTER INFO")).contains("slots_assigned:" + 250 * (i + 1) + "\r");
            }
        }
    }

    @Test
    void aJournalCountsUpToItsDamageAndOnlyForItsOwnFile() throws IOException {
        SimulatedDisk disk = new SimulatedDisk();
        Path path = Path.of("journal").toAbsolutePath();
        Journal journal = new Journal(disk, path);
        byte[][] versions = {{0}, {1}, {2}};
        journal.add(versions[0], versions[1]);
        journal.add(versions[1], versions[2]);
        assertThat(journal.latest(versions[0])).containsExactly(2);
        assertThat(journal.latest(new byte[] {9})).containsExactly(9);
        byte[] whole = disk.contents(path);
        for (int at = 0; at < 18; at++) {
            byte[] damaged = whole.clone();
            damaged[at] ^= (byte) 0xc0;
            disk.put(path, damaged);
            assertThat(journal.latest(versions[0])).containsExactly(at / 9);
        }
    }

    @Test
    void aHostNameHasAtMost255Characters() {
        try (TestServer server = new TestServer()) {
            String order = "CONFIG SET cluster-announce-hostname " + "x".repeat(255);
            assertThat(server.connect().ask(order)).isEqualTo("+OK");
            assertThat(server.connect().ask(order + "x")).endsWith("Hostnames must be less than 256 characters");
        }
    }

    @Test
    void aPlainServerSaysThatItIsNoNode() {
        try (TestServer server = new TestServer()) {
            server.connect().expect("""
                    CLUSTER NODES -> -ERR This instance has cluster support disabled
                    CLUSTER ADDSLOTS 1 -> -ERR This instance has cluster support disabled
                    READONLY -> -ERR This instance has cluster support disabled
                    """);
        }
    }

    @Test
    void keepsItsIdentityInAFileThatIsItsAlone(@TempDir Path directory) throws IOException {
        String[] settings = {"cluster-enabled", "yes", "dir", directory.toString(), "save", ""};
        String id;
        try (TestServer server = new TestServer(settings)) {
            RespClient client = server.connect();
            client.expect("CLUSTER ADDSLOTSRANGE 0 16383 -> +OK");
            id = client.ask("CLUSTER MYID");
            assertThatThrownBy(() -> new TestServer(settings)).hasMessageContaining("used by a different node");
        }
        try (TestServer server = new TestServer(settings)) {
            RespClient client = server.connect();
            assertThat(client.ask("CLUSTER MYID")).isEqualTo(id);
            TestServer.await("it serves", () -> client.ask("SET a 1").equals("+OK"));
        }
        Files.writeString(directory.resolve("nodes.conf"), "\nnonsense");
        assertThatThrownBy(() -> new TestServer(settings)).hasMessageContainingAll("nodes.conf", "line 2");
    }
}
