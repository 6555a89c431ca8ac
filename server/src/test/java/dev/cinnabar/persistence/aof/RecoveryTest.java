package dev.cinnabar.persistence.aof;

import static dev.cinnabar.persistence.aof.Servers.commands;
import static dev.cinnabar.persistence.aof.Servers.stop;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cinnabar.Cinnabar;
import dev.cinnabar.catalog.Catalog;
import dev.cinnabar.commands.CommandTable;
import dev.cinnabar.config.TextFiles;
import dev.cinnabar.disk.SystemDisk;
import dev.cinnabar.testing.RespClient;
import dev.cinnabar.testing.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a start makes of the files that it finds, and what {@code check} does. */
class RecoveryTest {
    private final List<String> report = new ArrayList<>();
    private final AofCheck check =
            new AofCheck(new SystemDisk(), new CommandTable(Catalog.commands(), List.of()), report::add);
    private Path directory;
    private Path folder;
    private Path increment;

    @BeforeEach
    void locate(@TempDir Path temporary) throws IOException {
        directory = temporary.toRealPath();
        folder = directory.resolve("appendonlydir");
        increment = folder.resolve("appendonly.aof.1.incr.aof");
    }

    @Test
    void itIsOnUnlessSavingIsOffOrThereIsNoDirectory() {
        assertThat(appendOnlyOf(Cinnabar.embedded())).isEqualTo("no");
        assertThat(appendOnlyOf(Cinnabar.embedded().directory(directory).set("save", "")))
                .isEqualTo("no");
        assertThat(directory).isEmptyDirectory();
        assertThat(appendOnlyOf(Cinnabar.embedded().directory(directory))).isEqualTo("yes");
        assertThatThrownBy(Cinnabar.embedded().set("appendonly", "yes")::start).hasMessageContaining("no directory");
    }

    @Test
    void aSnapshotAloneBecomesTheBase() throws IOException {
        session("SET a 1 -> +OK\nSAVE -> +OK", "appendonly", "no");
        session("INCR a -> :2");
        session("INCR a -> :3");
        Files.delete(directory.resolve("dump.rdb"));
        session("GET a -> 3");
    }

    @ParameterizedTest
    @ValueSource(strings = {"yes", "no"})
    void neitherKindOfFileIsIgnoredWhileItHoldsLaterWrites(String preamble) throws IOException {
        session("SET a 1 -> +OK", "aof-use-rdb-preamble", preamble);
        assertRefused("manifest holds later writes than .*dump.rdb, which does not exist", "appendonly", "no");
        session("SAVE -> +OK\nINCR a -> :2");
        assertRefused("manifest holds later writes than .*dump.rdb.*start with appendonly yes", "appendonly", "no");
        session("SAVE -> +OK");
        session("GET a -> 2\nSAVE -> +OK", "appendonly", "no");
        session("GET a -> 2\nCONFIG SET appendonly no -> +OK\nSAVE -> +OK");
        session("GET a -> 2");
        session("INCR a -> :3\nSAVE -> +OK", "appendonly", "no");
        assertRefused("dump.rdb holds later writes than .*manifest.*move .*appendonlydir away");
        Files.move(folder, directory.resolve("moved"));
        session("GET a -> 3");
    }

    @Test
    void aWriteThatMissesTheFileAsItIsTurnedOffPutsTheSnapshotAhead() throws IOException {
        session("""
                MULTI -> +OK
                SET a 1 -> +QUEUED
                CONFIG SET appendonly no -> +QUEUED
                EXEC -> [+OK, +OK]
                SAVE -> +OK""");
        assertRefused("dump.rdb holds later writes than .*manifest");
    }

