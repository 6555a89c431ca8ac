package dev.cinnabar.commands.limits;

import static dev.cinnabar.commands.limits.Fixtures.info;
import static dev.cinnabar.commands.limits.Fixtures.pipeline;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.testing.RespClient;
import dev.cinnabar.testing.TestServer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ClientMemoryTest {
    private final TestServer server = new TestServer("maxmemory-clients", "1mb");
    private final RespClient control = server.connect();

    @AfterEach
    void stop() {
        server.close();
    }

    @Test
    void theLargestClientsGoFirstAndOnlyAsManyAsMust() {
        RespClient small = holding(100_000);
        RespClient large = holding(400_000);
        RespClient medium = holding(300_000);
        control.expect("CONFIG SET maxmemory 1000000 maxmemory-clients 50% -> +OK");
        assertThat(large.isClosedByServer()).isTrue();
        assertThat(info(control, "evicted_clients")).isEqualTo(1);
        small.expect("DISCARD -> +OK");
        medium.expect("DISCARD -> +OK");
    }

    @Test
    void aRequestAboveTheLimitIsNotRunEvenIfItArrivesWhole() {
        control.ask("CONFIG SET maxmemory-clients 128kb");
        RespClient client = server.connect();
        client.queue("DEBUG", "SLEEP", "0.05");
        client.queue("SET", "k", "v".repeat(140_000));
        client.flush();
        TestServer.await("it is evicted", () -> info(control, "evicted_clients") == 1);
        control.expect("EXISTS k -> :0");
    }

    @Test
    void aProtectedClientStays() {
        RespClient other = holding(100_000);
        control.ask("CLIENT NO-EVICT on");
        assertThat(control.call("SET", "k", "v".repeat(2_000_000)).toString()).isEqualTo("+OK");
        assertThat(other.isClosedByServer()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"WATCH", "SUBSCRIBE", "CLIENT TRACKING on BCAST PREFIX"})
    void namesThatAClientHasRegisteredCount(String command) {
        RespClient client = server.connect();
        pipeline(client, 5, i -> command + " " + i + "x".repeat(100_000));
        control.ask("CONFIG SET maxmemory-clients 400000");
        assertThat(client.isClosedByServer()).isTrue();
    }

    @Test
    void aClientThatDoesNotReadIsClosed() {
        control.call("SET", "k", "v".repeat(50_000));
        RespClient deaf = server.connect();
        for (int i = 0; i < 500; i++) {
            deaf.queue("GET", "k");
        }
        deaf.flush();
        TestServer.await("it is evicted", () -> info(control, "evicted_clients") == 1);
    }

    @Test
    void clientsCountAgainstMaxmemoryUntilTheyLeave() {
        control.ask("CONFIG SET maxmemory 300000");
        RespClient client = holding(200_000);
        pipeline(control, 2, i -> "SETRANGE k" + i + " 60000 v");
        TestServer.await("writes are refused", () -> control.ask("SET k v").startsWith("-OOM"));
        client.close();
        TestServer.await("writes go on", () -> control.ask("SET k v").equals("+OK"));
    }

    @Test
    void aValueThatIsSentWithoutACopyCountsOnceAgainstMaxmemory() {
        control.ask("CONFIG SET maxmemory 40mb maxmemory-policy allkeys-lru maxmemory-clients 0");
        control.ask("SETRANGE k 16000000 v");
        for (int i = 1; i <= 3; i++) {
            server.connect().send("GET", "k");
            int readers = i;
            TestServer.await("it has been asked for", () -> info(control, "keyspace_hits") == readers);
        }
        control.expect("SET other v -> +OK");
        assertThat(info(control, "used_memory")).isLessThan(20_000_000);
        assertThat(info(control, "evicted_keys")).isZero();
        TestServer.await("it is not shown twice either", () -> info(control, "mem_clients_normal") < 1_000_000);
    }

    private RespClient holding(int bytes) {
        RespClient client = server.connect();
        client.ask("MULTI");
        assertThat(client.call("ECHO", "v".repeat(bytes)).toString()).isEqualTo("+QUEUED");
        return client;
    }
}
