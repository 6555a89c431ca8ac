package dev.cinnabar.replication;

import static dev.cinnabar.testing.Replicas.awaitCatchUp;
import static dev.cinnabar.testing.Replicas.awaitInfo;
import static dev.cinnabar.testing.Replicas.follow;
import static dev.cinnabar.testing.Replicas.info;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.testing.Authority;
import dev.cinnabar.testing.RespClient;
import dev.cinnabar.testing.TestServer;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SecureReplicationTest {
    @TempDir
    Path directory;

    @Test
    void aReplicaSyncsAndResumesOverTls() {
        Authority authority = new Authority(directory, "root");
        try (TestServer first = startWithTls(authority);
                TestServer second = startWithTls(authority)) {
            RespClient primary = first.connect();
            RespClient replica = second.connect();
            primary.call("DEBUG", "POPULATE", 20_000, "key", 50);
            follow(replica, tlsPort(primary));
            primary.expect("SET a 1 -> +OK\nWAIT 1 0 -> :1\nCLIENT KILL TYPE replica -> :1\nINCR a -> :2");
            awaitInfo(primary, "sync_partial_ok", 1);
            awaitCatchUp(primary, replica);
            assertThat(replica.ask("DEBUG DIGEST")).isEqualTo(primary.ask("DEBUG DIGEST"));
            assertThat(info(primary, "slave0")).contains("port=" + tlsPort(replica));
        }
    }

    @Test
    void aPrimaryOfAnotherAuthorityIsNotFollowed() {
        try (TestServer first = startWithTls(new Authority(directory, "one"));
                TestServer second = startWithTls(new Authority(directory, "other"))) {
            RespClient primary = first.connect();
            primary.expect("CONFIG SET tls-auth-clients no -> +OK");
            assertTurnedAway(primary, second.connect(), tlsPort(primary));
        }
    }

    @Test
    void aReplicaLogsInAsItsMasteruser() {
        try (TestServer first = new TestServer("repl-diskless-sync-delay", "0");
                TestServer second = new TestServer("masteruser", "copier", "masterauth", "wrong")) {
            RespClient primary = first.connect();
            RespClient replica = second.connect();
            primary.expect("""
                    ACL SETUSER copier on >right +psync +replconf +ping -> +OK
                    CONFIG SET requirepass wrong -> +OK
                    SET a 1 -> +OK""");
            assertTurnedAway(primary, replica, first.port());
            replica.expect("CONFIG SET masterauth right -> +OK");
            awaitInfo(replica, "master_link_status", "up");
            primary.expect("INCR a -> :2\nWAIT 1 0 -> :1");
            replica.expect("GET a -> 2");
            assertThat(primary.ask("CLIENT LIST TYPE replica")).contains("user=copier");
        }
    }

    private static void assertTurnedAway(RespClient primary, RespClient replica, int port) {
        replica.call("REPLICAOF", "127.0.0.1", port);
        TestServer.await("it tries again", () -> Long.parseLong(info(replica, "master_total_sync_attempts")) > 1);
        assertThat(info(replica, "master_link_status")).isEqualTo("down");
        assertThat(info(primary, "sync_full")).isEqualTo("0");
    }

    private static int tlsPort(RespClient server) {
        return (int) server.call("CONFIG", "GET", "tls-port").get(1).integer();
    }

    private static TestServer startWithTls(Authority authority) {
        Stream<String> own = Stream.of(
                "tls-port", Integer.toString(TestServer.freePort()),
                "tls-replication", "yes",
                "repl-diskless-sync-delay", "0",
                "enable-debug-command", "yes");
        return new TestServer(Stream.concat(authority.settings().stream(), own).toArray(String[]::new));
    }
}
