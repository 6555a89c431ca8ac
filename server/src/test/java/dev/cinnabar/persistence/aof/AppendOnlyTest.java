package dev.cinnabar.persistence.aof;

import static dev.cinnabar.persistence.aof.Servers.awaitRewrite;
import static dev.cinnabar.persistence.aof.Servers.info;
import static dev.cinnabar.persistence.aof.Servers.rewrite;
import static dev.cinnabar.persistence.aof.Servers.stop;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.disk.DiskFile;
import dev.cinnabar.persistence.Samples;
import dev.cinnabar.testing.RespClient;
import dev.cinnabar.testing.SimulatedDisk;
import dev.cinnabar.testing.SimulatedDisk.Step;
import dev.cinnabar.testing.TestServer;
import java.io.IOException;
import java.nio.channels.ClosedByInterruptException;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The append-only file of a running server. */
class AppendOnlyTest {
    private final SimulatedDisk disk = new SimulatedDisk();
    private final CompletableFuture<Void> stalled = new CompletableFuture<>();
    private final CompletableFuture<Void> released = new CompletableFuture<>();
    private Path directory;
    private TestServer server;
    private RespClient client;

    @BeforeEach
    void start(@TempDir Path temporary) throws IOException {
        directory = temporary.toRealPath();
        server = Servers.start(disk, directory, "enable-protected-configs", "yes");
        client = server.connect();
    }

    @AfterEach
    void end() {
        released.complete(null);
        stop(server);
    }

    @ParameterizedTest
    @ValueSource(strings = {"yes", "no"})
    void everyTypeSurvivesTheLogAndARewrite(String preamble) {
        List<String> keys = Samples.fill(client);
        client.call("FUNCTION", "LOAD", "#!lua name=lib\nredis.register_function('one', function() return 1 end)");
        client.expect("BF.ADD filter x -> :1\nPEXPIREAT list 4000000000000 -> :1");
        String digest = client.ask("DEBUG DIGEST-VALUE list tree chain table-hash stream");
        restart();
        assertThat(client.ask("DEBUG DIGEST-VALUE list tree chain table-hash stream"))
                .isEqualTo(digest);
        List<String> before = describe(keys);
        client.call("CONFIG", "SET", "aof-use-rdb-preamble", preamble);
        rewrite(client);
        assertThat(files())
                .containsExactly(
                        "appendonly.aof.2.base." + (preamble.equals("yes") ? "rdb" : "aof"),
                        "appendonly.aof.2.incr.aof",
                        "appendonly.aof.manifest");
        client.expect("DEBUG LOADAOF -> +OK");
        assertSame(keys, before);
        restart();
        assertSame(keys, before);
        client.expect("FCALL one 0 -> :1\nBF.EXISTS filter x -> :1\nPEXPIRETIME list -> :4000000000000");
    }

    @Test
    void replayRevivesNoKeyWhoseDeadlinePassedMeanwhile() {
        server.skipMillis(-60_000);
        client.expect("SET early 1 PX 30000 -> +OK\nHSET hash a 1 b 1 -> :2\nHPEXPIRE hash 30000 FIELDS 1 a -> [:1]");
        client.expect("SET saved 1 PX 30000 -> +OK");
        rewrite(client);
        client.expect("INCR early -> :2\nHINCRBY hash a 1 -> :2\nPERSIST saved -> :1");
        restart();
        client.expect("GET early -> nil\nHGETALL hash -> [b, 1]\nGET saved -> 1");
    }

    @Test
    void aReloadIsNotLoggedAndKeepsTheLogInStep() {
        client.expect("DEBUG SET-ACTIVE-EXPIRE 0 -> +OK\nSET dead 5 PX 30000 -> +OK");
        server.skipMillis(60_000);
        client.expect("DEBUG RELOAD -> +OK\nINCR dead -> :1");
        restart();
        client.expect("GET dead -> 1");
    }

    @Test
    void replayIgnoresTheLimitOnWhatClientsMayBuild() {
        client.expect("SETRANGE text 2000000 x -> :2000001\nAPPEND text y -> :2000002\nSETBIT bits 16000000 1 -> :0");
        restart("proto-max-bulk-len", "1mb");
        client.expect("STRLEN text -> :2000002\nBITCOUNT bits -> :1");
    }

