package dev.cinnabar.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cinnabar.testing.RespClient;
import dev.cinnabar.testing.TestCluster;
import dev.cinnabar.testing.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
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
