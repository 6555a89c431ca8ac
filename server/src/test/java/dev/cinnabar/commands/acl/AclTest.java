package dev.cinnabar.commands.acl;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.testing.Reply;
import dev.cinnabar.testing.RespClient;
import dev.cinnabar.testing.TestServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class AclTest {
    private static final String NO_KEY = "-NOPERM No permissions to access a key";

    private final TestServer server = new TestServer();
    private final RespClient admin = server.connect();

    @AfterEach
    void stop() {
        server.close();
    }

    @Test
    void aChangeIsWholeAndReachesOpenConnections() {
        RespClient user = logIn("+@all ~a*");
        user.expect("SET a 1 -> +OK\nSET b 1 -> " + NO_KEY);
        assertThat(admin.ask("ACL SETUSER u ~b* nonsense")).endsWith("'nonsense': Syntax error");
        user.expect("SET b 1 -> " + NO_KEY);
        admin.expect("ACL SETUSER u resetkeys ~b* off -> +OK");
        user.expect("SET b 1 -> +OK\nGET a -> " + NO_KEY);
        assertThat(user.ask("AUTH u p")).startsWith("-WRONGPASS");
        assertThat(admin.ask("CLIENT LIST")).contains(" user=u ", " user=default ");
        admin.expect("CLIENT KILL USER u -> :1");
        assertThat(user.isClosedByServer()).isTrue();
    }

    @Test
    void deletingAUserClosesItsClients() {
        RespClient other = logIn("+@all");
        RespClient own = logIn("+@all");
        own.expect("ACL DELUSER u u nobody -> :1");
        assertThat(own.isClosedByServer()).isTrue();
        assertThat(other.isClosedByServer()).isTrue();
        admin.expect("ACL USERS -> [default]");
    }

    @Test
    void execChecksAgain() {
        RespClient user = logIn("+@all ~a ~b");
        user.expect("MULTI -> +OK\nSET a 1 -> +QUEUED\nSET b 1 -> +QUEUED");
        admin.expect("ACL SETUSER u resetkeys ~b -> +OK");
        assertThat(user.ask("EXEC")).startsWith("[-NOPERM ACLs rules changed").endsWith("the specified keys, +OK]");
        admin.expect("MGET a b -> [nil, 1]");
    }

    @Test
    void aBlockedCommandIsCheckedWhenItWakes() {
        RespClient user = logIn("+@all ~list");
        user.send("BLPOP", "list", 0);
        server.awaitWaiters(1);
        admin.expect("ACL SETUSER u resetkeys -> +OK\nLPUSH list x -> :1\nLLEN list -> :1");
        assertThat(user.read()).hasToString(NO_KEY);
        user.expect("PING -> +PONG");
    }

    @Test
    void aSubscriberIsClosedOnlyIfItLosesItsChannel() {
        RespClient keeps = logIn("+@all &a* &b*");
        RespClient losesChannel = logIn("");
        RespClient losesPattern = logIn("");
        keeps.expect("SUBSCRIBE a1 -> [subscribe, a1, :1]");
        losesChannel.expect("SSUBSCRIBE b1 -> [ssubscribe, b1, :1]");
        losesPattern.expect("PSUBSCRIBE a* -> [psubscribe, a*, :1]");
        admin.expect("ACL SETUSER u resetchannels (&a?) -> +OK");
        assertThat(losesChannel.isClosedByServer()).isTrue();
        assertThat(losesPattern.isClosedByServer()).isTrue();
        keeps.expect("PING -> [pong, ]");
    }

    @Test
    void keysCannotHideBehindKeywords() {
        logIn("+@all ~a* ~STREAMS ~STORE*").expect("""
                GEORADIUS a 0 0 1 m STORE a1 STORE x -> %1$s
                GEORADIUSBYMEMBER a m 1 m STOREDIST STORE STORE x -> %1$s
                XREADGROUP COUNT 1 GROUP STREAMS a STREAMS x 0 -> %1$s
                SORT a STORE a1 STORE x -> %1$s
                SORT a BY STORE STORE x -> %1$s
                SORT a BY x* -> -ERR BY option of SORT denied due to insufficient ACL permissions.
                SORT a GET a* -> -ERR GET option of SORT denied due to insufficient ACL permissions.
                """.formatted(NO_KEY));
        logIn("%R~*").expect("SORT a BY x* GET x* -> []");
    }

    @Test
    void aRefusedChangeOfRequirepassLeavesThePasswordsAlone() throws IOException {
        admin.expect("ACL SETUSER default >old -> +OK");
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            assertThat(admin.ask("CONFIG SET requirepass new port " + taken.getLocalPort()))
                    .contains("Unable to listen");
        }
        server.connect().expect("""
                PING -> -NOAUTH Authentication required.
                AUTH old -> +OK
                """);
    }

    @Test
    void requirepassIsTheDefaultUsersPassword() {
        admin.expect("ACL SETUSER default >old -> +OK\nCONFIG SET requirepass new -> +OK");
        RespClient client = server.connect();
        assertThat(client.ask("AUTH old")).startsWith("-WRONGPASS");
        client.expect("AUTH new -> +OK\nRESET -> +RESET\nPING -> -NOAUTH Authentication required.");
        assertThat(admin.call("CONFIG", "SET", "requirepass", "")).hasToString("+OK");
        client.expect("PING -> +PONG");
    }

    @Test
    void theLogMergesRepeatsAndIsBounded() {
        RespClient user = logIn("+@all");
        user.ask("GET a");
        user.ask("GET b");
        user.ask("GET a");
        Reply newest = admin.call("ACL", "LOG").get(0);
        assertThat(newest.toString()).startsWith("[count, :2, reason, key, context, toplevel, object, a, username, u,");
        assertThat(newest.field("client-info").text()).contains("cmd=get user=u");
        server.skipMillis(61_000);
        user.ask("GET a");
        assertThat(admin.call("ACL", "LOG").items()).hasSize(3);
        admin.expect("CONFIG SET acllog-max-len 1 -> +OK");
        user.call("GET", "k".repeat(100_000));
        assertThat(admin.call("ACL", "LOG").items())
                .singleElement()
                .satisfies(entry -> assertThat(entry.field("object").text()).hasSize(16 * 1024));
        assertThat(admin.ask("INFO stats")).contains("acl_access_denied_key:5");
    }

    @Test
    void passwordsAreNeverShown() {
        RespClient monitor = server.connect();
        monitor.expect("MONITOR -> +OK");
        admin.expect("CONFIG SET slowlog-log-slower-than 0 -> +OK");
        StringBuilder shown = new StringBuilder();
        for (String rest : new String[] {"on >s3cret", "<s3cret2", "#s3cret", "(>s3cret)", "(+get >s3cret"}) {
            shown.append(admin.ask("ACL SETUSER u " + rest));
        }
        shown.append(admin.ask("ACL DRYRUN u AUTH s3cret"));
        shown.append(admin.ask("AUTH u s3cret2")).append(admin.ask("HELLO 2 AUTH u s3cret2"));
        shown.append(admin.ask("SLOWLOG GET -1")).append(admin.ask("ACL LOG")).append(admin.ask("ACL LIST"));
        admin.ask("ECHO end");
        while (!shown.toString().endsWith("\"end\"")) {
            shown.append(monitor.read());
        }
        assertThat(shown).contains("SETUSER", "\"AUTH\"").doesNotContain("s3cret");
    }

    @Test
    void genpassGivesTheBitsAskedFor() {
        assertThat(admin.ask("ACL GENPASS")).matches("[0-9a-f]{64}").isNotEqualTo(admin.ask("ACL GENPASS"));
        assertThat(admin.ask("ACL GENPASS 9")).matches("[0-9a-f]{3}");
    }

    private RespClient logIn(String rules) {
        admin.expect("ACL SETUSER u on >p " + rules + " -> +OK");
        RespClient client = server.connect();
        client.expect("AUTH u p -> +OK");
        return client;
    }
}