    @Test
    void whatAStartLoadedSurvivesAPowerCut() throws IOException {
        stop(server);
        byte[] unsynced = Servers.commands("SET a 1");
        try (DiskFile file = disk.openToAppend(directory.resolve("appendonlydir/appendonly.aof.1.incr.aof"))) {
            file.writeFully(unsynced, 0, unsynced.length);
        }
        server = Servers.start(disk, directory, "appendfsync", "always");
        server.connect().expect("GET a -> 1");
        SimulatedDisk survivor = disk.afterPowerCut(new Random(1));
        stop(server);
        server = Servers.start(survivor, directory);
        server.connect().expect("GET a -> 1");
    }

    @Test
    void aSyncCountsThoughTheRewriteThatItAlsoCoveredHasFailed() {
        client.expect("CONFIG SET appendfsync always -> +OK");
        AtomicInteger draftSyncs = new AtomicInteger();
        CompletableFuture<Void> draftCounts = new CompletableFuture<>();
        disk.setHook((step, path) -> {
            if (step != Step.SYNC || !path.toString().endsWith("incr.aof")) {
                return;
            }
            if (path.toString().contains(".2.") && draftSyncs.incrementAndGet() == 2) {
                draftCounts.complete(null);
                stalled.join();
                throw new IOException("Input/output error");
            } else if (draftCounts.isDone()) {
                stalled.complete(null);
                released.join();
            }
        });
        client.call("BGREWRITEAOF");
        draftCounts.join();
        client.send("SET", "a", "1");
        TestServer.await("the rewrite has failed", () -> progressSays("aof_last_bgrewrite_status", "err"));
        released.complete(null);
        assertThat(client.read()).hasToString("+OK");
    }

    @Test
    void itCanBeTurnedOffAndOn() {
        client.expect("SET a 1 -> +OK\nCONFIG SET appendonly no -> +OK\nSET a 2 -> +OK");
        TestServer.await("the log is off", () -> !server.server().writeLog().isOn());
        client.expect("DEBUG LOADAOF -> +OK\nINCRBY a 5 -> :6\nCONFIG SET appendonly yes -> +OK\nINCR a -> :7");
        awaitRewrite(client);
        client.expect("INCR a -> :8");
        restart();
        client.expect("GET a -> 8");
    }

    @Test
    void clientsDoNotWaitForARewriteAndTurningItOffCancelsOne() {
        stallAt(Step.SYNC, "base.rdb");
        client.expect("SET a 1 -> +OK\nBGREWRITEAOF -> +Background append only file rewriting started");
        stalled.join();
        client.expect("BGREWRITEAOF -> -ERR Background append only file rewriting already in progress");
        client.expect("INCR a -> :2\nCONFIG SET appendonly no -> +OK");
        released.complete(null);
        TestServer.await("its files are gone", () -> files().size() == 3);
        restart();
        client.expect("GET a -> 2");
    }

    @Test
    void growthStartsARewrite() {
        client.expect("CONFIG SET auto-aof-rewrite-min-size 10kb -> +OK");
        client.call("SET", "a", "x".repeat(11_000));
        TestServer.await("it is rewritten", () -> files().contains("appendonly.aof.2.base.rdb"));
    }

    @Test
    void growthBeforeARestartCountsTowardsARewrite() {
        client.call("SET", "a", "x".repeat(11_000));
        restart("auto-aof-rewrite-min-size", "10kb");
        TestServer.await("it is rewritten", () -> files().contains("appendonly.aof.2.base.rdb"));
    }

    @Test
    void historyIsKeptOnRequest() {
        client.expect("CONFIG SET aof-disable-auto-gc yes -> +OK");
        rewrite(client);
        assertThat(files()).hasSize(5);
        client.expect("CONFIG SET aof-disable-auto-gc no -> +OK");
        assertThat(files()).hasSize(3);
    }

    @Test
    void timestampsStandBetweenCommands() throws IOException {
        client.expect("CONFIG SET aof-timestamp-enabled yes -> +OK\nSET a 1 -> +OK");
        server.skipMillis(1000);
        client.expect("DEL a -> :1");
        assertThat(new String(disk.contents(directory.resolve("appendonlydir/appendonly.aof.1.incr.aof")), ISO_8859_1))
                .matches("(?s)#TS:\\d+\r\n\\*2.*SET.*1\r\n#TS:\\d+\r\n\\*2\r\n\\$3\r\nDEL.*");
    }

