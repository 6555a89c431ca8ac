package dev.cinnabar.commands.streams;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.testing.Reply;
import dev.cinnabar.testing.RespClient;
import dev.cinnabar.testing.TestServer;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StreamCommandsTest {
    private static final String BAD_ID = "-ERR Invalid stream ID specified as stream command argument";

    private final TestServer server = new TestServer();
    private final RespClient client = server.connect();

    @AfterEach
    void stop() {
        server.close();
    }

    @Test
    void theSweepFreesWhatARemovedConsumerLeaves() {
        add(1, 1000);
        client.ask("XGROUP CREATE s g 0");
        String before = client.ask("MEMORY USAGE s");
        client.ask("XREADGROUP GROUP g ann STREAMS s >");
        assertThat(client.ask("XGROUP DELCONSUMER s g ann")).isEqualTo(":1000");
        assertThat(client.ask("XPENDING s g - + 10")).isEqualTo("[]");
        TestServer.await(
                "its entries are freed", () -> client.ask("MEMORY USAGE s").equals(before));
    }

    @Test
    void givesOutRisingIdsUntilTheLast() {
        assertThat(client.ask("XADD s 0-* a 1")).isEqualTo("0-1");
        assertThat(client.ask("XADD s 9000000000000-18446744073709551615 a 1")).startsWith("9");
        assertThat(client.ask("XADD s 9000000000000-* a 1")).contains("equal or smaller");
        assertThat(client.ask("XADD s * a 1")).isEqualTo("9000000000001-0");
        assertThat(client.ask("XADD s 18446744073709551615-18446744073709551615 a 1"))
                .isEqualTo("18446744073709551615-18446744073709551615");
        assertThat(client.ask("XADD s * a 1")).contains("exhausted the last possible ID");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "-", "+", "x", "1-", "-1", "1--1", "1-2-3", "1 ", "1-*", "18446744073709551616"})
    void aBadIdLeavesEverythingAsItWas(String id) {
        add(1, 1);
        assertThat(client.call("XDEL", "s", "1-0", id)).hasToString(BAD_ID);
        assertThat(client.ask("XLEN s")).isEqualTo(":1");
    }

    @Test
    void readsRangesInBothDirectionsAcrossBlocks() {
        add(1, 250);
        client.ask("XDEL s 100 101");
        assertThat(client.ask("XRANGE s (98 102")).isEqualTo("[[99-0, [n, 99]], [102-0, [n, 102]]]");
        assertThat(client.ask("XREVRANGE s 102 - COUNT 2")).isEqualTo("[[102-0, [n, 102]], [99-0, [n, 99]]]");
        assertThat(client.call("XRANGE", "s", "-", "+").items()).hasSize(248);
        assertThat(client.ask("XREAD STREAMS s none + 0")).isEqualTo("[[s, [[250-0, [n, 250]]]]]");
    }

    /** The counts are Redis's. Long values fill a block by its bytes before it has a hundred entries. */
    @ParameterizedTest
    @CsvSource({"1, 200", "40, 243", "200, 247", "5000, 249"})
    void approximateTrimmingRemovesWholeBlocks(int valueLength, long removed) {
        for (int millis = 1; millis <= 300; millis++) {
            client.call("XADD", "s", millis, "f", "v".repeat(valueLength));
        }
        assertThat(client.ask("XTRIM s MAXLEN ~ 51")).isEqualTo(":" + removed);
    }

    @Test
    void deletionHeedsGroupsAsAsked() {
        deliver(4);
        client.ask("XACK s g 2");
        assertThat(client.ask("XDELEX s ACKED IDS 2 1 2")).isEqualTo("[:2, :1]");
        assertThat(client.ask("XDELEX s DELREF IDS 2 1 2")).isEqualTo("[:1, :-1]");
        assertThat(client.ask("XTRIM s MAXLEN 0 ACKED")).isEqualTo(":0");
        assertThat(client.ask("XACKDEL s g ACKED IDS 2 3 3")).isEqualTo("[:1, :-1]");
        assertThat(client.ask("XDEL s 4")).isEqualTo(":1");
        assertThat(client.ask("XREADGROUP GROUP g c STREAMS s 0")).isEqualTo("[[s, [[4-0, *nil]]]]");
        assertThat(client.ask("XAUTOCLAIM s g d 0 -")).isEqualTo("[0-0, [], [4-0]]");
    }

    @Test
    void claimsOnlyWhatIsIdleOrReleased() {
        deliver(3);
        assertThat(client.ask("XNACK s g FATAL IDS 1 3")).isEqualTo(":1");
        assertThat(client.ask("XPENDING s g IDLE 60000 - + 9")).isEqualTo("[[3-0, , :-1, :9223372036854775807]]");
        assertThat(client.ask("XCLAIM s g d 60000 1 3 JUSTID")).isEqualTo("[3-0]");
        server.skipMillis(61_000);
        assertThat(client.ask("XAUTOCLAIM s g d 60000 - COUNT 1")).isEqualTo("[2-0, [[1-0, [n, 1]]], []]");
        assertThat(client.ask("XPENDING s g")).isEqualTo("[:3, 1-0, 3-0, [[c, 1], [d, 2]]]");
    }

    @Test
    void lagIsUnknownWhileDeletionsLieAhead() {
        add(1, 5);
        client.ask("XGROUP CREATE s g 0");
        client.ask("XREADGROUP GROUP g c COUNT 2 STREAMS s >");
        assertThat(progress()).isEqualTo(":2 :3");
        client.ask("XDEL s 4");
        assertThat(progress()).isEqualTo(":2 nil");
        client.ask("XREADGROUP GROUP g c STREAMS s >");
        assertThat(progress()).isEqualTo(":5 :0");
    }

    @Test
    void everyBlockedReaderGetsWhatCameAfterItsDollar() {
        add(1, 1);
        List<RespClient> readers =
                List.of(block(1, "XREAD BLOCK 0 STREAMS s $"), block(2, "XREAD BLOCK 0 STREAMS t s $ $"));
        add(2, 2);
        readers.forEach(reader -> assertThat(reader.read()).hasToString("[[s, [[2-0, [n, 2]]]]]"));
        assertThat(client.ask("XREAD BLOCK 1 STREAMS s $")).isEqualTo("*nil");
    }

    @ParameterizedTest
    @CsvSource({"XGROUP DESTROY s g, -NOGROUP", "DEL s, -NOGROUP", "SET s 1, -WRONGTYPE"})
    void blockedConsumersAreServedInOrderAndLearnOfALoss(String loss, String error) {
        client.ask("XGROUP CREATE s g $ MKSTREAM");
        RespClient first = block(1, "XREADGROUP GROUP g c BLOCK 0 STREAMS s >");
        RespClient second = block(2, "XREADGROUP GROUP g d BLOCK 0 STREAMS s >");
        add(1, 1);
        assertThat(first.read()).hasToString("[[s, [[1-0, [n, 1]]]]]");
        client.ask(loss);
        assertThat(second.read().toString()).startsWith(error);
    }

    @Test
    void aBlockedClaimerWakesForAReleaseAndWhenAnEntryBecomesIdle() {
        deliver(1);
        RespClient claimer = block(1, "XREADGROUP GROUP g d BLOCK 0 CLAIM 600000 STREAMS s >");
        client.ask("XNACK s g FAIL IDS 1 1");
        assertThat(claimer.read().toString()).matches("\\[\\[s, \\[\\[1-0, \\[n, 1], :\\d+, :1]]]]");

        Reply row = client.call((Object[]) "XREADGROUP GROUP g c BLOCK 0 CLAIM 30 STREAMS s >".split(" "))
                .get(0)
                .get(1)
                .get(0);
        assertThat(row.get(2).integer()).isGreaterThanOrEqualTo(30);
        assertThat(row.get(3).integer()).isEqualTo(2);
    }

    @Test
    void aRepeatedMessageGetsItsFirstIdUntilItIsForgotten() {
        String id = client.ask("XADD s IDMPAUTO p * a 1 b 2");
        client.ask("RENAME s t");
        assertThat(client.ask("XADD t IDMPAUTO p * b 2 a 1")).isEqualTo(id);
        assertThat(client.ask("XADD t IDMPAUTO q * a 1 b 2")).isNotEqualTo(id);

        server.skipMillis(101_000);
        TestServer.await(
                "the producers are forgotten",
                () -> client.call("XINFO", "STREAM", "t").field("pids-tracked").integer() == 0);
        assertThat(client.ask("XADD t IDMPAUTO p * a 1 b 2")).isNotEqualTo(id);
    }

    @Test
    void idmpautoNamesAMessageAsRedisDoes() {
        client.ask("XADD s 1 a b");
        client.call("XIDMPRECORD", "s", "p", HexFormat.of().parseHex("c3cb8beef561792af1e3e3e6c127b139"), "1");
        assertThat(client.ask("XADD s IDMPAUTO p * ab cde x y")).isEqualTo("1-0");
    }

    @Test
    void aCopyOutlivesALargeOriginal() {
        deliver(3000);
        String description = client.ask("XINFO STREAM s FULL COUNT 0");
        assertThat(client.ask("COPY s t")).isEqualTo(":1");
        client.ask("DEL s");
        assertThat(client.ask("XINFO STREAM t FULL COUNT 0")).isEqualTo(description);
    }

    @Test
    void aLargeGroupIsFreedLaterAndWithoutItsStream() {
        add(1, 1000);
        client.ask("XGROUP CREATE s g 0");
        client.ask("XREADGROUP GROUP g c STREAMS s >");
        client.ask("MULTI");
        client.ask("XGROUP DESTROY s g");
        client.ask("INFO memory");
        client.ask("XGROUP CREATE s g 0");
        client.ask("XPENDING s g");
        client.ask("DEL s");
        assertThat(client.ask("EXEC")).contains("lazyfree_pending_objects:1").endsWith("[:0, nil, nil, *nil], :1]");
    }

    private void add(int first, int last) {
        for (int millis = first; millis <= last; millis++) {
            client.call("XADD", "s", millis, "n", millis);
        }
    }

    private void deliver(int count) {
        add(1, count);
        client.ask("XGROUP CREATE s g 0");
        client.ask("XREADGROUP GROUP g c STREAMS s >");
    }

    private RespClient block(int waitersThen, String command) {
        RespClient reader = server.connect();
        reader.send((Object[]) command.split(" "));
        server.awaitWaiters(waitersThen);
        return reader;
    }

    private String progress() {
        Reply group = client.call("XINFO", "GROUPS", "s").get(0);
        return group.field("entries-read") + " " + group.field("lag");
    }
}