    @Test
    void aStartDeletesTheTemporaryFilesOfACrash() throws IOException {
        session("SET a 1 -> +OK\nSAVE -> +OK");

        Files.createFile(directory.resolve("temp-999999999-other.rdb"));
        Map<Path, String> kept = files();
        for (String logging : List.of("yes", "no")) {
            Files.createFile(directory.resolve("temp-999999999-dump.rdb"));
            Files.createFile(directory.resolve("temp-999999999-dump.rdb.lock"));
            Files.createFile(directory.resolve("temp-1-before-sync-1-dump.rdb"));
            Files.createFile(directory.resolve("temp-2-dump.rdb.lock"));
            Files.createFile(folder.resolve("temp-999999999-temp-appendonly.aof.2.base.rdb"));
            session("GET a -> 1", "appendonly", logging);
            assertThat(files()).isEqualTo(kept);
        }
        Path draft = Files.createFile(directory.resolve(".rewrite-users.acl-123.tmp"));
        TextFiles.replace(directory.resolve("users.acl"), "");
        assertThat(draft).doesNotExist();
    }

    @Test
    void aStartLeavesTheDraftOfAServerThatIsSaving() {
        try (TestServer saving =
                Servers.start(new SystemDisk(), directory, "appendonly", "no", "dbfilename", "a-dump.rdb")) {
            RespClient client = saving.connect();
            client.expect("SET a 1 -> +OK\nCONFIG SET rdb-key-save-delay 60000000 -> +OK");
            RespClient saver = saving.connect();
            saver.send("SAVE");
            TestServer.await(
                    "there is a draft", () -> directory.toFile().list((_, name) -> name.endsWith(".rdb")).length > 0);
            session("DBSIZE -> :0", "appendonly", "no");
            client.expect("CONFIG SET rdb-key-save-delay 0 -> +OK");
            assertThat(saver.read().text()).isEqualTo("OK");
            assertThat(directory.toFile().list()).containsExactly("a-dump.rdb");
        }
    }

