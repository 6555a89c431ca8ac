package dev.cinnabar.persistence;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.testing.RespClient;
import dev.cinnabar.testing.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReloadTest {
    private static final long SEED = 80;
    private static final String FAILED = "-ERR Error trying to load the RDB dump, check server logs.";

    private Path directory;
    private TestServer server;
    private RespClient client;

    @BeforeEach
    void start(@TempDir Path temporary) {
        directory = temporary;
        server = new TestServer("enable-debug-command", "yes", "dir", directory.toString(), "save", "");
        client = server.connect();
    }

    @AfterEach
    void close() {
        server.close();
    }

    private Path snapshot() {
        return directory.resolve("dump.rdb");
    }

    private void write(String header, String hex) throws IOException {
        Files.writeString(snapshot(), header + Slice.of(HexFormat.of().parseHex(hex.replace(" ", ""))), ISO_8859_1);
    }

    private List<String> check() throws IOException {
        List<String> lines = new ArrayList<>();
        SnapshotCheck.run(snapshot(), lines::add);
        return lines;
    }

    @Test
    void reloadKeepsEverything() {
        client.ask("BF.RESERVE bloom 0.01 400000");
        client.ask("BF.ADD bloom a");
        client.call("SET", "long", "0123456789".repeat(70_000));
        for (int i = 0; i < 3000; i += 2) {
            client.call("SADD", "table-large", i, i + 1);
            client.call("ZADD", "large-tree", i, i, -i, i + 1);
            client.call("HSETEX", "table-wide", "EX", 1000 + i, "FIELDS", 3, i, 1, i + 1, 2, "f" + i, 3);
            client.call("XADD", "busy", "*", "f", i);
        }
        client.ask("XGROUP CREATE busy g 0");
        client.ask("XREADGROUP GROUP g c STREAMS busy >");
        List<String> keys = Samples.fill(client);
        List<String> before =
                keys.stream().map(key -> Samples.describe(client, key)).toList();
        client.call("FUNCTION", "LOAD", "#!lua name=lib\nredis.register_function('seven', function() return 7 end)");
        client.ask("SELECT 9");
        client.ask("SET elsewhere v PXAT 4000000000000");

        assertThat(client.ask("DEBUG RELOAD")).isEqualTo("+OK");

        assertThat(client.ask("PEXPIRETIME elsewhere")).isEqualTo(":4000000000000");
        assertThat(client.ask("FCALL seven 0")).isEqualTo(":7");
        client.ask("SELECT 0");
        assertThat(client.call("DBSIZE").integer()).isEqualTo(keys.size());
        assertThat(keys.stream().map(key -> Samples.describe(client, key))).isEqualTo(before);
        assertThat(directory.toFile().list()).containsExactly("dump.rdb");
    }

    @Test
    void aLibraryThatStaysIsReplacedOnlyByAMerge() {
        client.call("FUNCTION", "LOAD", "#!lua name=lib\nredis.register_function('f', function() return 7 end)");
        assertThat(client.ask("DEBUG RELOAD NOFLUSH")).isEqualTo(FAILED);
        assertThat(client.ask("DEBUG RELOAD NOFLUSH MERGE")).isEqualTo("+OK");
        assertThat(client.ask("FCALL f 0")).isEqualTo(":7");
    }

    @Test
    void fieldsStillExpireAfterAReload() {
        client.ask("HSETEX h EX 100 FIELDS 1 f v");
        client.ask("DEBUG RELOAD");
        server.skipMillis(200_000);
        TestServer.await("the hash is swept", () -> client.ask("DBSIZE").equals(":0"));
    }

    @Test
    void loadsEveryKindOfRecord() throws IOException {
        write(
                "REDIS0004",
                "fa 0161 0162 fe 01 fb 02 01 f4 05 01 00 fd ffffff7f f8 4400 00 0161 0131"
                        + " fc 0100000000000000 f9 07 02 0162 01 0178 00 0163 0132 ff");
        assertThat(client.ask("DEBUG RELOAD NOSAVE")).isEqualTo("+OK");
        client.ask("SELECT 1");
        assertThat(client.call("OBJECT", "IDLETIME", "a").integer()).isBetween(1024L, 1100L);
        assertThat(client.ask("EXPIRETIME a")).isEqualTo(":2147483647");
        assertThat(client.ask("DBSIZE")).isEqualTo(":2");
        assertThat(client.ask("TTL c")).isEqualTo(":-1");

        write("VALKEY080", "fe 01 16 0163 01 0166 0176 00409452a3030000 ff 0000000000000000");
        assertThat(client.ask("DEBUG RELOAD NOSAVE NOFLUSH")).isEqualTo(FAILED);
        assertThat(client.ask("DEBUG RELOAD NOSAVE NOFLUSH MERGE")).isEqualTo("+OK");
        assertThat(client.ask("HPEXPIRETIME c FIELDS 1 f")).isEqualTo("[:4000000000000]");
        assertThat(client.ask("GET a")).isEqualTo("1");
    }

    @Test
    void aFileThatWouldNotLoadIsExplainedAndChangesNothing() throws IOException {
        client.ask("SET kept v");
        Map<String, String> problems = Map.of(
                "00 0161 0162", "at offset 14: the data ends too early",
                "00 0161 0162 00 0161 0163 ff", "at offset 19: key \"a\" of database 0: it comes twice",
                "fe 03 02 0173 02 00 00 ff", "at offset 17: key \"s\" of database 3: a set has a member twice",
                "06 0161", "at offset 10: Cinnabar cannot hold a module's value from before Redis 4.0",
                "ff 0100000000000000", "at offset 18: CRC error: the checksum is wrong");
        for (Map.Entry<String, String> problem : problems.entrySet()) {
            write("REDIS0014", problem.getKey());
            assertThatThrownBy(this::check).hasMessage(problem.getValue());
            assertThat(client.ask("DEBUG RELOAD NOSAVE")).isEqualTo(FAILED);
        }
        write("REDIS0015", "ff");
        assertThatThrownBy(this::check).hasMessageContaining("version 15");
        write("REDIS0003", "fe 10 00 0161 0162 ff");
        assertThat(client.ask("DEBUG RELOAD NOSAVE")).isEqualTo(FAILED);
        assertThat(client.ask("KEYS *")).isEqualTo("[kept]");
    }

    @Test
    void checkSummarisesAndNamesWhatRedisCouldNotLoad() throws IOException {
        client.ask("BF.ADD filter a");
        client.ask("HSETEX h EX 100 FIELDS 1 f v");
        Samples.save(client, List.of("filter", "h"), 5, snapshot());
        assertThat(check())
                .contains(
                        "RDB version 12, " + Files.size(snapshot()) + " bytes",
                        "Not for Redis or Valkey: the Bloom filter under key \"filter\" of database 0",
                        "Keys in database 0: 1 hash, 1 MBbloom--",
                        "Keys with a deadline: 2, of which it has passed for 2",
                        "Sound, with a correct checksum");
    }

    @Test
    void deadKeysOfEveryTypeAreSkipped() throws IOException {
        client.ask("BF.ADD filter a");
        Samples.save(client, Samples.fill(client), 5, snapshot());
        assertThat(client.ask("DEBUG RELOAD NOSAVE")).isEqualTo("+OK");
        assertThat(client.ask("DBSIZE")).isEqualTo(":0");
    }

    /** Closing the server reports any leak, fault or stray access. */
    @Test
    void damagedFilesLoadWhollyOrNotAtAll() throws IOException {
        Samples.fill(client);
        List<String> keys = List.of("set", "stream-producers", "timed-hash", "zset", "list", "intset4", "string3");
        Samples.save(client, keys, 4_000_000_000_000L, snapshot());
        byte[] sound = Files.readAllBytes(snapshot());
        Arrays.fill(sound, sound.length - Long.BYTES, sound.length, (byte) 0); // So that the damage gets further.
        Random random = new Random(SEED);
        int refused = 0;
        for (int round = 0; round < 3 * Integer.getInteger("fuzz.rounds", 150); round++) {
            client.ask("SET kept v");
            Files.write(snapshot(), Samples.damage(sound, random));
            boolean failed = client.call("DEBUG", "RELOAD", "NOSAVE").isError();
            assertThat(client.ask("EXISTS kept")).as("seed %s", SEED).isEqualTo(failed ? ":1" : ":0");
            refused += failed ? 1 : 0;
        }
        assertThat(refused).isPositive();
    }
}
