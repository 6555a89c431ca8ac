package dev.cinnabar.config;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConfigFileTest {
    private Path directory;

    @BeforeEach
    void resolveLinks(@TempDir Path temporary) throws IOException {
        directory = temporary.toRealPath();
    }

    private String write(String name, String text) throws IOException {
        Path file = directory.resolve(name);
        Files.createDirectories(file.getParent());
        return Files.writeString(file, text).toString();
    }

    private static Config load(String... arguments) {
        return ConfigLoader.load(List.of(arguments), InputStream.nullInputStream());
    }

    private static void assertRestartsTheSame(Config config, String reason) {
        Config restarted = load(config.sourceFile().toString());
        for (Setting<?> setting : Settings.ALL) {
            assertThat(restarted.get(setting)).as("%s, %s", setting, reason).isEqualTo(config.get(setting));
        }
    }

    @Test
    void readsFilesAsEditorsSaveThem() throws IOException {
        for (String end : List.of("\n", "\r\n", "\r")) {
            Config config = load(
                    write("a.conf", "\uFEFF# it's\n\n\t PORT  7000 \nrequirepass \"é #\\x41\"".replace("\n", end)));
            assertThat(config.get(Settings.PORT)).isEqualTo(7000);
            assertThat(ByteText.decode(config.get(Settings.REQUIREPASS))).isEqualTo("é #A");
        }
        Path wide = Files.writeString(directory.resolve("wide.conf"), "# a\nport 1", UTF_16);
        assertThatThrownBy(() -> load(wide.toString()))
                .hasMessageContaining("wide.conf:1: ")
                .hasMessageContaining("UTF-16");
    }

    @Test
    void optionsBeatStandardInputWhichBeatsTheFile() throws IOException {
        String file = write("a.conf", "port 1\ntimeout 1\ndatabases 1\nsave 900 1\nsave 60 100\n");
        Config config = ConfigLoader.load(
                List.of(file, "--save", "--timeout 3", "--bind", "::1", "127.0.0.1", "--requirepass", "--x", "-"),
                new ByteArrayInputStream("port 2\ntimeout 2".getBytes(UTF_8)));
        assertThat(config.matching(List.of("databases", "port", "timeout", "save", "bind", "requirepass"))
                        .values())
                .containsExactly("1", "2", "3", "", "::1 127.0.0.1", "--x");
    }

    @Test
    void includesStartFromDirAndFollowPatternsInOrder() throws IOException {
        write("d/1/b.conf", "port 2");
        write("d/1/a.conf", "port 1\ntimeout 9");
        write("d/1/.c.conf", "nonsense");
        Config config =
                load(write("main.conf", "dir '" + directory + "'\ndir d\ninclude */*.conf\ninclude none*\nlogfile x"));
        assertThat(config.get(Settings.PORT)).isEqualTo(2);
        assertThat(config.get(Settings.TIMEOUT)).isEqualTo(9);
        assertThat(config.file(Settings.LOGFILE)).isEqualTo(directory.resolve("d/x"));
    }

    @Test
    void errorsNameTheFileTheLineAndTheCause() throws IOException {
        String inner = write("inner.conf", "\nport x");
        String outer = write("outer.conf", "include '" + inner + "'");
        assertThatThrownBy(() -> load(outer))
                .hasMessage(inner + ":2: 'port x': argument couldn't be parsed into an integer");
        assertThatThrownBy(() -> load(write("a.conf", "socket-mark-id 1")))
                .hasMessageEndingWith(
                        "a.conf:1: 'socket-mark-id 1': Tuning of the Linux process is not supported, so socket-mark-id accepts only 0");
        assertThatThrownBy(() -> load("--port")).hasMessage("command line: 'port': wrong number of arguments");
        assertThatThrownBy(() -> load("missing.conf")).hasMessageEndingWith("missing.conf': No such file or directory");
    }

    @Test
    void errorsKeepSecrets() {
        for (String line : List.of(
                "requirepass s3cret b",
                "requirepas s3cret",
                "masterauth s3cret b",
                "requirepass 's3cret",
                "user a '>s3cret")) {
            assertThatThrownBy(() -> load(write("a.conf", line)))
                    .hasMessageContaining("a.conf:1")
                    .hasMessageNotContaining("s3cret");
        }
    }

    @Test
    void endlessInputIsRefused() {
        assertThatThrownBy(() -> load(write("a.conf", "include '" + directory + "/*.conf'")))
                .hasMessageContaining("include itself");
        var blanks = new ByteArrayInputStream(new byte[ConfigLoader.MAX_TOTAL_BYTES + 1]);
        assertThatThrownBy(() -> ConfigLoader.load(List.of("-"), blanks)).hasMessageContaining("larger than 16 MB");
    }

    @Test
    void rewritingChangesOnlyWhatItMust() throws IOException {
        write("late.conf", "timeout 2");
        String file = write("a.conf", """
                # Kept.
                dir '%s'
                hash-max-ziplist-entries 1
                PROTO-max-bulk-len 1gb
                timeout 1
                include late.conf
                hash-max-listpack-entries 2
                """.formatted(directory));
        Files.setPosixFilePermissions(Path.of(file), PosixFilePermissions.fromString("rw-r-----"));
        Path link = Files.createSymbolicLink(directory.resolve("link"), Path.of(file));
        Config config = load(link.toString(), "--rename-command", "flushall", "");
        config.change(List.of("timeout", "0", "hash-max-listpack-entries", "3", "requirepass", "a\nport 1"), true);
        for (int round = 0; round < 2; round++) {
            config.rewrite();
            assertThat(Path.of(file)).hasContent("""
                    # Kept.
                    dir '%1$s'
                    hash-max-listpack-entries 3
                    PROTO-max-bulk-len 1gb
                    include late.conf
                    # Generated by CONFIG REWRITE
                    dir %1$s
                    timeout 0
                    requirepass "a\\nport 1"
                    appendonly yes
                    rename-command flushall ""
                    """.formatted(directory));
        }
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(link)))
                .isEqualTo("rw-r-----");
        assertRestartsTheSame(config, "after a rewrite");
    }

    @Test
    void aFileThatNoLongerLoadsIsLeftAlone() throws IOException {
        Config config = load(write("a.conf", "port 1"));
        String file = write("a.conf", "prot 1");
        assertThatThrownBy(config::rewrite).hasMessageContaining("Rewriting config file: " + file + ":1: 'prot'");
        assertThat(Path.of(file)).hasContent("prot 1");
    }

    @Test
    void anyTextIsRefusedClearlyOrSurvivesARewrite() throws IOException {
        List<String> values = List.of(
                "0",
                "1",
                "-1",
                "777",
                "2mb",
                "yes",
                "no",
                "\"\"",
                "'a b'",
                "\"\\x00\\xff\"",
                "AKn",
                "é",
                "#",
                "pubsub 1 2 3",
                "now",
                "\"",
                "99999999999999999999",
                "\f",
                "'\"a b\" \"\"'",
                "local",
                "\"\\n\"",
                "");
        int loaded = 0;
        for (int seed = 0; seed < 6000; seed++) {
            var random = new Random(seed);
            var line = new StringBuilder("--");
            line.append(Settings.ALL.get(random.nextInt(seed % 2 == 0 ? 40 : Settings.ALL.size())));
            do {
                line.append(' ').append(values.get(random.nextInt(values.size())));
            } while (random.nextInt(4) == 0);
            String file = write("fuzz.conf", "");
            Config config;
            try {
                config = seed % 3 == 0 ? load(write("fuzz.conf", line.substring(2))) : load(file, line.toString());
            } catch (ConfigException refusal) {
                assertThat(refusal).as("seed %d", seed).hasMessageMatching("(.*fuzz.conf:1|command line): .+");
                continue;
            }
            if (loaded++ % 5 == 0) {
                config.rewrite();
                assertRestartsTheSame(config, "seed " + seed);
            }
        }
        assertThat(loaded).isGreaterThan(500);
    }
}
