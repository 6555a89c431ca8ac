package dev.cinnabar.replication;

import static dev.cinnabar.testing.Replicas.awaitCatchUp;
import static dev.cinnabar.testing.Replicas.awaitInfo;
import static dev.cinnabar.testing.Replicas.follow;
import static dev.cinnabar.testing.Replicas.info;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.testing.RespClient;
import dev.cinnabar.testing.TestServer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ReplicationTest {
    private final TestServer first = new TestServer("repl-diskless-sync-delay", "0", "enable-debug-command", "yes");
    private final TestServer second = new TestServer("repl-diskless-sync-delay", "0", "enable-debug-command", "yes");
    private final RespClient primary = first.connect();
    private final RespClient replica = second.connect();

    @AfterEach
    void stop() {
        try (first) {
            second.close();
        }
    }

    @Test
    void aReplicaGetsTheDataAndThenTheWrites() {
        primary.call("DEBUG", "POPULATE", 20_000, "key", 50);
        primary.call("FUNCTION", "LOAD", "#!lua name=lib\nredis.register_function('f', function() return 1 end)");
        follow(replica, first.port());
        primary.expect("""
                SELECT 3 -> +OK
                SET k v -> +OK
                WAIT 1 0 -> :1""");
        replica.expect("""
                DBSIZE -> :20000
                SELECT 3 -> +OK
                GET k -> v
                SET k w -> -READONLY You can't write against a read only replica.
                FCALL f 0 -> -READONLY You can't write against a read only replica.""");
        awaitCatchUp(primary, replica);
        String offset = info(primary, "master_repl_offset");
        assertThat(replica.ask("ROLE")).isEqualTo("[slave, 127.0.0.1, :%d, connected, :%s]", first.port(), offset);
        assertThat(primary.ask("ROLE")).startsWith("[master, :%s, [[127.0.0.1, %d, ".formatted(offset, second.port()));
        assertThat(replica.call("HELLO").field("role")).hasToString("replica");
        assertThat(replica.ask("CLIENT LIST TYPE master")).contains("flags=M ").hasLineCount(1);
        assertThat(primary.ask("CLIENT LIST TYPE replica")).contains("flags=S ").hasLineCount(1);
        assertThat(replica.ask("CONFIG GET replicaof")).isEqualTo("[replicaof, 127.0.0.1 %d]", first.port());
        assertThat(replica.ask("DEBUG DIGEST")).isEqualTo(primary.ask("DEBUG DIGEST"));
    }

    @Test
    void aDroppedLinkResumesInItsDatabase() {
        follow(replica, first.port());
        primary.call("SELECT", 5);
        for (int round = 1; round <= 2; round++) {
            primary.call("INCR", "n");
            awaitCatchUp(primary, replica);
            assertThat(round == 1 ? primary.ask("CLIENT KILL TYPE replica") : replica.ask("CLIENT KILL TYPE master"))
                    .isEqualTo(":1");
            primary.call("INCR", "n");
            awaitInfo(primary, "sync_partial_ok", round);
        }
        awaitCatchUp(primary, replica);
        replica.expect("SELECT 5 -> +OK\nGET n -> 4");
        assertThat(info(primary, "sync_full")).isEqualTo("1");
    }

    @Test
    void aReplicaNeverShowsHalfATransactionOrScript() {
        follow(replica, first.port());
        RespClient other = first.connect();
        for (int i = 0; i < 2000; i++) {
            primary.queue("MULTI");
            primary.queue("INCR", "a");
            primary.queue("INCR", "b");
            primary.queue("EXEC");
            other.queue("EVAL", "redis.call('incr', 'b') redis.call('incr', 'a')", 0);
        }
        primary.flush();
        other.flush();
        RespClient reader = second.connect();
        TestServer.await("all has arrived", () -> {
            var pair = reader.call("MGET", "a", "b");
            assertThat(pair.get(0)).isEqualTo(pair.get(1));
            return "4000".equals(pair.get(0).text());
        });
    }

    @Test
    void aReplicaHidesDeadKeysAndFieldsUntilItsPrimaryDeletesThem() {
        follow(replica, first.port());
        second.skipMillis(200_000);
        primary.expect("""
                SET k 1 EX 100 -> +OK
                INCR k -> :2
                HSETEX h EX 100 FIELDS 1 f 1 -> :1
                HINCRBY h f 1 -> :2
                WAIT 1 0 -> :1""");
        replica.expect("GET k -> nil\nHGET h f -> nil\nDBSIZE -> :2");
        primary.expect("PERSIST k -> :1\nHPERSIST h FIELDS 1 f -> [:1]\nWAIT 1 0 -> :1");
        replica.expect("GET k -> 2\nHGET h f -> 2");
    }

    @Test
    void aWritableReplicaExpiresOnlyItsOwnKeys() {
        follow(replica, first.port());
        primary.expect("SET theirs 1 EX 100 -> +OK\nWAIT 1 0 -> :1");
        replica.expect("CONFIG SET replica-read-only no -> +OK\nSET own 1 EX 100 -> +OK");
        second.skipMillis(200_000);
        awaitInfo(replica, "slave_expires_tracked_keys", 0);
        replica.expect("DBSIZE -> :1\nDEBUG DIGEST-VALUE own -> [+" + "0".repeat(40) + "]");
    }

    @Test
    void aDemotionReleasesBlockedClients() {
        RespClient popper = second.connect();
        RespClient waiter = second.connect();
        popper.send("BLPOP", "list", 0);
        waiter.send("WAIT", 1, 0);
        second.awaitWaiters(2);
        follow(replica, first.port());
        for (RespClient client : new RespClient[] {popper, waiter}) {
            assertThat(client.read().text()).startsWith("UNBLOCKED force unblock");
            assertThat(client.isClosedByServer()).isTrue();
        }
    }

    @Test
    void aWriteBeforeADemotionInTheSameTransactionIsPartOfTheHistory() {
        follow(replica, first.port());
        replica.expect("MULTI -> +OK\nREPLICAOF NO ONE -> +QUEUED\nEXEC -> [+OK]\nSET new 1 -> +OK");
        primary.expect("""
                MULTI -> +OK
                SET stray 1 -> +QUEUED
                REPLICAOF 127.0.0.1 %d -> +QUEUED
                EXEC -> [+OK, +OK]""".formatted(second.port()));
        awaitCatchUp(/* primary= */ replica, /* replica= */ primary);
        primary.expect("KEYS * -> [new]");
    }

    @Test
    void failoverSwapsRolesAndHoldsWritesMeanwhile() {
        follow(replica, first.port());
        primary.expect("SET k 1 -> +OK\nWAIT 1 0 -> :1\nFAILOVER -> +OK");
        assertThat(primary.ask("SET k 2")).startsWith("-READONLY");
        awaitInfo(primary, "master_failover_state", "no-failover");
        replica.expect("INCR k -> :2\nWAIT 1 0 -> :1");
        primary.expect("GET k -> 2");
        assertThat(info(replica, "sync_full")).isEqualTo("0");
    }

    @Test
    void aBlockedClaimerWritesNothingDuringAPause() {
        RespClient claimer = first.connect();
        primary.expect("XADD s 1-1 f v -> 1-1\nXGROUP CREATE s g 0 -> +OK");
        claimer.queue("XREADGROUP", "GROUP", "g", "first", "STREAMS", "s", ">");
        claimer.send("XREADGROUP", "GROUP", "g", "second", "BLOCK", 0, "CLAIM", 200, "STREAMS", "s", ">");
        claimer.read();
        primary.call("CLIENT", "PAUSE", 60_000, "WRITE");
        String owners = primary.ask("XPENDING s g");
        primary.expect("XREAD BLOCK 300 STREAMS idle $ -> *nil");
        String laterOwners = primary.ask("XPENDING s g");
        primary.call("CLIENT", "UNPAUSE");
        assertThat(laterOwners).isEqualTo(owners);
        assertThat(claimer.read().toString()).contains("1-1");
    }

    @Test
    void gatesFollowTheLinks() {
        primary.expect("""
                CONFIG SET min-replicas-to-write 1 -> +OK
                SET k 1 -> -NOREPLICAS Not enough good replicas to write.
                WAIT 1 1 -> :0""");
        follow(replica, first.port());
        awaitInfo(primary, "min_slaves_good_slaves", 1);
        primary.expect("SET k 1 -> +OK\nWAIT 1 0 -> :1\nCONFIG SET requirepass secret -> +OK");
        replica.expect("CONFIG SET replica-serve-stale-data no -> +OK\nGET k -> 1\nCLIENT KILL TYPE master -> :1");
        awaitInfo(replica, "master_link_status", "down");
        assertThat(replica.ask("GET k")).startsWith("-MASTERDOWN");
        assertThat(replica.call("EVAL", "return 1", 0).text()).startsWith("MASTERDOWN");
        replica.call("CONFIG", "SET", "masterauth", "secret");
        awaitInfo(replica, "master_link_status", "up");
        replica.expect("GET k -> 1");
    }

    @Test
    void aShutdownWaitsForALaggingReplicaAndCanBeAborted() {
        follow(replica, first.port());
        replica.call("CLIENT", "PAUSE", 60_000, "WRITE");
        primary.call("SET", "k", 1);
        RespClient stopper = first.connect();
        stopper.send("SHUTDOWN", "NOSAVE");
        first.awaitWaiters(1);
        primary.expect("SHUTDOWN ABORT -> +OK\nSET k 2 -> +OK");
        assertThat(stopper.read().text()).startsWith("ERR Errors trying to SHUTDOWN");
        stopper.send("SHUTDOWN", "NOSAVE");
        first.awaitWaiters(1);
        replica.call("CLIENT", "UNPAUSE");
        TestServer.await("it stops", first.server().lifetime()::isOver);
        replica.expect("GET k -> 2");
    }

    @Test
    void badRequestsAreRefused() {
        primary.expect("""
                REPLICAOF localhost 70000 -> -ERR Invalid master port
                REPLCONF a -> -ERR syntax error
                REPLCONF a b -> -ERR Unrecognized REPLCONF option: a
                PSYNC a b -> -ERR value is not an integer or out of range
                PSYNC a 1 FAILOVER -> -ERR PSYNC FAILOVER can't be sent to a master.
                FAILOVER -> -ERR FAILOVER requires connected replicas.
                FAILOVER ABORT -> -ERR No failover in progress.
                FAILOVER TIMEOUT 0 -> -ERR FAILOVER timeout must be greater than 0
                WAIT 1 -1 -> -ERR timeout is negative
                WAITAOF 2 0 0 -> -ERR value is out of range, value must between 0 and 1
                WAITAOF 0 -1 0 -> -ERR value is out of range, must be positive
                WAITAOF 0 0 0 -> [:0, :0]""");
        assertThat(primary.call("REPLCONF", "ip-address", "a\r\nrole:slave").text())
                .startsWith("ERR Invalid host");
    }
}
