package dev.cinnabar.commands.lists;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.commands.Client;
import dev.cinnabar.testing.Reply;
import dev.cinnabar.testing.RespClient;
import dev.cinnabar.testing.TestServer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class BlockingListsTest {
    private final TestServer server = new TestServer();
    private final RespClient client = server.connect();

    @AfterEach
    void close() {
        server.close();
    }

    @Test
    void servesWaitersOfAllLoopsInOrderOfArrival() {
        List<String> forms = List.of("BLPOP q 0", "BLPOP other q 0", "BLMOVE q done LEFT RIGHT 0", "BLMPOP 0 1 q LEFT");
        List<String> shapes = List.of("[q, %d]", "[q, %d]", "%d", "[q, [%d]]");
        // Five in turn over four loops, so that each form meets each loop.
        List<RespClient> waiters = IntStream.range(0, 20)
                .mapToObj(i -> block(forms.get(i % 5 % 4)))
                .toList();
        assertThat(server.server().clients().all().stream()
                        .map(each -> each.link().loopIndex()))
                .contains(0, 1, 2, 3);

        assertThat(client.ask("RPUSH q 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16"))
                .isEqualTo(":17");
        assertThat(client.ask("EXISTS q")).isEqualTo(":0");
        assertThat(server.server().waiters().count()).isEqualTo(3);
        List.of(17, 18, 19, 20).forEach(number -> client.call("RPUSH", "q", number));

        for (int i = 0; i < waiters.size(); i++) {
            assertThat(waiters.get(i).read()).hasToString(shapes.get(i % 5 % 4).formatted(i));
        }
        assertThat(client.ask("LRANGE q 0 -1")).isEqualTo("[20]");
        assertThat(client.ask("LRANGE done 0 -1")).isEqualTo("[2, 7, 12, 17]");
    }

    @Test
    void oneThatHasLeftTakesNothing() {
        RespClient popper = block("BLPOP q 0");
        RespClient mover = block("BRPOPLPUSH q done 0");
        RespClient stayer = block("BRPOP q 0");
        popper.close();
        mover.close();
        server.awaitWaiters(1);
        assertThat(client.ask("RPUSH q a b")).isEqualTo(":2");
        assertThat(stayer.read()).hasToString("[q, b]");
        assertThat(client.ask("LRANGE q 0 -1")).isEqualTo("[a]");
        assertThat(client.ask("EXISTS done")).isEqualTo(":0");
    }

    @Test
    void oneThatIsLeavingTakesNothingThoughItIsStillQueued() {
        block("BLPOP q 0");
        newestClient().leave();
        assertThat(client.ask("RPUSH q a")).isEqualTo(":1");
        assertThat(client.ask("LRANGE q 0 -1")).isEqualTo("[a]");
    }

    @Test
    void oneThatTimedOutTakesNothing() {
        assertThat(client.ask("BLPOP q 0.001")).isEqualTo("*nil");
        assertThat(client.ask("BLMOVE q done LEFT LEFT 0.0001")).isEqualTo("*nil");
        assertThat(client.ask("RPUSH q a")).isEqualTo(":1");
        assertThat(client.ask("LLEN q")).isEqualTo(":1");
    }

    @Test
    void aChainOfMovesIsOverBeforeThePushersNextCommand() {
        RespClient last = block("BLPOP k8 0");
        IntStream.range(0, 8).forEach(i -> block("BRPOPLPUSH k%d k%d 0".formatted(7 - i, 8 - i)));
        client.queue("LPUSH", "k0", "baton");
        client.queue("DBSIZE");
        assertThat(List.of(client.read(), client.read())).hasToString("[:1, :0]");
        assertThat(last.read()).hasToString("[k8, baton]");
    }

    @Test
    void aMoveToAWrongTypeLeavesTheElementForTheNext() {
        RespClient mover = block("BRPOPLPUSH q text 0");
        RespClient popper = block("BLPOP q 0");
        client.ask("SET text t");
        client.ask("RPUSH q a");
        assertThat(mover.read().text()).startsWith("WRONGTYPE");
        assertThat(popper.read()).hasToString("[q, a]");
    }

    @Test
    void unblocksAsATimeoutOrWithAnError() {
        RespClient first = block("BLPOP q 0");
        long firstId = newestClient().id();
        RespClient second = block("BLMOVE q done LEFT LEFT 0");
        long secondId = newestClient().id();
        assertThat(client.ask("CLIENT UNBLOCK " + firstId + " NOW"))
                .isEqualTo("-ERR CLIENT UNBLOCK reason should be TIMEOUT or ERROR");
        assertThat(client.ask("CLIENT UNBLOCK " + firstId)).isEqualTo(":1");
        assertThat(client.ask("CLIENT UNBLOCK " + firstId)).isEqualTo(":0");
        assertThat(client.ask("CLIENT UNBLOCK " + secondId + " error")).isEqualTo(":1");
        assertThat(client.ask("CLIENT UNBLOCK 999")).isEqualTo(":0");
        assertThat(first.read()).hasToString("*nil");
        assertThat(second.read()).hasToString("-UNBLOCKED client unblocked via CLIENT UNBLOCK");
        assertThat(first.ask("RPUSH q a")).isEqualTo(":1");
        assertThat(second.ask("LLEN q")).isEqualTo(":1");
    }

    @Test
    void everyElementArrivesOnceWhileTimeoutsRaceWithPushes() throws Exception {
        int each = 200;
        List<Future<List<String>>> takers = new ArrayList<>();
        try (var threads = Executors.newCachedThreadPool()) {
            for (int i = 0; i < 3; i++) {
                String name = "p" + i;
                RespClient producer = server.connect();
                RespClient mover = server.connect();
                RespClient consumer = server.connect();
                threads.execute(() -> IntStream.range(0, each).forEach(n -> producer.call("LPUSH", "in", name + n)));
                threads.execute(() -> collect(mover, each, "BRPOPLPUSH", "in", "out" + name, "0.001"));
                takers.add(threads.submit(() -> collect(consumer, each, "BRPOP", "outp0", "outp1", "outp2", "0.001")));
            }
        }
        List<String> taken = new ArrayList<>();
        for (var taker : takers) {
            taken.addAll(taker.get());
        }
        assertThat(taken).hasSize(3 * each).doesNotHaveDuplicates();
        assertThat(client.ask("DBSIZE")).isEqualTo(":0");
    }

    private static List<String> collect(RespClient taker, int count, Object... command) {
        List<String> taken = new ArrayList<>();
        for (int timeouts = 0; taken.size() < count; ) {
            Reply reply = taker.call(command);
            if (reply.isNull()) {
                assertThat(++timeouts)
                        .as("timeouts while an element is missing")
                        .isLessThan(30_000);
            } else {
                taken.add(reply.items() == null ? reply.text() : reply.get(1).text());
            }
        }
        return taken;
    }

    private RespClient block(String command) {
        int before = server.server().waiters().count();
        RespClient waiter = server.connect();
        waiter.send((Object[]) command.split(" ", -1));
        server.awaitWaiters(before + 1);
        return waiter;
    }

    private Client newestClient() {
        return List.copyOf(server.server().clients().all()).getLast();
    }
}
