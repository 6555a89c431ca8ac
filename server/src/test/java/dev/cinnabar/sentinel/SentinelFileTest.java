package dev.cinnabar.sentinel;

import static dev.cinnabar.sentinel.Site.Make.CINNABAR;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cinnabar.config.ConfigException;
import dev.cinnabar.config.ConfigLoader;
import dev.cinnabar.sentinel.Site.Running;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SentinelFileTest extends OnSite {
    private static final String CANDIDATE = "a".repeat(40);
    private static final String RIVAL = "b".repeat(40);

    private int port;
    private String monitor;

    @BeforeEach
    void startServer() {
        port = site.server(CINNABAR, List.of()).port();
        monitor = "sentinel monitor g 127.0.0.1 " + port + " 2\n";
    }

    private Running restart(Running sentinel) throws Exception {
        sentinel.process().close();
        return site.sentinel(CINNABAR, sentinel.file());
    }

    private String requestVote(Running sentinel, int epoch, String id) {
        return sentinel.ask("SENTINEL is-master-down-by-addr 127.0.0.1 " + port + " " + epoch + " " + id);
    }

    @Test
    void aRewriteKeepsCommentsOrderLineEndsAndPermissions() throws IOException {
        Path file =
                site.write(("# Ours\nSENTINEL parallel-syncs g 1\n\n" + monitor + "# The end\n").replace("\n", "\r\n"));
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r-----"));
        Running sentinel = site.sentinel(CINNABAR, file);
        sentinel.client().expect("SENTINEL SET g parallel-syncs 7 quorum 3 -> +OK");
        String once = Files.readString(file, ISO_8859_1);
        assertThat(once)
                .startsWith("# Ours\r\nsentinel parallel-syncs g 7\r\n\r\nsentinel monitor g 127.0.0.1 " + port
                        + " 3\r\n# The end\r\n");
        sentinel.client().expect("SENTINEL FLUSHCONFIG -> +OK");
        assertThat(Files.readString(file, ISO_8859_1)).isEqualTo(once);
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                .isEqualTo("rw-r-----");
        sentinel.client().expect("SENTINEL REMOVE g -> +OK");
        assertThat(Files.readString(file, ISO_8859_1)).doesNotContain(" g ");
    }

    @Test
    void valkeysSpellingIsRead() throws IOException {
        Running sentinel = site.sentinel(CINNABAR, monitor + "SENTINEL primary-reboot-down-after-period g 700\n");
        sentinel.client().expect("SENTINEL FLUSHCONFIG -> +OK");
        assertThat(Files.readString(sentinel.file()))
                .contains("sentinel master-reboot-down-after-period g 700\n")
                .doesNotContain("primary-reboot");
    }

    @Test
    void anyTextSurvivesARestartAsText() throws Exception {
        String name = "a \"b\", 'c' \\ \u00c3\u00a9";
        String password = "x\nsentinel monitor evil 127.0.0.1 " + port + " 1\0\u00ff";
        Running sentinel = site.sentinel(CINNABAR, "");
        assertThat(sentinel.client().call("SENTINEL", "MONITOR", name, "127.0.0.1", port, 1))
                .hasToString("+OK");
        assertThat(sentinel.client().call("SENTINEL", "CONFIG", "SET", "sentinel-pass", password))
                .hasToString("+OK");
        String id = sentinel.ask("SENTINEL MYID");
        Running again = restart(sentinel);
        assertThat(again.ask("SENTINEL MYID")).isEqualTo(id);
        assertThat(again.client().call("ROLE").get(1).texts()).containsExactly(name);
        assertThat(again.client()
                        .call("SENTINEL", "CONFIG", "GET", "sentinel-pass")
                        .get(1)
                        .text())
                .isEqualTo(password);
    }

    @Test
    void aVoteOutlivesARestart() throws Exception {
        Running sentinel = site.sentinel(CINNABAR, monitor);
        assertThat(requestVote(sentinel, 5, CANDIDATE)).isEqualTo("[:0, " + CANDIDATE + ", :5]");
        assertThat(Files.readAllLines(sentinel.file()))
                .contains("sentinel leader-epoch g 5", "sentinel current-epoch 5");
        assertThat(requestVote(sentinel, 5, RIVAL)).isEqualTo("[:0, " + CANDIDATE + ", :5]");
        Running again = restart(sentinel);
        assertThat(requestVote(again, 5, RIVAL)).isEqualTo("[:0, *, :5]");
        assertThat(requestVote(again, -1, RIVAL)).isEqualTo("[:0, *, :5]");
        assertThat(requestVote(again, 6, RIVAL)).isEqualTo("[:0, " + RIVAL + ", :6]");
    }

    @Test
    void noVoteIsGivenThatCannotBeSaved() throws IOException {
        Running sentinel = site.sentinel(CINNABAR, monitor);
        Files.delete(sentinel.file());
        Files.createDirectory(sentinel.file());
        assertThat(requestVote(sentinel, 1, CANDIDATE)).isEqualTo("[:0, *, :0]");
        sentinel.client().expect("SENTINEL FLUSHCONFIG -> -ERR Failed to save config file. Check server logs.");
        Files.delete(sentinel.file());
        assertThat(requestVote(sentinel, 1, CANDIDATE)).isEqualTo("[:0, " + CANDIDATE + ", :1]");
        assertThat(Files.readString(sentinel.file())).contains(monitor);
    }

    @Test
    void theFileWinsOverWhatItIncludes() throws Exception {
        Path included = site.write(monitor + "sentinel parallel-syncs g 4\n");
        Running sentinel = site.sentinel(CINNABAR, "include " + included + "\n");
        sentinel.client().expect("SENTINEL SET g quorum 9 parallel-syncs 5 -> +OK");
        assertThat(restart(sentinel).ask("SENTINEL MASTER g")).contains("quorum, 9", "parallel-syncs, 5");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            monitor h 127.0.0.1 PORT 0 | Quorum must be 1 or greater
            monitor h 127.0.0.1 PORT | it takes: name host port quorum
            monitor h 127.0.0.1 65536 1 | Invalid port number
            monitor h localhost PORT 1 | sentinel resolve-hostnames yes
            monitor g 127.0.0.1 PORT 1 | Duplicate master name
            auth-pass h hunter2 | No such master with specified name
            auth-pass g hunter2 hunter2 | it takes: name value
            auth-pas g hunter2 | Unrecognized sentinel configuration statement
            down-after-milliseconds g 5s | a whole number above 0
            down-after-milliseconds 5000 | it takes: name value
            announce-port x | a number from 0 to 65535
            resolve-hostnames true | yes or no
            myid abc | 40 characters
            current-epoch -1 | the epoch must be
            notification-script g none.sh | Notification script seems non existing
            """)
    void aBadLineStopsTheStartAndIsNamedWithoutItsSecrets(String line, String cause) throws IOException {
        String text = monitor + "sentinel " + line.replace("PORT", Integer.toString(port)) + "\n";
        Path file = site.write(text);
        assertThatThrownBy(() -> site.sentinel(CINNABAR, file))
                .isInstanceOf(ConfigException.class)
                .hasMessageContainingAll(file + ":2: ", cause)
                .hasMessageNotContaining("hunter2");
        assertThat(file).hasContent(text);
    }

    @Test
    void aServerRefusesASentinelsFile() throws IOException {
        List<String> arguments = List.of(site.write(monitor).toString());
        assertThatThrownBy(() -> ConfigLoader.load(arguments, InputStream.nullInputStream()))
                .hasMessageContaining("use 'cinnabar sentinel'");
    }
}
