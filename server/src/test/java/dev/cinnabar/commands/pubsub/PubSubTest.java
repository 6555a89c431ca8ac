package dev.cinnabar.commands.pubsub;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.config.Settings;
import dev.cinnabar.stats.Counter;
import dev.cinnabar.testing.Reply;
import dev.cinnabar.testing.RespClient;
import dev.cinnabar.testing.TestServer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PubSubTest {
    private final TestServer server = new TestServer("notify-keyspace-events", "KEg$x");
    private final RespClient listener = server.connect();
    private final RespClient speaker = server.connect();

    @AfterEach
    void close() {
        server.close();
    }

    @Test
    void aClientHearsItselfThoughItUnsubscribesInTheSameTransaction() {
        List.of("MULTI", "SUBSCRIBE news", "PUBLISH news a", "UNSUBSCRIBE news", "PUBLISH news b")
                .forEach(listener::ask);
        assertThat(listener.ask("EXEC")).isEqualTo("[[subscribe, news, :1], :1, [unsubscribe, news, :0], :0]");
        assertThat(listener.read()).hasToString("[message, news, a]");
        assertThat(listener.ask("PING")).isEqualTo("+PONG");
    }

    @Test
    void channelsPatternsAndShardChannelsAreApart() {
        assertThat(listener.ask("SUBSCRIBE news")).isEqualTo("[subscribe, news, :1]");
        assertThat(listener.ask("PSUBSCRIBE n*")).isEqualTo("[psubscribe, n*, :2]");
        assertThat(listener.ask("SSUBSCRIBE news")).isEqualTo("[ssubscribe, news, :1]");

        assertThat(speaker.ask("PUBLISH news a")).isEqualTo(":2");
        assertThat(speaker.ask("SPUBLISH news b")).isEqualTo(":1");
        assertThat(speaker.ask("PUBLISH other c")).isEqualTo(":0");
        assertThat(read(listener, 3))
                .containsExactly("[message, news, a]", "[pmessage, n*, news, a]", "[smessage, news, b]");

        assertThat(speaker.ask("PUBSUB CHANNELS n??s")).isEqualTo("[news]");
        assertThat(speaker.ask("PUBSUB SHARDNUMSUB news other")).isEqualTo("[news, :1, other, :0]");
        assertThat(speaker.ask("PUBSUB NUMPAT")).isEqualTo(":1");
        listener.close();
        TestServer.await(
                "its subscriptions are gone",
                () -> speaker.ask("PUBLISH news a").equals(":0"));
    }

    @Test
    void aResp2SubscriberMayOnlyPingUntilItsLastSubscriptionEnds() {
        listener.ask("SUBSCRIBE news");
        assertThat(listener.ask("PING")).isEqualTo("[pong, ]");
        assertThat(listener.ask("PING x")).isEqualTo("[pong, x]");
        assertThat(listener.ask("GET a")).startsWith("-ERR Can't execute 'get': only (P|S)SUBSCRIBE");
        assertThat(listener.ask("PUNSUBSCRIBE")).isEqualTo("[punsubscribe, nil, :1]");
        assertThat(listener.ask("UNSUBSCRIBE")).isEqualTo("[unsubscribe, news, :0]");
        assertThat(listener.ask("PING")).isEqualTo("+PONG");
    }

    @Test
    void eventsGoToTheEnabledChannelsInOrder() {
        listener.ask("PSUBSCRIBE __key*");
        speaker.ask("SELECT 2");
        speaker.ask("RPUSH list quiet");
        speaker.ask("SET a 1 EX 100");
        server.skipMillis(200_000);
        assertThat(Stream.generate(listener::read).limit(6).map(event -> event.get(2) + " " + event.get(3)))
                .containsExactly(
                        "__keyspace@2__:a set",
                        "__keyevent@2__:set a",
                        "__keyspace@2__:a expire",
                        "__keyevent@2__:expire a",
                        "__keyspace@2__:a expired",
                        "__keyevent@2__:expired a");
    }

    @Test
    void subkeyEventsNameTheFields() {
        server.server().config().set("notify-keyspace-events", "hSTIV");
        listener.ask("PSUBSCRIBE __subkey*");
        speaker.ask("HSET h a 1 b,c 2");
        assertThat(Stream.generate(listener::read).limit(5).map(event -> event.get(2) + " " + event.get(3)))
                .containsExactly(
                        "__subkeyspace@0__:h hset|1:a,3:b,c",
                        "__subkeyevent@0__:hset 1:h|1:a,3:b,c",
                        "__subkeyspaceitem@0__:h\na hset",
                        "__subkeyspaceitem@0__:h\nb,c hset",
                        "__subkeyspaceevent@0__:hset|h 1:a,3:b,c");
    }

    @Test
    void allSubscribersSeeOneOrderWithEachTransactionTogether() {
        int rounds = 500;
        List<RespClient> listeners = List.of(listener, server.connect(), server.connect());
        listeners.forEach(client -> client.ask("PSUBSCRIBE __keyevent@*"));
        List<RespClient> writers = Stream.generate(server::connect).limit(4).toList();
        for (int round = 0; round < rounds; round++) {
            for (int writer = 0; writer < writers.size(); writer++) {
                writers.get(writer).sendRaw("MULTI\nSET %d:%d v\nDEL %1$d:%2$d\nEXEC\n".formatted(writer, round));
            }
        }
        List<String> seen = read(listener, 2 * rounds * writers.size());
        int[] nextRound = new int[writers.size()];
        for (int i = 0; i < seen.size(); i += 2) {
            int writer = seen.get(i).charAt(seen.get(i).lastIndexOf(' ') + 1) - '0';
            String key = writer + ":" + nextRound[writer]++;
            assertThat(seen.get(i)).endsWith(":set, " + key + "]");
            assertThat(seen.get(i + 1)).endsWith(":del, " + key + "]");
        }
        listeners.stream()
                .skip(1)
                .forEach(client -> assertThat(read(client, seen.size())).isEqualTo(seen));
    }

    @ParameterizedTest
    @CsvSource({"news, PUBLISH news a", "__keyevent@0__:set, SET a 1"})
    void messagesComeOnlyBetweenTheTwoConfirmations(String channel, String request) {
        long received = 0;
        long counted = 0;
        for (int round = 0; round < 200; round++) {
            speaker.sendRaw((request + "\n").repeat(50));
            assertThat(listener.ask("SUBSCRIBE " + channel)).startsWith("[subscribe");
            for (Reply next = listener.call("UNSUBSCRIBE"); next.get(0).text().equals("message"); received++) {
                next = listener.read();
            }
            assertThat(listener.ask("PING")).isEqualTo("+PONG");
            counted += read(speaker, 50).stream().filter(":1"::equals).count();
        }
        if (request.startsWith("PUBLISH")) {
            assertThat(received).isEqualTo(counted);
        }
    }

    @Test
    void aSubscriberThatStopsReadingIsClosedAtItsOwnLimit() {
        server.server().config().set("client-output-buffer-limit", "pubsub 1mb 0 0");
        listener.ask("SUBSCRIBE news");
        TestServer.await(
                "it is dropped",
                () -> speaker.call("PUBLISH", "news", new byte[100_000]).integer() == 0);
        assertThat(server.server().statistics().total(Counter.CLIENT_OUTPUT_BUFFER_LIMIT_DISCONNECTIONS))
                .isOne();
    }

    @Test
    void aSubscriberIsNeverIdle() {
        listener.ask("SUBSCRIBE news");
        speaker.ask("PING");
        server.server().config().put(Settings.TIMEOUT, 10);
        server.skipMillis(100_000);
        assertThat(speaker.isClosedByServer()).isTrue();
        RespClient witness = server.connect();
        witness.ask("PING");
        server.skipMillis(100_000);
        assertThat(witness.isClosedByServer()).isTrue();
        assertThat(listener.ask("PING")).isEqualTo("[pong, ]");
    }

    private static List<String> read(RespClient client, int count) {
        List<String> replies = new ArrayList<>();
        while (replies.size() < count) {
            replies.add(client.read().toString());
        }
        return replies;
    }
}
