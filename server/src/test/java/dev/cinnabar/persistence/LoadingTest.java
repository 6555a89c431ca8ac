package dev.cinnabar.persistence;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.persistence.loading.DeadKeys;
import dev.cinnabar.persistence.loading.LoadedSnapshot;
import dev.cinnabar.persistence.loading.Loading;
import dev.cinnabar.rdb.RdbException;
import dev.cinnabar.testing.RespClient;
import dev.cinnabar.testing.TestServer;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Loads on four loops. Closing the server reports any leak, fault or stray access. */
class LoadingTest {
    private static final long SEED = 14;

    private Path directory;
    private TestServer server;
    private RespClient client;
    private Loading loading;

    @BeforeEach
    void start(@TempDir Path temporary) {
        directory = temporary;
        server = newServer();
        client = server.connect();
        loading = Loading.of(server.server());
    }

    @AfterEach
    void close() {
        server.close();
    }

    private TestServer newServer() {
        return new TestServer(
                "dir", directory.toString(), "save", "", "appendonly", "no", "enable-debug-command", "yes");
    }

    private byte[] saveAndFlush() throws IOException {
        client.expect("SAVE -> +OK\nFLUSHALL -> +OK");
        return Files.readAllBytes(directory.resolve("dump.rdb"));
    }

    private LoadedSnapshot load(byte[] file, DeadKeys deadKeys) throws IOException {
        loading.begin(file.length);
        try {
            return loading.load(new ByteArrayInputStream(file), file.length, deadKeys);
        } finally {
            loading.end();
        }
    }

    private static byte[] file(String hex) {
        return Slice.of("REDIS0004" + Slice.of(HexFormat.of().parseHex(hex.replace(" ", ""))))
                .toByteArray();
    }

    @Test
    void aRestartBringsEverythingBack() {
        Samples.fill(client);
        client.ask("DEBUG POPULATE 12000");
        client.call("FUNCTION", "LOAD", "#!lua name=lib\nredis.register_function('seven', function() return 7 end)");
        client.ask("SELECT 9");
        client.ask("SETRANGE too-long-to-buffer 9000000 x");
        client.ask("SETRANGE long 600000 x");
        client.ask("SAVE");
        try (TestServer next = newServer()) {
            RespClient other = next.connect();
            assertThat(other.ask("DEBUG DIGEST")).isEqualTo(client.ask("DEBUG DIGEST"));
            assertThat(other.ask("FCALL seven 0")).isEqualTo(":7");
            assertThat(other.ask("INFO persistence")).contains("rdb_changes_since_last_save:0");
        }
    }

    @Test
    void clientsAreAnsweredWhileAStreamOfUnknownLengthLoads() throws Exception {
        client.ask("DEBUG POPULATE 3000");
        byte[] file = saveAndFlush();
        CompletableFuture<String> restArrives = new CompletableFuture<>();
        InputStream trickle = new ByteArrayInputStream(Arrays.copyOf(file, file.length + 3)) {
            @Override
            public synchronized int read(byte[] target, int offset, int length) {
                if (pos > file.length / 2) {
                    restArrives.join();
                }
                assertThat(available()).as("it waits for more than it needs").isPositive();
                return super.read(target, offset, pos > file.length - 100 ? length : Math.min(length, 37));
            }
        };
        CompletableFuture<LoadedSnapshot> loaded = new CompletableFuture<>();
        CompletableFuture<?> over = loading.startUp(() -> {
            loading.begin(file.length);
            loaded.complete(loading.load(trickle, Long.MAX_VALUE, DeadKeys.DROP));
        });
        try {
            TestServer.await("it shows progress", () -> client.ask("INFO").matches("(?s).*loaded_perc:[345]\\d\\..*"));
            client.expect("""
                    GET key:1 -> -LOADING Redis is loading the dataset in memory
                    SELECT 0 -> +OK""");
        } finally {
            restArrives.complete("");
        }
        over.get(60, SECONDS);
        assertThat(client.ask("DBSIZE")).isEqualTo(":3000");
        assertThat(loaded.get().bytes()).isEqualTo(file.length);
        assertThat(loaded.get().fields()).containsKey("ctime");
    }