    @Test
    void aSnapshotFromElsewhereIsNotIgnoredByDefault(@TempDir Path elsewhere) throws IOException {
        session("SET a 1 -> +OK\nSAVE -> +OK", "appendonly", "no", "dir", elsewhere.toString());
        session("DBSIZE -> :0");
        Files.copy(elsewhere.resolve("dump.rdb"), directory.resolve("dump.rdb"));
        assertRefused("dump.rdb holds later writes");
        Files.write(increment, commands("SET a 2"));
        assertThatThrownBy(Cinnabar.embedded().directory(directory)::start)
                .hasMessageContaining("appendonly is not set");
        session("GET a -> 2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"*3\r\n$3\r\nSET\r\n$1", "\0\0\0", "*1\r\n$5\r\nMULTI\r\n*2\r\n$3\r\nDEL\r\n$1\r\na\r\n"})
    void aCutTailIsSetAside(String tail) throws IOException {
        session("SET a 1 -> +OK");
        Files.writeString(increment, tail, APPEND);
        assertRefused("Unexpected end of file.*1.incr.aof at offset", "aof-load-truncated", "no");
        session("INCR a -> :2");
        assertThat(Files.readString(folder.resolve("appendonly.aof.1.incr.aof.tail")))
                .isEqualTo(tail);
        session("GET a -> 2", "aof-load-truncated", "no");
    }

    @Test
    void damageStopsTheStartUntilItIsFixed() throws IOException {
        session("SET a 1 -> +OK");
        long offset = Files.size(increment);
        Files.writeString(increment, "!!!", APPEND);
        Files.write(increment, commands("SET a 2"), APPEND);
        byte[] damaged = Files.readAllBytes(increment);
        assertRefused("Bad file format.*1.incr.aof at offset " + offset, "aof-load-corrupt-tail-max-size", "29");
        assertThatThrownBy(() -> check.run(folder, false)).hasMessageEndingWith("30 bytes, from offset " + offset);
        check.run(folder, true);
        assertThat(report).contains("  Commands: 2").endsWith("Sound");
        assertThat(folder.resolve("appendonly.aof.1.incr.aof.damaged")).hasBinaryContent(damaged);
        session("GET a -> 1");
        Files.write(increment, damaged);
        session("GET a -> 1", "aof-load-corrupt-tail-max-size", "30");
    }

    @Test
    void onlyTheLastFileMayBeCut() throws IOException {
        session("SET a 1 -> +OK");
        Files.writeString(increment, "*1", APPEND);
        Files.writeString(folder.resolve("appendonly.aof.manifest"), "file more seq 2 type i\n", APPEND);
        assertRefused("more is in the manifest, but: No such file");
        Files.write(folder.resolve("more"), commands("DEL a"));
        assertRefused("Unexpected end of file.*Later files build on it");
        assertThatThrownBy(() -> check.run(increment, true)).hasMessageContaining("cannot be cut");
        Files.delete(folder.resolve("appendonly.aof.manifest"));
        assertRefused("manifest is missing");
    }

    @Test
    void writesToADatabaseThatIsGoneStopTheStart() throws IOException {
        session("SELECT 9 -> +OK\nSET a 1 -> +OK");
        assertRefused("'select' at offset 0 of .*out of range", "databases", "4");
    }

    @ParameterizedTest
    @ValueSource(strings = {"MOVE a 9", "COPY a b DB 9", "SWAPDB 0 9", "FUNCTION LOAD nonsense"})
    void aCommandThatWouldLeaveDataOutOrMisplacedStopsTheStart(String command) throws IOException {
        session("SET a 1 -> +OK");
        Files.write(increment, commands(command), APPEND);
        assertRefused("at offset \\d+ of .* failed", "databases", "4");
    }

    @Test
    void aStoredLibraryMayTakeLongerToLoadThanANewOne() throws IOException {
        session("PING -> +PONG");
        String library =
                "#!lua\tname=slow\nfor\ti=1,3e7\tdo\tend\tredis.register_function('one',function()return(1)end)";
        Files.write(increment, commands("FUNCTION LOAD " + library), APPEND);
        session("FCALL one 0 -> :1");
    }

    @Test
    void aSingleFileWithAPreambleAndScriptsIsUpgraded() throws IOException {
        session("SET a 1 -> +OK\nSAVE -> +OK", "appendonly", "no");
        Path single = Files.move(directory.resolve("dump.rdb"), directory.resolve("appendonly.aof"));
        Files.write(single, commands("INCR a", "EVAL redis.call('incr','a');error('late') 0"), APPEND);
        check.run(single, false);
        assertThat(report).contains("  Keys in database 0: 1 string", "  Commands: 2");
        session("INCR a -> :4");
        assertThat(single).doesNotExist();
        assertThat(folder.resolve("appendonly.aof.manifest"))
                .hasContent("file appendonly.aof seq 1 type b\nfile appendonly.aof.1.incr.aof seq 1 type i\n");
        session("GET a -> 4");
    }

    @Test
    void filesThatAServerOwnsAreRefusedToOthers() throws IOException {
        TestServer owner = Servers.start(new SystemDisk(), directory, "save", "60 1");
        try {
            assertRefused("Another server is using the append only file");
            assertRefused("Another server is using .*dump.rdb", "appendonly", "no", "save", "60 1");
            assertThatThrownBy(() -> check.run(folder, true)).hasMessageContaining("stop it first");
        } finally {
            stop(owner);
        }
    }

    private void session(String dialogue, String... settings) {
        TestServer server = Servers.start(new SystemDisk(), directory, settings);
        try {
            server.connect().expect(dialogue);
        } finally {
            stop(server);
        }
    }

    private void assertRefused(String pattern, String... settings) throws IOException {
        Map<Path, String> before = files();
        assertThatThrownBy(() -> session("PING -> +PONG", settings)).hasMessageFindingMatch(pattern);
        assertThat(files()).isEqualTo(before);
    }

    private Map<Path, String> files() throws IOException {
        Map<Path, String> contents = new TreeMap<>();
        try (Stream<Path> paths = Files.walk(directory)) {
            for (Path path : paths.filter(Files::isRegularFile).toList()) {
                contents.put(path, Files.readString(path, ISO_8859_1));
            }
        }
        return contents;
    }

    private static String appendOnlyOf(Cinnabar.Builder builder) {
        try (Cinnabar server = builder.start();
                RespClient client = new RespClient(server.port())) {
            return client.call("CONFIG", "GET", "appendonly").get(1).text();
        }
    }
}
