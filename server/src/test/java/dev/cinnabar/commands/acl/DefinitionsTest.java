package dev.cinnabar.commands.acl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cinnabar.catalog.Catalog;
import dev.cinnabar.config.Config;
import dev.cinnabar.config.ConfigLoader;
import dev.cinnabar.config.Settings;
import dev.cinnabar.engine.Engine;
import dev.cinnabar.engine.Platform;
import dev.cinnabar.testing.RespClient;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Users in the configuration file and in the ACL file. */
class DefinitionsTest {
    @TempDir
    Path directory;

    @Test
    void rewritingChangesOnlyTheLinesThatAreOutdated() throws IOException {
        write("more.conf", "user included on\n");
        write("redis.conf", "include more.conf\n# Ann\nuser ann on\nuser bob on +get\nuser cy on\n");
        String[] before = new String[1];
        serve(client -> {
            client.expect("ACL SETUSER ann ~a'b -> +OK\nACL DELUSER cy -> :1");
            client.call("ACL", "SETUSER", "di", "%RW~*", "~x", "(\"~a)\" \"~b\\\"\" +get)");
            client.expect("CONFIG REWRITE -> +OK\nCONFIG REWRITE -> +OK");
            before[0] = client.ask("ACL LIST");
        });
        assertThat(directory.resolve("redis.conf"))
                .content()
                .contains("# Ann\nuser ann on sanitize-payload \"~a'b\" resetchannels -@all\nuser bob on +get\n")
                .doesNotContain("user cy", "user default", "user included");
        serve(client -> {
            assertThat(client.ask("ACL LIST")).isEqualTo(before[0]).contains("(~a) ~b\" ");
            client.expect("ACL SETUSER included off -> +OK");
            assertThat(client.ask("CONFIG REWRITE")).endsWith("more.conf:1 has changed, but that file is included");
        });
    }

    @Test
    void theDefaultUsersOwnLineBeatsRequirepass() throws IOException {
        write("redis.conf", "requirepass old\n");
        serve(client -> client.expect("AUTH old -> +OK\nACL SETUSER default <old >new -> +OK\nCONFIG REWRITE -> +OK"));
        serve(client -> {
            assertThat(client.ask("AUTH old")).startsWith("-WRONGPASS");
            client.expect("AUTH new -> +OK");
        });
    }

    @Test
    void mistakesStopTheStartAndNameTheLine() throws IOException {
        assertRefused("user a on\nuser a off", "redis.conf:3: Error in user declaration 'a': Duplicate user found");
        assertRefused("user a >s3cret +gett", "'a': Unknown command or category name in ACL: +gett");
        assertRefused("user a on s3cret", "redis.conf:2: Error in user declaration 'a': Syntax error");
        assertRefused("user a (s3cret", "Unmatched parenthesis");
        assertRefused("aclfile none.acl", "opening file 'none.acl': No such file or directory");
        assertRefused("aclfile none.acl\nuser a", "both in the configuration and in an aclfile");
    }

    @Test
    void aFileIsReadAsPeopleEditIt() throws IOException {
        write("redis.conf", "aclfile users.acl\nrequirepass p\n");
        write("users.acl", "\uFEFF# The team\r\n\r\n  user  ann\ton   >p\u00e0ss +ping ( +get  ~a )  \r\nuser bob");
        serve(client -> {
            client.expect("PING -> -NOAUTH Authentication required.\nAUTH p -> +OK");
            client.expect("ACL USERS -> [ann, bob, default]\nAUTH ann p\u00c3\u00a0ss -> +OK\nGET a -> nil");
        });
    }

    @Test
    void loadingIsWholeAndClosesOnlyThoseWhoAreGone() throws IOException {
        write("redis.conf", "aclfile users.acl\n");
        write("users.acl", "user ann on nopass +ping\nuser bob on nopass +ping\n");
        try (Engine engine = start();
                RespClient admin = connect(engine);
                RespClient ann = connect(engine);
                RespClient bob = connect(engine)) {
            ann.expect("AUTH ann x -> +OK");
            bob.expect("AUTH bob x -> +OK");
            write("users.acl", "user ann on nopass +echo\nuser cy s3cret\n");
            assertThat(admin.ask("ACL LOAD")).startsWith("-ERR users.acl:2: Syntax error. WARNING");
            bob.expect("PING -> +PONG");
            write("users.acl", "user ann on nopass +echo\n");
            admin.expect("ACL LOAD -> +OK\nACL SETUSER cy -> +OK\nACL SAVE -> +OK\nCONFIG REWRITE -> +OK");
            ann.expect("ECHO x -> x");
            assertThat(bob.isClosedByServer()).isTrue();
        }
        serve(client -> client.expect("ACL USERS -> [ann, cy, default]"));
    }

    private void assertRefused(String text, String cause) throws IOException {
        write("redis.conf", text);
        assertThatThrownBy(this::start).hasMessageContaining(cause).hasMessageNotContaining("s3cret");
    }

    private void write(String name, String text) throws IOException {
        Files.writeString(directory.resolve(name), (name.equals("redis.conf") ? "dir " + directory + "\n" : "") + text);
    }

    private void serve(Consumer<RespClient> dialogue) {
        try (Engine engine = start();
                RespClient client = connect(engine)) {
            dialogue.accept(client);
        }
    }

    private Engine start() {
        List<String> arguments =
                List.of(directory.resolve("redis.conf").toString(), "--bind", "127.0.0.1", "--save", "");
        Config config = ConfigLoader.load(arguments, InputStream.nullInputStream());
        Engine engine = new Engine(config, Catalog.commands(), Platform.portable(System.getLogger("test")));
        engine.listenOnFreePort();
        return engine;
    }

    private static RespClient connect(Engine engine) {
        return new RespClient(engine.server().config().get(Settings.PORT));
    }
}
