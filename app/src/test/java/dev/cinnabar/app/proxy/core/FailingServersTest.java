package dev.cinnabar.app.proxy.core;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.app.proxy.Talk;
import dev.cinnabar.app.proxy.TestProxy;
import dev.cinnabar.app.proxy.redis.RedisProtocol;
import dev.cinnabar.net.Requests;
import dev.cinnabar.resp.ProtocolException;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Keys with a 0 go to a sound server, and keys with a 1 to one that the test plays. */
class FailingServersTest {
    @AutoClose
    private final TestProxy kit = new TestProxy();

    private final int sound = kit.newServer().port();
    private ScriptedServer scripted;
    private Pool pool;
    private int port;

    @BeforeEach
    void listen() throws IOException {
        scripted = kit.closeLater(new ScriptedServer());
    }

    @Test
    void aLostWriteIsReportedAndNeverSentAgain() throws IOException {
        Talk client = start(TestProxy.DEFAULTS.servers(), null).send("INCR k1", "INCR k0", "MGET k0 k1");
        Talk first = scripted.accept();
        assertThat(first.read(2)).containsExactly("[INCR, k1]", "[MGET, k1]");
        first.close();
        assertThat(client.read()).startsWith("-ERR proxy: server s").endsWith("may or may not have run");
        assertThat(client.read()).isEqualTo(":1");
        assertThat(client.read()).startsWith("-ERR proxy:");
        client.send("GET k1");
        assertThat(scripted.accept().read()).isEqualTo("[GET, k1]");
    }

    @Test
    void aSlowServerHoldsUpOnlyWhatComesAfterItsRequests() throws IOException {
        Talk client = start(TestProxy.DEFAULTS.servers(), null).send("INCR k0", "GET k1", "INCR k0");
        assertThat(client.read()).isEqualTo(":1");
        Talk server = scripted.accept();
        for (int loop = 0; loop < 2; loop++) {
            assertThat(kit.connect(port).call("GET k2")).isEqualTo("nil");
        }
        server.sendRaw(Requests.raw("+late\r\n"));
        assertThat(client.read(2)).containsExactly("+late", ":2");
    }

    @Test
    void aLateReplyIsNeverTakenForAnother() throws IOException {
        Talk client = start(servers(200, "", 0), null);
        assertThat(client.call("GET k1")).contains("timed out");
        Talk server = scripted.accept();
        assertThat(server.read()).isEqualTo("[GET, k1]");
        assertThat(server.isClosed()).isTrue();
        assertThat(pool.backends().get(1).counts().get(Backend.Count.SERVER_TIMEDOUT))
                .isEqualTo(1);
    }

    @Test
    void aBlockingCommandOutlastsTheTimeout() {
        assertThat(start(servers(500, "", 0), null).call("BLPOP k0 1.1")).isEqualTo("nil");
    }

    @Test
    void nonsenseEndsTheLink() throws IOException {
        Talk client = start(TestProxy.DEFAULTS.servers(), null);
        for (String nonsense : List.of("HTTP/1.1 400\r\n", "$x\r\n", "*-7\r\n", "$99999999999\r\n")) {
            client.send("GET k1");
            Talk server = scripted.accept();
            server.read();
            server.sendRaw(Requests.raw(nonsense));
            assertThat(client.read()).startsWith("-ERR proxy:").contains("its reply");
        }
        client.send("MGET k0 k1");
        Talk server = scripted.accept();
        server.read();
        server.sendRaw(Requests.raw("*0\r\n"));
        assertThat(client.read()).startsWith("-ERR proxy: a server's reply is not of the kind");
    }

    @Test
    void nothingRunsBeforeTheGreetingHasSucceeded() throws IOException {
        Talk client = start(servers(0, "secret", 3), null).send("SET k1 v");
        Talk server = scripted.accept();
        assertThat(server.read(2)).containsExactly("[AUTH, secret]", "[SELECT, 3]");
        server.sendRaw(Requests.raw("-ERR unknown command 'AUTH', with args beginning with: 'secret'\r\n+OK\r\n"));
        assertThat(client.read()).endsWith("it refused AUTH: ERR");
        assertThat(server.isClosed()).isTrue();
    }

    @Test
    void ejectsAServerAndTakesItBackWhenItAnswers() throws IOException {
        Talk client = start(TestProxy.DEFAULTS.servers(), new HashedServers.Ejection(2, 10));
        for (int failure = 0; failure < 2; failure++) {
            client.send("INCR k1");
            scripted.accept().close();
            assertThat(client.read()).startsWith("-ERR proxy:");
        }
        assertThat(client.call("INCR k1")).isEqualTo(":1");
        Talk server = scripted.accept();
        for (String answer : List.of("-LOADING\r\n", "+PONG\r\n")) {
            assertThat(server.read()).isEqualTo("[PING]");
            assertThat(client.call("INFO")).contains("shards:1");
            server.sendRaw(Requests.raw(answer));
        }
        TestProxy.await("it is back", () -> client.call("INFO").contains("shards:2"));
        assertThat(pool.counts().get(Pool.Count.SERVER_EJECTS)).isEqualTo(1);
    }