    @Test
    void aFullDiskRefusesWritesServesReadsAndRecovers() throws IOException {
        client.expect("SET a 1 -> +OK");
        Path increment = directory.resolve("appendonlydir/appendonly.aof.1.incr.aof");
        byte[] whole = disk.contents(increment);
        disk.setFreeBytes(10);
        RespClient writer = server.connect();
        writer.send("SET", "b", "2");
        TestServer.await("the write has failed", () -> info(client).contains("aof_last_write_status:err"));
        client.expect("GET a -> 1\nSET c 3 -> -MISCONF Errors writing to the AOF file: No space left on device");
        assertThat(writer.socket().getInputStream().available()).isZero();
        disk.setFreeBytes(0);
        TestServer.await("no part of it is in the file", () -> sizeOf(increment) == whole.length);
        disk.setFreeBytes(1000);
        assertThat(writer.read()).hasToString("+OK");
        client.expect("SET c 3 -> +OK");
        restart();
        client.expect("MGET a b c -> [1, 2, 3]");
    }

    @Test
    void aFileThatAnInterruptHasClosedIsReplacedAndNotWrittenAgain() {
        AtomicInteger writes = new AtomicInteger();
        disk.setHook((step, path) -> {
            if (step == Step.WRITE && path.toString().endsWith("1.incr.aof") && writes.incrementAndGet() == 1) {
                throw new ClosedByInterruptException();
            }
        });
        client.expect("SET a 1 -> +OK");
        assertThat(writes).hasValue(1);
        restart();
        client.expect("GET a -> 1");
    }

    @Test
    void everysecHoldsRepliesOnceASyncIsTwoSecondsLate() throws IOException {
        stallAt(Step.SYNC, "incr.aof");
        client.expect("SET a 1 -> +OK");
        server.skipMillis(2000);
        stalled.join();
        client.send("SET", "a", "2");
        TestServer.await("it counts as delayed", () -> progressSays("aof_delayed_fsync", 1L));
        assertThat(client.socket().getInputStream().available()).isZero();
        released.complete(null);
        assertThat(client.read()).hasToString("+OK");
    }

    @Test
    void alwaysCanBeWaivedDuringARewrite() {
        client.expect("CONFIG SET appendfsync always no-appendfsync-on-rewrite yes -> +OK");
        stallAt(Step.SYNC, "");
        client.call("BGREWRITEAOF");
        stalled.join();
        client.expect("SET a 1 -> +OK");
    }

    @Test
    void theDirectoryStaysWhileItIsOn(@TempDir Path other) {
        assertThat(client.call("CONFIG", "SET", "dir", other).text())
                .endsWith("dir cannot change while appendonly is yes");
    }

    private boolean progressSays(String field, Object value) {
        boolean[] found = {false};
        AppendOnly.of(server.server()).report((name, actual) -> found[0] |= name.equals(field) && actual.equals(value));
        return found[0];
    }

    private void stallAt(Step wanted, String suffix) {
        disk.setHook((step, path) -> {
            if (step == wanted && path.toString().endsWith(suffix)) {
                stalled.complete(null);
                released.join();
            }
        });
    }

    private void restart(String... settings) {
        stop(server);
        server = Servers.start(disk, directory, settings);
        client = server.connect();
    }

    private List<String> describe(List<String> keys) {
        return keys.stream().map(key -> Samples.describe(client, key)).toList();
    }

    private void assertSame(List<String> keys, List<String> before) {
        for (int index = 0; index < keys.size(); index++) {
            String now = Samples.describe(client, keys.get(index));
            if (keys.get(index).equals("timed-hash")) { // Commands do not keep the order of fields with one deadline.
                assertThat(now.split(", ", -1))
                        .containsExactlyInAnyOrder(before.get(index).split(", ", -1));
            } else {
                assertThat(now).as(keys.get(index)).isEqualTo(before.get(index));
            }
        }
    }

    private long sizeOf(Path file) {
        try {
            return disk.contents(file).length;
        } catch (IOException missing) {
            return -1;
        }
    }

    private List<String> files() {
        return disk.list(directory.resolve("appendonlydir")).stream()
                .map(path -> path.getFileName().toString())
                .toList();
    }
}
