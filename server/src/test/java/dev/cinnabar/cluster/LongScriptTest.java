package dev.cinnabar.cluster;

import static dev.cinnabar.testing.TestServer.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.commands.Workspace;
import dev.cinnabar.testing.RespClient;
import dev.cinnabar.testing.TestCluster;
import dev.cinnabar.testing.TestCluster.Node;
import dev.cinnabar.testing.TestServer;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What a node does with news from the bus while the roaming token is taken, as by a long script. */
class LongScriptTest {
    private final TestCluster cluster = new TestCluster("C", "");
    private final TestServer busy = new TestServer("cluster-enabled", "yes", "cluster-allow-replica-migration", "no");
    private final Node other = cluster.get(0);
    private final CompletableFuture<String> scriptEnds = new CompletableFuture<>();
    private Node node;
    private RespClient client;

    @BeforeEach
    void join() {
        node = cluster.join(busy);
        client = busy.connect();
    }

    @AfterEach
    void close() {
        scriptEnds.complete("");
        cluster.close();
    }

    @Test
    void messagesPastTheBoundWaitWithTheirSender() {
        client.call("SUBSCRIBE", "news");
        node.client().call("CONFIG", "SET", "client-output-buffer-limit", "pubsub 0 0 0");
        holdToken();
        byte[] message = new byte[1 << 20];
        int count = 64;
        for (int i = 0; i < count; i++) {
            other.client().call("PUBLISH", "news", message);
        }
        Cluster own = Cluster.of(busy.server());
        await("the bound is reached", () -> own.messages.bytes() > Messages.MOST_BYTES);
        long sent = sentBytes(own);
        await("time has passed", () -> sentBytes(own) > sent);
        assertThat(own.messages.bytes()).isLessThan(2 * Messages.MOST_BYTES);
        scriptEnds.complete("");
        for (int i = 0; i < count; i++) {
            assertThat(client.read().get(2).text()).hasSize(message.length);
        }
    }

    @Test
    void aLostSlotTakesNoMoreWrites() {
        giveSlot(other, node);
        await("it serves", () -> client.ask("SET b 1").equals("+OK"));
        await("the other knows", () -> other.ask("GET b").startsWith("-MOVED"));
        node.client().expect("CLUSTER SETSLOT 3300 MIGRATING " + other.id() + " -> +OK");
        holdToken();
        giveSlot(node, other);
        await("it redirects", () -> client.ask("SET b 2").startsWith("-MOVED"));
        scriptEnds.complete("");
        await("it has dropped the key", () -> client.ask("DBSIZE").equals(":0"));
    }

    @Test
    void anAlignmentThatWaitedForAStripeKeepsALaterRedirection() {
        giveSlot(other, node);
        await("it serves", () -> client.ask("SET b 1").equals("+OK"));
        await("the other knows", () -> other.ask("GET b").startsWith("-MOVED"));
        node.client().expect("CLUSTER SETSLOT 3300 MIGRATING " + other.id() + " -> +OK");
        CompletableFuture<String> stripeIsFree = holdStripe(0);
        CompletableFuture<String> ordered = new CompletableFuture<>();
        CompletableFuture<String> aligned = new CompletableFuture<>();
        Cluster own = Cluster.of(busy.server());
        busy.server().roam(workspace -> {
            own.alignment.runAfter(
                    bus -> {
                        bus.orders().importFrom(0, bus.topology().find(other.id()));
                        ordered.complete("");
                    },
                    workspace);
            aligned.complete("");
            scriptEnds.join();
        });
        ordered.join();
        giveSlot(node, other);
        await("it redirects", () -> client.ask("SET b 2").startsWith("-MOVED"));
        stripeIsFree.complete("");
        aligned.join();
        assertThat(client.ask("SET b 3")).startsWith("-MOVED");
    }

    /** On the last loop, until the result is completed or the test ends. */
    private CompletableFuture<String> holdStripe(int stripe) {
        CompletableFuture<String> held = new CompletableFuture<>();
        CompletableFuture<String> release = new CompletableFuture<>();
        Workspace last = busy.server().workspaces().getLast();
        last.loop().execute(() -> {
            await("the stripe is free", () -> last.keys().guard().tryLock(stripe));
            held.complete("");
            CompletableFuture.anyOf(release, scriptEnds).join();
            last.keys().guard().releaseAll();
        });
        held.join();
        return release;
    }

    private static void giveSlot(Node from, Node to) {
        to.client().expect("CLUSTER SETSLOT 3300 IMPORTING " + from.id() + " -> +OK");
        to.client().expect("CLUSTER SETSLOT 3300 NODE " + to.id() + " -> +OK");
    }

    private static long sentBytes(Cluster own) {
        return own.ask(bus -> bus.traffic().sentBytes());
    }

    /** On the first loop, which the client is not on. */
    private void holdToken() {
        CompletableFuture<String> started = new CompletableFuture<>();
        busy.server().roam(_ -> {
            started.complete("");
            scriptEnds.join();
        });
        started.join();
    }
}
