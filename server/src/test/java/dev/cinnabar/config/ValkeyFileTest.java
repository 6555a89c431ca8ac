package dev.cinnabar.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cinnabar.testing.RespClient;
import dev.cinnabar.testing.TestServer;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The spellings that Valkey's CONFIG REWRITE and ACL SAVE leave in files. */
class ValkeyFileTest {
    @Test
    void itsNamesAreReadAndRewrittenAsRedisSpellsThem(@TempDir Path directory) throws IOException {
        Path file = Files.writeString(directory.resolve("valkey.conf"), """
                primaryauth "old"
                primaryuser "copier"
                commandlog-slow-execution-max-len 5
                """);
        Config config = ConfigLoader.load(List.of(file.toString()), InputStream.nullInputStream());
        assertThat(config.get(Settings.REPLICATION.masterauth)).isEqualTo("old");
        assertThat(config.get(Settings.REPLICATION.masteruser)).isEqualTo("copier");
        assertThat(config.get(Settings.SLOWLOG_MAX_LEN).longValue()).isEqualTo(5);
        assertThat(config.matching(List.of("primary*"))).isEmpty();

        config.change(List.of("primaryauth", "new"), true);
        config.rewrite();
        assertThat(Files.readString(file)).startsWith("masterauth new\n").doesNotContain("primaryauth");
    }

    @Test
    void thePasswordStaysSecretUnderItsOtherName() {
        assertThatThrownBy(() -> Config.defaults().apply("primaryauth hunter2 more"))
                .hasMessageNotContaining("hunter2");
        try (var server = new TestServer("slowlog-log-slower-than", "0")) {
            RespClient client = server.connect();
            client.expect("CONFIG SET primaryauth hunter2 -> +OK");
            assertThat(client.ask("SLOWLOG GET")).contains("primaryauth, (redacted)");
        }
    }

    @Test
    void aUserMayHaveAllDatabasesButNotOnlySome() {
        try (var server = new TestServer()) {
            server.connect().expect("""
                    ACL SETUSER u on ~* resetchannels alldbs +@all (~a resetchannels alldbs -@all +get) -> +OK
                    ACL SETUSER u db=1 -> -ERR Error in ACL SETUSER modifier 'db=1': Syntax error
                    ACL SETUSER u resetdbs -> -ERR Error in ACL SETUSER modifier 'resetdbs': Syntax error
                    """);
        }
    }
}