    @Test
    void aServerThatHangsUpBeforeTheRequestIsSentHasFailedToo() throws IOException {
        Talk client = start(TestProxy.DEFAULTS.servers(), null);
        Backend backend = pool.backends().getLast();
        for (int failures = 1; failures <= 200; failures++) { // The hang-up races with the request.
            client.send("INCR k1");
            scripted.accept().close();
            assertThat(client.read()).startsWith("-ERR proxy:");
            assertThat(backend.failuresInARow).hasValue(failures);
        }
    }

    @Test
    void aScanKeepsItsPlaceWhenAnEarlierServerIsEjected() throws IOException {
        pool = kit.newPool(TestProxy.DEFAULTS);
        var ejection = new HashedServers.Ejection(1, 600_000);
        TestProxy.route(pool, ejection, scripted.port(), sound, kit.newServer().port());
        Talk client = kit.connect(TestProxy.listen(pool)).send("SET k1 v", "SCAN 0");
        Talk server = scripted.accept();
        server.read();
        server.sendRaw(Requests.raw("*2\r\n$1\r\n0\r\n*0\r\n"));
        assertThat(client.read(2)).containsExactly("+OK", "[1, []]");

        client.send("GET k0");
        server.read();
        server.close();
        assertThat(client.read()).startsWith("-ERR proxy:");
        assertThat(client.pipeline("SCAN 1", "SCAN 2", "SCAN 0")).containsExactly("[2, [k1]]", "[0, []]", "[1, []]");
    }

    @Test
    void aRequestThatThereIsNoRoomToSendCostsOnlyItsLink() {
        pool = kit.proxy().newPool("test", new ShortOfMemory(new RedisProtocol()), TestProxy.DEFAULTS);
        TestProxy.route(pool, null, sound);
        Talk client = kit.connect(TestProxy.listen(pool));
        assertThat(client.call("SET k huge")).startsWith("-ERR proxy: the proxy could not send");
        assertThat(client.call("GET k")).isEqualTo("nil");
    }

    private record ShortOfMemory(Protocol real) implements Protocol {
        @Override
        public Framer newFramer() {
            Framer framer = real.newFramer();
            return new Framer() {
                @Override
                public int frame(byte[] bytes, int from, int to) throws ProtocolException {
                    return framer.frame(bytes, from, to);
                }

                @Override
                public long neededBytes() {
                    return framer.neededBytes();
                }

                @Override
                public void write(Buffer request, Sender to) {
                    if (request.toString().contains("huge")) {
                        throw new OutOfMemoryError("as the test wants");
                    }
                    framer.write(request, to);
                }
            };
        }

        @Override
        public Session newSession(Client client) {
            return real.newSession(client);
        }

        @Override
        public byte[] probe() {
            return real.probe();
        }

        @Override
        public void writeFailure(Buffer reply, String cause) {
            real.writeFailure(reply, cause);
        }
    }

    @Test
    void aNewRouterWaitsForEachClientsEarlierRequests() throws IOException {
        Talk client = start(TestProxy.DEFAULTS.servers(), null).send("SET k1 first");
        Talk server = scripted.accept();
        server.read();
        Router next = new HashedServers(pool, pool.backends().subList(0, 1), _ -> _ -> 0, null);
        CompletableFuture<Void> handover = pool.route(_ -> next);
        TestProxy.await("the router is in place", () -> pool.backends().size() == 1);
        client.send("SET k1 second");
        assertThat(kit.connect(port).call("GET k1")).isEqualTo("nil");
        assertThat(handover).isNotDone();
        server.sendRaw(Requests.raw("+OK\r\n"));
        assertThat(client.read(2)).containsOnly("+OK");
        assertThat(handover).succeedsWithin(30, SECONDS);
        assertThat(server.isClosed()).isTrue();
    }

    @Test
    void aClientHasABoundedNumberOfRequestsUnderWay() throws IOException {
        Talk client = start(TestProxy.DEFAULTS.servers(), null)
                .send(Collections.nCopies(1000, "INCR k1").toArray(String[]::new));
        Talk server = scripted.accept();
        server.read(256);
        assertThat(pool.backends().get(1).counts().get(Backend.Count.REQUESTS)).isEqualTo(256);
        server.sendRaw(Requests.raw(":1\r\n".repeat(256)));
        server.read(256);
        assertThat(client.read(256)).containsOnly(":1");
    }

    @Test
    void aSubscriptionSurvivesOneDeadServer() throws IOException {
        scripted.close();
        Talk client = start(TestProxy.DEFAULTS.servers(), null);
        assertThat(client.call("SUBSCRIBE c0")).isEqualTo("[subscribe, c0, :1]");
        assertThat(kit.connect(port).call("PUBLISH c0 m")).isEqualTo(":1");
        assertThat(client.read()).isEqualTo("[message, c0, m]");
    }

    private static PoolOptions.Servers servers(long timeoutMillis, String password, int database) {
        return new PoolOptions.Servers(1, timeoutMillis, false, "", password, database, null);
    }

    private Talk start(PoolOptions.Servers servers, HashedServers.Ejection ejection) {
        pool = kit.newPool(new PoolOptions(TestProxy.DEFAULTS.clients(), servers));
        TestProxy.route(pool, ejection, sound, scripted.port());
        port = TestProxy.listen(pool);
        return kit.connect(port);
    }
}