    @Test
    void deadKeysAreDroppedOrKept() throws IOException {
        byte[] file = file("fc 0100000000000000 00 0161 0131 00 0162 0132 ff");
        assertThat(load(file, DeadKeys.DROP).droppedKeys()).isEqualTo(1);
        client.expect("DBSIZE -> :1\nFLUSHALL -> +OK\nDEBUG SET-ACTIVE-EXPIRE 0 -> +OK");
        load(file, DeadKeys.KEEP);
        assertThat(client.ask("DBSIZE")).isEqualTo(":2");
    }

    @Test
    void roomThatWasReservedInVainIsGivenBack() throws IOException {
        String padding = "fa 0161 8000010000" + "00".repeat(1 << 16);
        long before = server.server().store().heap().usedBytes();
        load(file(padding + "fe 00 fb 8000003e80 00 00 0161 0131 fe 01 fb 81ffffffffffffff00 00 ff"), DeadKeys.DROP);
        assertThat(server.server().store().heap().usedBytes()).isLessThan(before + 20_000);
        assertThat(client.ask("RANDOMKEY")).isEqualTo("a");
    }

    @Test
    void aDamagedFileStopsTheStartAndIsExplained() throws IOException {
        Files.write(directory.resolve("dump.rdb"), file("00 0161 0162 fe 03 0b 0173 03 020000 ff"));
        assertThatThrownBy(this::newServer)
                .hasMessageContaining("dump.rdb: at offset 23: key \"s\" of database 3: an element reaches beyond");
        assertThatThrownBy(() -> load(file("00 0161 0162 00 0161 0163 ff"), DeadKeys.DROP))
                .hasMessage("at offset 19: key \"a\" of database 0: it comes twice");
    }

    @Test
    void emptyCollectionsThatOldVersionsLeftArePassedOver() throws IOException {
        load(file("01 016c 00 02 0173 00 03 017a 00 04 0168 00 00 0161 0131 ff"), DeadKeys.DROP);
        assertThat(client.ask("KEYS *")).isEqualTo("[a]");
    }

    @Test
    void damagedFilesAreRefusedOrLeaveSoundData() throws IOException {
        Samples.fill(client);
        List<String> keys = List.of("set", "stream-producers", "timed-hash", "zset", "list", "intset4", "string3");
        Path path = directory.resolve("sample.rdb");
        Samples.save(client, keys, 4_000_000_000_000L, path);
        byte[] sound = Files.readAllBytes(path);
        Arrays.fill(sound, sound.length - Long.BYTES, sound.length, (byte) 0); // So that the damage gets further.
        Random random = new Random(SEED);
        int refused = 0;
        for (int round = 0; round < Integer.getInteger("fuzz.rounds", 150); round++) {
            client.ask("FLUSHALL");
            try {
                load(Samples.damage(sound, random), DeadKeys.DROP);
            } catch (RdbException damaged) {
                assertThat(damaged).as("seed %d", SEED).hasMessageStartingWith("at offset");
                refused++;
            }
            assertThat(client.ask("DEBUG DIGEST")).startsWith("+");
        }
        assertThat(refused).isPositive();
    }

    /** Each file was saved by the release that it is named after, and never changes. */
    @Test
    void filesOfEarlierReleasesLoad() throws IOException {
        try (InputStream file = LoadingTest.class.getResourceAsStream("0.1.0.rdb")) {
            load(file.readAllBytes(), DeadKeys.DROP);
        }
        client.expect("""
                MGET string number -> [text, 42]
                PEXPIRETIME string -> :4000000000000
                LRANGE list 0 -1 -> [a, 1]
                SMEMBERS set -> [a]
                ZSCORE zset a -> 1.5
                HPEXPIRETIME hash FIELDS 2 f g -> [:4000000000000, :-1]
                XPENDING stream group -> [:1, 1-1, 1-1, [[consumer, 1]]]
                BF.MEXISTS bloom a b -> [:1, :0]
                FCALL seven 0 -> :7
                SELECT 3 -> +OK
                GET elsewhere -> v""");
    }
}
