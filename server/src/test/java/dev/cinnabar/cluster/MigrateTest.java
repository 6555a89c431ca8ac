package dev.cinnabar.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.testing.Replicas;
import dev.cinnabar.testing.RespClient;
import dev.cinnabar.testing.TestServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class MigrateTest {
    @AutoClose
    private final TestServer source = new TestServer();

    @AutoClose
    private final TestServer target = new TestServer();

    private final RespClient here = source.connect();
    private final RespClient there = target.connect();

    @Test
    void movesCopiesAndReplaces() {
        expect("""
                MSET a 1 b 2 -> +OK
                PEXPIRE a 5000000 -> :1
                TO none 0 9000 -> +NOKEY
                TO a 3 9000 COPY -> +OK
                TO a 3 9000 -> -ERR Target instance replied with error: BUSYKEY Target key name already exists.
                TO a 3 9000 REPLACE -> +OK
                TO b 3 9000 KEYS b -> -ERR When using MIGRATE KEYS option, the key argument must be set to the empty string
                TO b 3 9000 AUTH -> -ERR syntax error
                TO b 99 9000 -> -ERR Target instance replied with error: ERR DB index is out of range
                MGET a b -> [nil, 2]
                """);
        there.expect("SELECT 3 -> +OK\nGET a -> 1");
        assertThat(there.call("PTTL", "a").integer()).isBetween(4_000_000L, 5_000_000L);
        assertThat(Replicas.info(here, "migrate_cached_sockets")).isEqualTo("1");
    }

    @Test
    void onlyAcceptedKeysLeaveTheSourceAndItsReplica() {
        try (TestServer replica = new TestServer()) {
            RespClient copy = replica.connect();
            here.call("CONFIG", "SET", "repl-diskless-sync-delay", 0);
            Replicas.follow(copy, source.port());
            here.call("MSET", "a", 1, "b", 2, "c", "x".repeat(3_000_000));
            there.call("SET", "b", "taken");
            assertThat(here.call("MIGRATE", "127.0.0.1", target.port(), "", 0, 9000, "KEYS", "a", "b", "c")
                            .text())
                    .contains("BUSYKEY");
            Replicas.awaitCatchUp(here, copy);
            here.expect("KEYS * -> [b]");
            copy.expect("KEYS * -> [b]");
            there.expect("MGET a b -> [1, taken]\nSTRLEN c -> :3000000");
        }
    }

    @Test
    void logsInWithoutShowingThePasswordAndRedials() {
        there.expect("CONFIG SET requirepass hush -> +OK");
        expect("""
                CONFIG SET slowlog-log-slower-than 0 -> +OK
                MSET a 1 b 2 -> +OK
                TO a 0 9000 AUTH hush -> +OK
                """);
        there.expect("CLIENT KILL TYPE normal -> :1");
        expect("TO b 0 9000 AUTH2 default hush -> +OK");
        there.expect("MGET a b -> [1, 2]");
        expect("TO b 0 AUTH hush -> -ERR syntax error");
        assertThat(here.ask("SLOWLOG GET")).contains("(redacted)").doesNotContain("hush");
    }

    @Test
    void aSilentTargetLeavesTheKeyHere() throws IOException {
        try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            here.call("SET", "a", 1);
            assertThat(here.ask("MIGRATE 127.0.0.1 " + silent.getLocalPort() + " a 0 50"))
                    .startsWith("-IOERR");
            here.expect("GET a -> 1");
            assertThat(Replicas.info(here, "migrate_cached_sockets")).isEqualTo("0");
        }
    }

    private void expect(String dialogue) {
        here.expect(dialogue.replace("TO ", "MIGRATE 127.0.0.1 " + target.port() + " "));
    }
}
