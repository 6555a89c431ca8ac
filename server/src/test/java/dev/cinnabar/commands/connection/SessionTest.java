package dev.cinnabar.commands.connection;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.testing.Reply;
import dev.cinnabar.testing.RespClient;
import dev.cinnabar.testing.TestServer;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class SessionTest {
    private final TestServer server = new TestServer();
    private final RespClient client = server.connect();

    @AfterEach
    void stop() {
        server.close();
    }

    private void awaitBlocked(RespClient observer, int count) {
        TestServer.await(
                count + " blocked", () -> observer.ask("INFO clients").contains("blocked_clients:" + count + "\r"));
    }

    @Test
    void aPasswordBindsNewClientsAndResetOnes() {
        client.ask("CONFIG SET requirepass s\u00e9cret");
        RespClient late = server.connect();
        assertThat(client.ask("PING")).isEqualTo("+PONG");
        assertThat(late.ask("PING")).isEqualTo("-NOAUTH Authentication required.");
        assertThat(late.ask("HELLO 3")).startsWith("-NOAUTH HELLO must be called");
        for (String wrong : List.of(
                "AUTH s", "AUTH s\u00e9cret\0", "AUTH DEFAULT s\u00e9cret", "HELLO 3 AUTH default x SETNAME n")) {
            assertThat(late.ask(wrong)).as(wrong).startsWith("-WRONGPASS");
            assertThat(late.ask("GET a")).startsWith("-NOAUTH");
        }
        assertThat(late.ask("HELLO 3 SETNAME n AUTH default s\u00e9cret"))
                .startsWith("{server=redis, version=8.8.0, proto=:3");
        assertThat(late.ask("CLIENT GETNAME")).isEqualTo("n");
        assertThat(late.ask("RESET")).isEqualTo("+RESET");
        assertThat(late.ask("PING")).startsWith("-NOAUTH");
        assertThat(client.ask("INFO stats")).contains("acl_access_denied_auth:4\r\n");
    }

    @Test
    void resetUndoesAllButTheLibrarysName() {
        for (String command : List.of(
                "HELLO 3 SETNAME n",
                "SELECT 2",
                "CLIENT SETINFO lib-name x",
                "CLIENT NO-TOUCH on",
                "CLIENT NO-EVICT on")) {
            client.ask(command);
        }
        assertThat(client.ask("CLIENT INFO")).contains(" name=n ", " flags=eT db=2 ", " resp=3 lib-name=x ");
        client.ask("MULTI");
        assertThat(client.ask("RESET")).isEqualTo("+RESET");
        assertThat(client.ask("CLIENT INFO")).contains(" name= ", " flags=N db=0 ", " resp=2 lib-name=x ");
    }

    @Test
    void nothingRunsAfterQuit() {
        client.queue("QUIT");
        client.queue("SET", "a", "1");
        assertThat(client.read()).hasToString("+OK");
        assertThat(client.isClosedByServer()).isTrue();
        assertThat(server.connect().ask("GET a")).isEqualTo("nil");
    }

    @Test
    void mutedCommandsRunUnheard() {
        client.sendRaw("""
                CLIENT REPLY SKIP
                CLIENT REPLY SKIP
                INCR a
                INCR a
                CLIENT REPLY SKIP
                BLPOP none 0.001
                ECHO heard
                CLIENT REPLY OFF
                CLIENT REPLY SKIP
                INCR a
                NONSENSE
                BLPOP none 0.001
                CLIENT REPLY ON
                GET a
                """);
        assertThat(Stream.generate(client::read).limit(4).map(Reply::toString))
                .containsExactly(":2", "heard", "+OK", "3");
    }

    @Test
    void killClosesTheClientsThatPassEveryFilter() {
        RespClient blocked = server.connect();
        RespClient named = server.connect();
        long id = blocked.call("CLIENT", "ID").integer();
        String address = named.ask("CLIENT INFO").split(" ", -1)[1].substring("addr=".length());
        blocked.send("BLPOP", "a", "0");
        server.awaitWaiters(1);
        assertThat(client.ask("CLIENT LIST ID " + id + " 999"))
                .contains(" flags=b ", " cmd=blpop ")
                .hasLineCount(1);
        assertThat(client.ask("CLIENT KILL ID " + id + " MAXAGE 1000")).isEqualTo(":0");
        assertThat(client.ask("CLIENT KILL " + address)).isEqualTo("+OK");
        assertThat(client.ask("CLIENT KILL TYPE normal USER default")).isEqualTo(":1");
        assertThat(named.isClosedByServer() && blocked.isClosedByServer()).isTrue();
        server.awaitWaiters(0);
        assertThat(client.ask("CLIENT LIST")).hasLineCount(1);
        assertThat(client.ask("CLIENT KILL SKIPME no")).isEqualTo(":1");
        assertThat(client.isClosedByServer()).isTrue();
    }

    @Test
    void aWritePauseHoldsWritesAndExpiryButNotReads() {
        RespClient writer = server.connect();
        RespClient transaction = server.connect();
        RespClient leaver = server.connect();
        client.ask("SET dying 1 EX 100");
        transaction.ask("MULTI");
        transaction.ask("INCR b");
        assertThat(client.ask("CLIENT PAUSE 600000 WRITE")).isEqualTo("+OK");
        server.skipMillis(200_000);
        writer.queue("INCR", "a");
        writer.send("GET", "a");
        transaction.send("EXEC");
        leaver.send("SET", "c", "1");
        awaitBlocked(client, 3);
        leaver.close();
        awaitBlocked(client, 2);
        assertThat(client.ask("GET dying")).isEqualTo("nil");
        assertThat(client.ask("DBSIZE")).isEqualTo(":1");
        client.ask("CLIENT UNPAUSE");
        assertThat(List.of(writer.read(), writer.read(), transaction.read())).hasToString("[:1, 1, [:1]]");
        TestServer.await("the dead key has gone", () -> client.ask("DBSIZE").equals(":2"));
    }

    @Test
    void aFullPauseEndsByItself() {
        long start = System.nanoTime();
        client.ask("CLIENT PAUSE 50");
        assertThat(server.connect().ask("PING")).isEqualTo("+PONG");
        assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThanOrEqualTo(Duration.ofMillis(50));
    }

    @Test
    void noTouchLeavesIdleTimesAlone() {
        server.server().config().set("enable-debug-command", "yes");
        client.ask("SET a 1");
        server.skipMillis(5_000_000);
        client.ask("CLIENT NO-TOUCH on");
        client.ask("GET a");
        assertThat(client.ask("DEBUG OBJECT a")).containsPattern("lru_seconds_idle:\\d{4}$");
        server.connect().ask("GET a");
        assertThat(client.ask("DEBUG OBJECT a")).containsPattern("lru_seconds_idle:\\d{1,2}$");
    }
}
