package dev.cinnabar.commands.tracking;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.testing.Reply;
import dev.cinnabar.testing.RespClient;
import dev.cinnabar.testing.TestServer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class TrackingTest {
    private final TestServer server = new TestServer();
    private final RespClient cache = connectInResp3();
    private final RespClient writer = server.connect();

    @AfterEach
    void close() {
        server.close();
    }

    @Test
    void aReadEarnsOneInvalidation() {
        cache.ask("CLIENT TRACKING ON");
        cache.ask("MGET a b");
        writer.ask("MSET a 1 c 1");
        writer.ask("SET a 2");
        assertThat(pushes(cache)).containsExactly(">[invalidate, [a]]");

        assertThat(cache.ask("SET b 1")).isEqualTo("+OK");
        assertThat(pushes(cache)).containsExactly(">[invalidate, [b]]");
        writer.ask("FLUSHALL");
        assertThat(pushes(cache)).containsExactly(">[invalidate, _]");
    }

    @Test
    void expiryInvalidatesKeysAndFieldsThatNobodyTouches() {
        writer.ask("SET a 1 EX 100");
        writer.ask("HSET h f 1 g 1");
        writer.ask("HEXPIRE h 300 FIELDS 1 f");
        cache.ask("CLIENT TRACKING ON NOLOOP");
        cache.ask("EXISTS a h");
        server.skipMillis(200_000);
        assertThat(cache.read()).hasToString(">[invalidate, [a]]");
        server.skipMillis(200_000);
        assertThat(cache.read()).hasToString(">[invalidate, [h]]");
    }

    @Test
    void cachingCoversOneCommandOrOneTransaction() {
        cache.ask("CLIENT TRACKING ON OPTIN");
        Stream.of("GET a", "CLIENT CACHING YES", "GET b", "GET c", "CLIENT CACHING YES", "NOSUCH", "GET d")
                .forEach(cache::ask);
        Stream.of("CLIENT CACHING YES", "MULTI", "GET e", "GET f", "EXEC", "GET g")
                .forEach(cache::ask);
        writer.ask("MSET a 1 b 1 c 1 d 1 e 1 f 1 g 1");
        assertThat(pushes(cache)).containsExactly(">[invalidate, [b]]", ">[invalidate, [e]]", ">[invalidate, [f]]");
    }

    @Test
    void broadcastsGroupACommandsKeysByPrefix() {
        cache.ask("CLIENT TRACKING ON BCAST PREFIX b PREFIX a NOLOOP");
        cache.ask("SET a0 own");
        writer.ask("MSET b2 1 b1 1 a1 1 c 1");
        assertThat(pushes(cache)).containsExactly(">[invalidate, [a1]]", ">[invalidate, [b1, b2]]");
        assertThat(cache.ask("CLIENT TRACKING ON BCAST PREFIX ab")).startsWith("-ERR Prefix 'ab' overlaps");
        assertThat(cache.ask("CLIENT TRACKINGINFO"))
                .isEqualTo("{flags=~[on, bcast, noloop], redirect=:0, prefixes=[a, b]}");
    }

    @Test
    void redirectsToAResp2SubscriberUntilThatLeaves() {
        RespClient target = server.connect();
        long id = target.call("CLIENT", "ID").integer();
        target.ask("SUBSCRIBE __redis__:invalidate");
        cache.ask("CLIENT TRACKING ON REDIRECT " + id);
        cache.ask("MGET a b");
        writer.ask("SET a 1");
        assertThat(target.read()).hasToString("[message, __redis__:invalidate, [a]]");
        assertThat(target.ask("QUIT")).isEqualTo("+OK");
        writer.ask("SET b 1");
        assertThat(pushes(cache)).containsExactly(">[tracking-redir-broken, :" + id + "]");
    }

    @Test
    void theTableKeepsToItsLimitByInvalidating() {
        cache.ask("CLIENT TRACKING ON");
        for (int key = 0; key < 2000; key++) {
            cache.ask("GET " + key);
        }
        writer.ask("CONFIG SET tracking-table-max-keys 10");
        assertThat(Stream.generate(cache::read).limit(1990)).doesNotHaveDuplicates();
        assertThat(pushes(cache)).isEmpty();
        cache.ask("GET one-more");
        assertThat(pushes(cache)).hasSize(1);
        assertThat(writer.ask("INFO stats")).contains("tracking_total_keys:10\r\n", "tracking_total_items:10\r\n");
    }

    @Test
    void resetEndsTrackingSubscriptionsAndTransactions() {
        Stream.of("CLIENT TRACKING ON BCAST", "SUBSCRIBE news", "WATCH a", "MULTI", "GET a")
                .forEach(cache::ask);
        assertThat(writer.ask("CLIENT LIST")).contains("flags=PxtB db=0 sub=1 psub=0 ssub=0 multi=1 watch=1");
        assertThat(cache.ask("RESET")).isEqualTo("+RESET");
        assertThat(cache.ask("CLIENT INFO")).contains("flags=N db=0 sub=0 psub=0 ssub=0 multi=-1 watch=0", "redir=-1");
        assertThat(writer.ask("INFO clients")).contains("tracking_clients:0", "pubsub_clients:0", "watching_clients:0");
    }

    @Test
    void exactlyTheReadersOfAKeyAreTold() {
        long seed = 7;
        Random random = new Random(seed);
        List<RespClient> caches =
                Stream.generate(this::connectInResp3).limit(12).toList();
        caches.forEach(client -> client.ask("CLIENT TRACKING ON"));
        Map<String, Set<RespClient>> readers = new HashMap<>();
        for (int step = 0; step < 2000; step++) {
            String key = "k".repeat(1 + 40 * random.nextInt(8));
            if (random.nextInt(10) > 0) {
                RespClient reader = caches.get(random.nextInt(caches.size()));
                reader.ask("GET " + key);
                readers.computeIfAbsent(key, _ -> new HashSet<>()).add(reader);
                continue;
            }
            writer.ask("INCR " + key);
            for (RespClient client : caches) {
                boolean told = readers.getOrDefault(key, Set.of()).contains(client);
                assertThat(pushes(client))
                        .as("seed %d, step %d", seed, step)
                        .isEqualTo(told ? List.of(">[invalidate, [" + key + "]]") : List.of());
            }
            readers.remove(key);
        }
    }

    private RespClient connectInResp3() {
        RespClient client = server.connect();
        client.ask("HELLO 3");
        return client;
    }

    /** All pushes of finished commands come before the reply to a later one. */
    private static List<String> pushes(RespClient client) {
        List<String> pushes = new ArrayList<>();
        for (Reply next = client.call("PING"); next.type() == '>'; next = client.read()) {
            pushes.add(next.toString());
        }
        return pushes;
    }
}
