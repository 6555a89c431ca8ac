package dev.cinnabar.persistence;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.Cinnabar;
import dev.cinnabar.persistence.loading.Loading;
import dev.cinnabar.persistence.snapshots.Snapshot;
import dev.cinnabar.persistence.snapshots.Snapshots;
import dev.cinnabar.testing.RespClient;
import dev.cinnabar.testing.SimulatedDisk;
import dev.cinnabar.testing.SimulatedDisk.Step;
import dev.cinnabar.testing.TestServer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SavesTest {
    private static final long SEED = 11;

    private final SimulatedDisk disk = new SimulatedDisk();
    private final CompletableFuture<String> diskGoesOn = new CompletableFuture<>();
    private Path directory;
    private TestServer server;
    private RespClient client;

    @BeforeEach
    void start(@TempDir Path temporary) throws IOException {
        directory = temporary.toRealPath();
        server = serverOn(disk);
        client = server.connect();
    }

    @AfterEach
    void close() {
        diskGoesOn.complete("");
        server.close();
    }

    private TestServer serverOn(SimulatedDisk files) {
        return new TestServer(files, "dir", directory.toString(), "appendonly", "no", "enable-debug-command", "yes");
    }

    private String afterPowerCut(String question) {
        try (TestServer next = serverOn(disk.afterPowerCut(new Random(SEED)))) {
            return next.connect().ask(question);
        }
    }

    private String info(String field) {
        return client.call("INFO", "persistence").text().replaceFirst("(?s).*\n" + field + ":(\\S*).*", "$1");
    }

    private void stallDisk() {
        disk.setHook((_, _) -> diskGoesOn.join());
    }

    private void awaitSave() {
        TestServer.await("the save ends", () -> info("rdb_bgsave_in_progress").equals("0"));
    }

    @Test
    void aBackgroundSaveHoldsTheInstantOfItsCommandAndDelaysNobody() {
        stallDisk();
        client.expect("""
                MSET a 1 b 1 -> +OK
                BGSAVE -> +Background saving started
                SET a 2 -> +OK
                BGSAVE SCHEDULE -> -ERR Background save already in progress
                SAVE -> -ERR Background save already in progress
                BGSAVE now -> -ERR syntax error""");
        assertThat(info("rdb_changes_since_last_save")).isEqualTo("3");
        assertThat(info("current_save_keys_total")).isEqualTo("2");
        server.skipMillis(100_000);
        long started = client.call("LASTSAVE").integer();
        diskGoesOn.complete("");
        awaitSave();
        assertThat(info("rdb_changes_since_last_save")).isEqualTo("1");
        assertThat(client.call("LASTSAVE").integer()).isGreaterThanOrEqualTo(started + 100);
        assertThat(afterPowerCut("MGET a b")).isEqualTo("[1, 1]");
    }

    @Test
    void aSaveInsideATransactionHoldsAllOfIt() {
        client.expect("""
                MULTI -> +OK
                BGSAVE -> +QUEUED
                SET a 1 -> +QUEUED
                EXEC -> [+Background saving scheduled, +OK]""");
        awaitSave();
        assertThat(afterPowerCut("GET a")).isEqualTo("1");
    }

    @Test
    void aSaveWaitsForAnotherSnapshotOnlyIfScheduled() {
        stallDisk();
        Snapshots.of(server.server()).take(new Snapshot(directory.resolve("other")));
        assertThat(client.ask("BGSAVE")).startsWith("-ERR Another child process is active");
        assertThat(client.ask("BGSAVE SCHEDULE")).isEqualTo("+Background saving scheduled");
        client.ask("SET a 1");
        diskGoesOn.complete("");
        TestServer.await(
                "it has saved", () -> info("rdb_changes_since_last_save").equals("0"));
        assertThat(afterPowerCut("GET a")).isEqualTo("1");
    }

    @Test
    void aSaveWhoseTurnComesDuringALoadIsDropped() {
        stallDisk();
        Snapshots.of(server.server()).take(new Snapshot(directory.resolve("other")));
        client.ask("BGSAVE SCHEDULE");
        Loading.of(server.server()).begin(0);
        diskGoesOn.complete("");
        TestServer.await(
                "both are over",
                () -> !Snapshots.of(server.server()).isBusy()
                        && info("rdb_saves").equals("1"));
        awaitSave();
        Loading.of(server.server()).end();
        assertThat(disk.exists(directory.resolve("dump.rdb"))).isFalse();
    }

    @Test
    void aSavePointNeedsBothItsSecondsAndItsChanges() {
        client.call("CONFIG", "SET", "save", "1000 1 100 3");
        client.ask("MSET a 1 b 1");
        server.skipMillis(200_000);
        Saves.of(server.server()).tick();
        assertThat(info("rdb_bgsave_in_progress") + info("rdb_saves")).isEqualTo("00");
        client.ask("SET c 1");
        TestServer.await(
                "it has saved", () -> info("rdb_changes_since_last_save").equals("0"));
        assertThat(afterPowerCut("DBSIZE")).isEqualTo(":3");
    }

    @Test
    void aFullDiskStopsWritesUntilASaveSucceedsUnaided() {
        client.ask("DEBUG POPULATE 10000");
        disk.setFreeBytes(1000);
        client.ask("BGSAVE");
        awaitSave();
        assertThat(info("rdb_last_bgsave_status")).isEqualTo("err");
        assertThat(disk.list(directory)).noneMatch(file -> file.toString().contains("temp"));
        assertThat(List.of(
                        client.ask("SET a 1"), client.ask("PING"), client.ask("EVAL return(redis.call('del','a')) 0")))
                .allMatch(reply -> reply.startsWith("-MISCONF"));
        client.expect("""
                GET key:1 -> value:1
                CONFIG SET stop-writes-on-bgsave-error no -> +OK
                SET a 1 -> +OK
                CONFIG SET stop-writes-on-bgsave-error yes -> +OK""");
        assertThat(client.ask("SAVE")).startsWith("-ERR Failed saving the DB: ");
        assertThat(client.ask("SHUTDOWN")).startsWith("-ERR Errors trying to SHUTDOWN");
        disk.setFreeBytes(1 << 30);
        server.skipMillis(5000);
        TestServer.await("writes work again", () -> client.ask("PING").equals("+PONG"));
        assertThat(afterPowerCut("DBSIZE")).isEqualTo(":10001");
    }

    @Test
    void aScriptThatHasWrittenIsNotStoppedHalfWayByAFailedSave() {
        disk.setHook((_, _) -> {
            diskGoesOn.join();
            throw new IOException("Input/output error");
        });
        client.ask("BGSAVE");
        client.send("EVAL", """
                redis.call('set', 'a', 1)
                repeat until redis.call('info', 'persistence'):find('rdb_last_bgsave_status:err')
                return redis.call('set', 'b', 1)""", "0");
        TestServer.await("it has written", () -> Saves.of(server.server()).changesEver() > 0);
        diskGoesOn.complete("");
        assertThat(client.read()).hasToString("+OK");
    }

    @Test
    void whicheverCallFailsOrThePowerGoesAtTheFileIsAWholeOne() {
        client.ask("SETRANGE giant 2500000 x");
        client.ask("INCR saves");
        client.ask("SAVE");
        Random random = new Random(SEED);
        List<SimulatedDisk> crashed = new CopyOnWriteArrayList<>();
        String reply = "";
        for (int failing = 1; !reply.equals("+OK"); failing++) {
            AtomicInteger left = new AtomicInteger(failing);
            disk.setHook((step, _) -> {
                if ((step != Step.WRITE || random.nextInt(8) == 0) && left.decrementAndGet() == 0) {
                    crashed.add(disk.afterPowerCut(random));
                    throw new IOException("planted");
                }
            });
            client.ask("INCR saves");
            reply = client.ask("SAVE");
        }
        assertThat(afterPowerCut("GET saves")).isEqualTo(client.ask("GET saves"));
        assertThat(crashed).hasSizeGreaterThan(5).allSatisfy(files -> {
            try (TestServer next = serverOn(files)) {
                assertThat(next.connect().ask("STRLEN giant"))
                        .as("seed %d", SEED)
                        .isEqualTo(":2500001");
            }
        });
    }

    @Test
    void flushallCancelsABackgroundSaveAndEmptiesTheFile() {
        client.ask("DEBUG POPULATE 100");
        client.ask("SAVE");
        client.ask("CONFIG SET rdb-key-save-delay 100000000");
        client.ask("BGSAVE");
        client.ask("FLUSHALL");
        assertThat(info("rdb_bgsave_in_progress")).isEqualTo("0");
        TestServer.await(
                "it has saved", () -> info("rdb_changes_since_last_save").equals("0"));
        assertThat(afterPowerCut("DBSIZE")).isEqualTo(":0");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "FLUSHALL -> +OK",
                "FLUSHALL ASYNC -> +OK",
                "MULTI -> +OK\nFLUSHALL -> +QUEUED\nEXEC -> [+OK]",
                "EVAL redis.call('flushall') 0 -> nil"
            })
    void anAcknowledgedFlushallOutlivesAPowerCut(String dialogue) {
        client.expect("DEBUG POPULATE 20000 -> +OK\nSAVE -> +OK");
        disk.setHook((_, _) -> LockSupport.parkNanos(20_000_000));
        client.expect(dialogue);
        assertThat(afterPowerCut("DBSIZE")).isEqualTo(":0");
        client.expect("PING -> +PONG");
    }

    @Test
    void flushesShareTheSaveThatIsWaitingForItsTurn() {
        stallDisk();
        List<RespClient> flushers = Stream.generate(server::connect).limit(20).toList();
        for (int round = 0; round < flushers.size(); round++) {
            flushers.get(round).expect("MULTI -> +OK\nFLUSHALL -> +QUEUED\nSET a " + round + " -> +QUEUED");
            flushers.get(round).send("EXEC");
            String value = Integer.toString(round);
            TestServer.await("it has run", () -> client.ask("GET a").equals(value));
        }
        diskGoesOn.complete("");
        flushers.forEach(flusher -> assertThat(flusher.read()).hasToString("[+OK, +OK]"));
        TestServer.await(
                "it has saved", () -> info("rdb_changes_since_last_save").equals("0"));
        client.expect("SAVE -> +OK"); // It comes after all that are queued.
        assertThat(Integer.parseInt(info("rdb_saves"))).isBetween(2, 4);
    }

    @Test
    void shutdownSavesWhatCameAfterASaveThatIsUnderWay() {
        client.ask("DEBUG POPULATE 100");
        client.ask("CONFIG SET rdb-key-save-delay 100000000");
        client.ask("BGSAVE");
        client.ask("CONFIG SET rdb-key-save-delay 0");
        client.ask("SET a 1");
        client.send("SHUTDOWN");
        assertThat(server.server().lifetime().await()).isNull();
        assertThat(afterPowerCut("DBSIZE")).isEqualTo(":101");
    }

    @Test
    void onlyTheWritersOfAGiantValueWaitForTheDisk() {
        client.ask("SETRANGE giant 8000000 x");
        stallDisk();
        client.ask("BGSAVE");
        RespClient writer = server.connect();
        writer.send("APPEND", "giant", "y");
        client.expect("""
                SET other 1 -> +OK
                STRLEN giant -> :8000001
                EVAL return(redis.call('append','giant','z')) 0 -> :8000002""");
        assertThat(writer.read().integer()).isEqualTo(8_000_003);
        diskGoesOn.complete("");
        awaitSave();
        assertThat(afterPowerCut("GETRANGE giant 8000000 -1")).isEqualTo("x");
    }

    @Test
    void aStreamedFileOnlyGrowsAndLoads() throws Exception {
        client.ask("HSETEX newer-than-the-header EX 1000 FIELDS 1 f v");
        client.ask("DEBUG POPULATE 20000");
        Path file = directory.resolve("dump.rdb");
        ByteArrayOutputStream sent = new ByteArrayOutputStream();
        Snapshot snapshot = new Snapshot(file).streamedTo(Channels.newChannel(sent));
        Snapshots.of(server.server()).take(snapshot);
        assertThat(snapshot.result().get(60, SECONDS)).isEqualTo(sent.size());
        disk.put(file, sent.toByteArray());
        client.expect("""
                DEBUG RELOAD NOSAVE -> +OK
                DBSIZE -> :20001""");
    }

    @Test
    void anEmbeddedServerKeepsItsDataOnlyIfItHasADirectory() {
        Cinnabar.Builder builder = Cinnabar.embedded().directory(directory).set("appendonly", "no");
        for (int life = 1; life <= 2; life++) {
            try (Cinnabar embedded = builder.start();
                    RespClient user = new RespClient(embedded.port())) {
                assertThat(user.call("INCR", "lives").integer()).isEqualTo(life);
            }
        }
        try (Cinnabar embedded = Cinnabar.embedded().start();
                RespClient user = new RespClient(embedded.port())) {
            assertThat(user.call("CONFIG", "GET", "save").texts()).containsExactly("save", "");
            assertThat(user.ask("SAVE")).contains("no directory");
        }
    }
}
