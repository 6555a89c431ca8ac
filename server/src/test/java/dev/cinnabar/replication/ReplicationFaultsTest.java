package dev.cinnabar.replication;

import static dev.cinnabar.testing.Replicas.awaitCatchUp;
import static dev.cinnabar.testing.Replicas.awaitInfo;
import static dev.cinnabar.testing.Replicas.follow;
import static dev.cinnabar.testing.Replicas.info;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.commands.Server;
import dev.cinnabar.net.Address;
import dev.cinnabar.net.Requests;
import dev.cinnabar.persistence.aof.Servers;
import dev.cinnabar.testing.RespClient;
import dev.cinnabar.testing.SimulatedDisk;
import dev.cinnabar.testing.TestServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReplicationFaultsTest {
    private static final String SMALL_LIMIT = "replica 1mb 0 0";

    private final Deque<TestServer> servers = new ArrayDeque<>();

    @TempDir
    Path primaryFiles;

    @TempDir
    Path replicaFiles;

    @AfterEach
    void stop() {
        servers.forEach(TestServer::close);
    }

    @Test
    void whatAStalledReplicaLacksWaitsOnDisk() {
        TestServer server = start(primaryFiles, "client-output-buffer-limit", SMALL_LIMIT);
        RespClient primary = server.connect();
        RespClient replica = start(replicaFiles).connect();
        follow(replica, server.port());
        replica.call("CLIENT", "PAUSE", 60_000, "WRITE");
        writeUntil(primary, "repl_spilled_bytes", 4 << 20);
        primary.call("SET", "larger than the backlog and the limit", noise(3 << 20));
        replica.call("CLIENT", "UNPAUSE");
        awaitCatchUp(primary, replica);
        assertThat(replica.ask("DEBUG DIGEST")).isEqualTo(primary.ask("DEBUG DIGEST"));
        assertThat(info(primary, "sync_full")).isEqualTo("1");
        assertThat(info(primary, "sync_partial_ok")).isEqualTo("0");
        awaitInfo(primary, "repl_spilled_bytes", 0);
        assertThat(files(primaryFiles)).noneMatch(name -> name.startsWith("temp"));
    }

    @Test
    void aReplicaIsDroppedPastTheSpillLimit() {
        TestServer server = start(primaryFiles, "client-output-buffer-limit", SMALL_LIMIT, "repl-spill-limit", "1mb");
        RespClient primary = server.connect();
        server.connect().send("SYNC");
        awaitInfo(primary, "connected_slaves", 1);
        writeUntil(primary, "client_output_buffer_limit_disconnections", 1);
        assertThat(info(primary, "connected_slaves")).isEqualTo("0");
    }

    @Test
    void aReplicaThatTakesBytesButSaysNothingIsNoGoodReplica() {
        TestServer server = start(null, "min-replicas-max-lag", "1");
        RespClient primary = server.connect();
        RespClient mute = server.connect();
        mute.send("PSYNC", "?", -1);
        TestServer.await("it is online", () -> info(primary, "slave0").contains("state=online"));
        primary.call("SET", "k", new byte[16 << 20]);
        primary.call("CONFIG", "SET", "min-replicas-to-write", 1);
        byte[] piece = new byte[20_000];
        TestServer.await("writes are refused", () -> {
            try {
                mute.socket().getInputStream().readNBytes(piece.length);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            return primary.call("SET", "k", piece).text().startsWith("NOREPLICAS");
        });
    }

    @Test
    void replicasShareASnapshotAndWritesDuringItCauseNoSecond() {
        TestServer server = start(
                primaryFiles,
                "client-output-buffer-limit",
                SMALL_LIMIT,
                "repl-diskless-sync-delay",
                "100",
                "repl-diskless-sync-max-replicas",
                "2",
                "rdb-key-save-delay",
                "5000");
        RespClient primary = server.connect();
        primary.call("DEBUG", "POPULATE", 200);
        List<RespClient> replicas =
                List.of(start(replicaFiles).connect(), start(null).connect());
        replicas.forEach(replica -> replica.call("REPLICAOF", "127.0.0.1", server.port()));
        replicas.forEach(replica -> awaitInfo(replica, "master_sync_in_progress", 1));
        writeUntil(primary, "master_repl_offset", 4 << 20);
        for (RespClient replica : replicas) {
            awaitCatchUp(primary, replica);
            assertThat(replica.ask("DEBUG DIGEST")).isEqualTo(primary.ask("DEBUG DIGEST"));
        }
        assertThat(info(primary, "sync_full")).isEqualTo("2");
    }

    @Test
    void aBrokenOrCorruptTransferLeavesDataAndFilesWhole() throws IOException {
        RespClient source = start(primaryFiles).connect();
        source.call("SET", "large", noise(1 << 20));
        source.call("SAVE");
        byte[] corrupt = Files.readAllBytes(primaryFiles.resolve("dump.rdb"));
        corrupt[corrupt.length / 2]++;
        RespClient replica = start(replicaFiles).connect();
        replica.expect("SET mine 1 -> +OK\nSAVE -> +OK");
        byte[] saved = Files.readAllBytes(replicaFiles.resolve("dump.rdb"));
        List<String> names = files(replicaFiles);
        for (byte[] sent : List.of(corrupt, Arrays.copyOf(corrupt, 700_000))) {
            sendAsPrimary(replica, corrupt.length, sent);
            replica.expect("KEYS * -> [mine]");
            assertThat(replicaFiles.resolve("dump.rdb")).hasBinaryContent(saved);
            assertThat(files(replicaFiles)).isEqualTo(names);
        }
        replica.expect("REPLICAOF NO ONE -> +OK\nFLUSHALL -> +OK");
        sendAsPrimary(replica, corrupt.length, corrupt);
        TestServer.await("it is empty again", () -> replica.ask("DBSIZE").equals(":0"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"no", "yes"})
    void aSyncThatFailsAfterTheDataIsDroppedLeavesTheFilesWhole(String logging) throws IOException {
        String[] settings = {"appendonly", logging, "save", "1 1"};
        TestServer server = start(replicaFiles, settings);
        RespClient replica = server.connect();
        replica.expect("SET mine 1 -> +OK\nSAVE -> +OK");
        interruptLoad(server, replica);
        replica.send("SHUTDOWN");
        TestServer.await("it stops", server.server().lifetime()::isOver);
        stop(server);

        server = start(replicaFiles, settings);
        replica = server.connect();
        replica.expect("KEYS * -> [mine]");
        interruptLoad(server, replica);
        replica.expect("REPLICAOF NO ONE -> +OK\nSET later 1 -> +OK");
        if (logging.equals("yes")) {
            replica.expect("WAITAOF 1 0 0 -> [:1, :0]");
        }
        replica.send("SHUTDOWN");
        TestServer.await("it stops", server.server().lifetime()::isOver);
        stop(server);
        start(replicaFiles, settings).connect().expect("KEYS * -> [later]");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aPromotedReplicaAcknowledgesNoWriteBeforeItHasANewBase(boolean syncSucceeds) throws IOException {
        SimulatedDisk disk = new SimulatedDisk();
        Path directory = replicaFiles.toRealPath();
        TestServer server = Servers.start(disk, directory, "appendfsync", "always");
        servers.push(server);
        RespClient replica = server.connect();
        replica.expect("SET mine 1 -> +OK");
        AtomicBoolean full = new AtomicBoolean(true);
        CompletableFuture<String> promoted = new CompletableFuture<>();
        disk.setHook((step, path) -> {
            if (step == SimulatedDisk.Step.SYNC && path.toString().contains(".base.")) {
                promoted.join();
                if (full.get()) {
                    throw new IOException("No space left on device");
                }
            }
        });
        if (syncSucceeds) {
            TestServer primary = start(null);
            primary.connect().call("SET", "theirs", 1);
            follow(replica, primary.port());
        } else {
            interruptLoad(server, replica);
        }
        RespClient writer = server.connect();
        writer.expect("REPLICAOF NO ONE -> +OK");
        writer.send("SET", "later", 1);
        TestServer.await("others are served", () -> replica.ask("GET later").equals("1"));
        promoted.complete("");
        TestServer.await("writes are refused", () -> replica.ask("DEL absent").startsWith("-MISCONF"));
        assertThat(writer.socket().getInputStream().available()).isZero();
        full.set(false);
        assertThat(writer.read().text()).isEqualTo("OK");
        try (TestServer restarted = Servers.start(disk.afterPowerCut(new Random(1)), directory)) {
            restarted.connect().expect("MGET mine later -> [nil, 1]");
        }
    }

    @Test
    void aForcedFailoverWaitsForWritesThatAreOnTheirWay() {
        TestServer old = start(null, "repl-ping-replica-period", "3600");
        TestServer successor = start(null);
        RespClient primary = old.connect();
        RespClient replica = successor.connect();
        follow(replica, old.port());
        primary.expect("SET a 1 -> +OK");
        awaitCatchUp(primary, replica);
        long next = Long.parseLong(info(primary, "master_repl_offset")) + Requests.of("SET", "a", "2").length + 1;
        RespClient early = successor.connect();
        early.send("PSYNC", info(primary, "master_replid"), next, "FAILOVER");
        successor.awaitWaiters(1);
        primary.expect("SET a 2 -> +OK");
        assertThat(early.read().text()).startsWith("CONTINUE");
        replica.expect("GET a -> 2");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aWriteAfterReplicaofInATransactionIsNotMistakenForThePrimarysData(boolean writes) {
        TestServer old = start(null);
        TestServer successor = start(null);
        RespClient demoted = old.connect();
        RespClient promoted = successor.connect();
        demoted.expect("CONFIG SET repl-ping-replica-period 3600 -> +OK");
        follow(promoted, old.port());
        demoted.expect("SET a 1 -> +OK\nWAIT 1 0 -> :1");
        awaitCatchUp(demoted, promoted);
        promoted.expect("REPLICAOF NO ONE -> +OK");
        demoted.call("MULTI");
        demoted.call("REPLICAOF", "127.0.0.1", successor.port());
        demoted.ask(writes ? "SET a 2" : "PING");
        demoted.call("EXEC");
        awaitCatchUp(promoted, demoted);
        demoted.expect("GET a -> 1");
        assertThat(info(promoted, "sync_full")).isEqualTo(writes ? "1" : "0");
    }

    @Test
    void dataIsSetAsideBeforeAnEmptyPrimaryReplacesIt() {
        TestServer old = start(null);
        old.connect().call("SET", "precious", 1);
        RespClient replica = start(replicaFiles).connect();
        follow(replica, old.port());
        assertThat(files(replicaFiles)).noneMatch(name -> name.startsWith("before-sync"));
        stop(old);
        TestServer successor = start(null);
        RespClient restarted = successor.connect();
        follow(replica, successor.port());
        awaitCatchUp(restarted, replica);
        replica.expect("DBSIZE -> :0");
        List<String> aside = files(replicaFiles).stream()
                .filter(name -> name.startsWith("before-sync"))
                .toList();
        assertThat(aside).hasSize(1);
        start(replicaFiles, "dbfilename", aside.getFirst()).connect().expect("GET precious -> 1");
    }

    @Test
    void waitaofCountsAReplicaOnceItsFileIsSynced() {
        TestServer server = start(primaryFiles, "appendonly", "yes", "appendfsync", "always");
        RespClient primary = server.connect();
        RespClient replica = start(replicaFiles, "appendfsync", "always").connect();
        follow(replica, server.port());
        primary.expect("SET k 1 -> +OK\nWAIT 1 0 -> :1\nWAITAOF 1 1 20 -> [:1, :0]");
        replica.call("CONFIG", "SET", "appendonly", "yes");
        primary.expect("WAITAOF 1 1 0 -> [:1, :1]");
    }

    @ParameterizedTest
    @ValueSource(strings = {"no", "yes"})
    void aCleanRestartOfEitherEndNeedsNoFullSync(String logging) {
        TestServer first = start(primaryFiles, "appendonly", logging, "appendfsync", "always");
        TestServer second = start(replicaFiles, "appendonly", logging);
        follow(second.connect(), first.port());
        RespClient primary = first.connect();
        primary.expect("SELECT 2 -> +OK\nINCR n -> :1\nWAIT 1 0 -> :1");
        if (logging.equals("yes")) {
            primary.expect("WAITAOF 0 1 0 -> [:1, :1]"); // A server does not stop before it has its first base.
        }
        shutDown(second);
        primary.expect("INCR n -> :2");
        RespClient replica = start(replicaFiles, "appendonly", logging, "replicaof", "127.0.0.1 " + first.port())
                .connect();
        primary.expect("WAIT 1 0 -> :1\nDEBUG SET-ACTIVE-EXPIRE 0 -> +OK\nSET brief 1 PX 1 -> +OK");
        assertThat(info(primary, "sync_full")).isEqualTo("1");
        shutDown(first);
        TestServer successor = start(primaryFiles, "appendonly", logging);
        RespClient restarted = successor.connect();
        follow(replica, successor.port());
        awaitCatchUp(restarted, replica);
        replica.expect("SELECT 2 -> +OK\nGET n -> 2");
        TestServer.await("the dead key is deleted", () -> replica.ask("DBSIZE").equals(":1"));
        assertThat(info(restarted, "sync_full")).isEqualTo("0");
    }

    /** The replica is given another primary while it loads, as a cluster may do. That one keeps it out. */
    private void interruptLoad(TestServer server, RespClient replica) {
        TestServer source = start(null);
        RespClient writer = source.connect();
        for (int i = 0; i < 500; i++) {
            writer.call("SET", i, noise(10_000));
        }
        replica.call("CONFIG", "SET", "key-load-delay", 10_000);
        replica.call("REPLICAOF", "127.0.0.1", source.port());
        Server own = server.server();
        TestServer.await("it loads", own.store()::isLoading);
        Address closed =
                new Address("127.0.0.1", start(null, "requirepass", "secret").port());
        own.roam(workspace -> Replication.of(own).follow(workspace, closed));
        TestServer.await("it is empty", () -> replica.ask("DBSIZE").equals(":0"));
    }

    /** Returns once the replica has given up on it. */
    private static void sendAsPrimary(RespClient replica, int announcedBytes, byte[] snapshot) throws IOException {
        try (ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            replica.call("REPLICAOF", "127.0.0.1", listener.getLocalPort());
            try (Socket socket = listener.accept()) {
                String opening = "+PONG\r\n+OK\r\n+OK\r\n+OK\r\n+FULLRESYNC " + "a".repeat(40) + " 0\r\n";
                socket.getOutputStream().write(Requests.raw(opening + "$" + announcedBytes + "\r\n"));
                socket.getOutputStream().write(snapshot);
                socket.shutdownOutput();
                socket.getInputStream().readAllBytes();
            }
        }
        awaitInfo(replica, "master_sync_in_progress", 0);
    }

    private TestServer start(Path directory, String... settings) {
        List<String> all = new ArrayList<>(List.of("repl-diskless-sync-delay", "0", "enable-debug-command", "yes"));
        all.addAll(directory == null ? List.of() : List.of("dir", directory.toString(), "save", ""));
        all.addAll(List.of(settings));
        servers.push(new TestServer(all.toArray(String[]::new)));
        return servers.getFirst();
    }

    private void shutDown(TestServer server) {
        server.connect().send("SHUTDOWN", "SAVE");
        TestServer.await("it stops", server.server().lifetime()::isOver);
        stop(server);
    }

    private void stop(TestServer server) {
        servers.remove(server);
        server.server().lifetime().stop();
        server.close();
    }

    private static void writeUntil(RespClient primary, String field, long least) {
        byte[] value = noise(200_000);
        TestServer.await(field + " reaches " + least, () -> {
            primary.call("SET", "big", value);
            primary.call("INCR", "writes");
            return Long.parseLong(info(primary, field)) >= least;
        });
    }

    private static byte[] noise(int length) {
        byte[] bytes = new byte[length];
        new SplittableRandom(length).nextBytes(bytes);
        return bytes;
    }

    private static List<String> files(Path directory) {
        return Stream.of(directory.toFile().list()).sorted().toList();
    }
}
