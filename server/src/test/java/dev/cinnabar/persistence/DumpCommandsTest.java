package dev.cinnabar.persistence;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.rdb.Dump;
import dev.cinnabar.rdb.ModuleType;
import dev.cinnabar.testing.Reply;
import dev.cinnabar.testing.RespClient;
import dev.cinnabar.testing.TestServer;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class DumpCommandsTest {
    private static final long SEED = 14;
    private static final String BAD_FORMAT = "-ERR Bad data format";

    /** A stream up to its groups: one entry, 1-1, and its counters. */
    private static final String ONE_ENTRY = "01 10 0000000000000001 0000000000000001"
            + " 1d 1d000000 0a00 0101 0001 0101 816102 0001 0201 0001 0001 816202 0401 ff";

    private static final String ZIPLIST = "16 16000000 12000000 0400 000161 03f3 020162 03fefb ff";
    private static final String ZIPMAP = "09 01 0161 0102 62 0000 ff";
    private static final String ID = " 0000000000000001 0000000000000001 ";
    private static final String TIME = " 0500000000000000 ";

    private final TestServer server = new TestServer();
    private final RespClient client = server.connect();

    @AfterEach
    void close() {
        server.close();
    }

    private List<String> fill() {
        client.ask("BF.RESERVE bloom 0.01 4");
        client.ask("BF.MADD bloom a b c d e f g h i j k");
        return Samples.fill(client);
    }

    private static byte[] bytes(String hex) {
        return HexFormat.of().parseHex(hex.replace(" ", ""));
    }

    private String restore(String hex, int version) {
        byte[] payload = Samples.seal(bytes(hex), version);
        return client.call("RESTORE", "k", 0, payload, "REPLACE").toString();
    }

    private String restored(String hex, int version) {
        assertThat(restore(hex, version)).isEqualTo("+OK");
        return Samples.describe(client, "k");
    }

    @Test
    void everyValueSurvivesTheTrip() {
        client.call("SET", "long", "0123456789".repeat(70_000));
        client.ask("BF.RESERVE large-bloom 0.01 400000");
        client.ask("BF.ADD large-bloom a");
        Samples.run(client, "EVAL", "for i = 1, 30000 do redis.call('rpush', KEYS[1], i .. 'x') end", 1, "long-list");
        List<String> keys = new ArrayList<>(fill());
        keys.addAll(List.of("long", "long-list"));
        for (String key : keys) {
            String before = Samples.describe(client, key);
            Samples.run(client, "RESTORE", key, 0, client.call("DUMP", key).bytes(), "REPLACE");
            assertThat(Samples.describe(client, key)).as(key).isEqualTo(before);
        }
        assertThat(client.ask("BF.MEXISTS bloom a k")).isEqualTo("[:1, :1]");
        assertThat(client.ask("XADD stream-producers IDMP p1 m7 * a 1"))
                .isEqualTo(client.call("XREVRANGE", "stream-producers", "+", "-")
                        .get(1)
                        .get(0)
                        .text());
    }

    @Test
    void claimsFollowTheTimesOfDeliveryAfterTheTrip() {
        fill();
        client.call("RESTORE", "copy", 0, client.call("DUMP", "stream-released").bytes());
        Reply claimed = client.call("XREADGROUP", "GROUP", "g", "new", "COUNT", 11, "CLAIM", 1, "STREAMS", "copy", ">");
        assertThat(claimed.get(0).get(1).items().stream()
                        .map(entry -> entry.get(0).text()))
                .containsExactly("3-0", "1-0", "2-1", "0-1", "5-1", "3-1", "8-1", "1-1", "6-1", "4-1", "7-1");
    }

    @Test
    void theVersionIsTheOldestThatHoldsTheValue() {
        Map<String, Integer> newer = Map.of(
                "timed-hash",
                12,
                "table-timed-hash",
                12,
                "stream-producers",
                13,
                "stream-released",
                14,
                "array",
                14,
                "array-sparse",
                14);
        for (String key : fill()) {
            assertThat(Dump.open(Slice.of(client.call("DUMP", key).bytes())).version())
                    .as(key)
                    .isEqualTo(newer.getOrDefault(key, 11));
        }
    }

    @Test
    void theSettingsChooseTheForm() {
        fill();
        client.ask("CONFIG SET hash-max-listpack-value 3 set-max-listpack-entries 3 zset-max-listpack-entries 900"
                + " set-max-intset-entries 1 list-max-listpack-size 2");
        Map.of(
                        "timed-hash",
                        "hashtable",
                        "set",
                        "hashtable",
                        "intset2",
                        "hashtable",
                        "tree",
                        "listpack",
                        "list",
                        "quicklist")
                .forEach((key, encoding) -> {
                    client.call("RESTORE", key, 0, client.call("DUMP", key).bytes(), "REPLACE");
                    assertThat(client.ask("OBJECT ENCODING " + key)).as(key).isEqualTo(encoding);
                });
    }

    @Test
    void readsTheEncodingsOfOtherVersions() {
        assertThat(restored("01 02 0161 c007", 1)).isEqualTo("list listpack [a, 7]");
        assertThat(restored("0a" + ZIPLIST, 2)).isEqualTo("list listpack [a, 2, b, -5]");
        assertThat(restored("0e 02" + ZIPLIST + ZIPLIST, 7)).isEqualTo("list listpack [a, 2, b, -5, a, 2, b, -5]");
        assertThat(restored("0c" + ZIPLIST, 2)).isEqualTo("zset listpack [b, -5, a, 2]");
        assertThat(restored("0d" + ZIPLIST, 4)).isEqualTo("hash listpack [a=2[:-1], b=-5[:-1]]");
        assertThat(restored("09" + ZIPMAP, 2)).isEqualTo("hash listpack [a=b[:-1]]");
        assertThat(restored("03 02 0161 03312e35 0162 ff", 1)).isEqualTo("zset listpack [b, -inf, a, 1.5]");
        String timed = "hash listpackex [b=2[:4000000000000], a=1[:-1]]";
        assertThat(restored("16 02 0161 c001 ffffffffffffffff 0162 c002 00409452a3030000", 80))
                .isEqualTo(timed);
        assertThat(restored("16 02 00 0161 c001 81000003a352944000 0162 c002", 12))
                .isEqualTo(timed);
        assertThat(restored(
                        "0f" + ONE_ENTRY + "01 0101 01 0167 0101 01" + ID + TIME + "02 01 0163" + TIME + "01" + ID, 9))
                .contains("entries-added, :1", "entries-read, :1", "[1-1, c, :5, :2]", "active-time, :5");
    }

    @Test
    void refusesWhatNoServerCouldHaveWritten() {
        String group = ONE_ENTRY + "01 0101 0101 0000 01 01 0167 0101 01";
        String consumer = TIME + TIME + "01" + ID;
        assertThat(restore("15" + group + "01" + ID + TIME + "01 01 0163" + consumer, 11))
                .isEqualTo("+OK");
        client.ask("SET k old");
        for (String hex : List.of(
                "01 00",
                "02 00",
                "04 00",
                "05 00",
                "12 01 02 07 07000000 0000 ff",
                "02 02 0131 c001",
                "04 02 0161 0162 0161 0163",
                "03 02 0161 0131 0161 0132",
                "03 01 0161 fd",
                "05 01 0161 000000000000f87f",
                "0b 0c 02000000 02000000 0200 0100",
                "10 0a 0a000000 0100 816102 ff",
                "00 80 7fffff00 61",
                "00 c3 01 807fffff00 00",
                "02 81 7fffffffffffffff 0161",
                "18 0000000000000000 01 81 7000000000000000 0161 0162",
                "0f" + ONE_ENTRY + "02 0101 00",
                "0f" + ONE_ENTRY + "01 0100 00",
                "0f 02" + ONE_ENTRY.substring(2).repeat(2) + "02 0101 00",
                "15" + group + "01" + ID + TIME + "01 00",
                "15" + group + "00 01 0163" + consumer,
                "15" + group + "01" + ID + TIME + "01 02 0163" + consumer + "0164" + consumer,
                "14 0c 0c000000 0200 0101 813102 ff",
                "10 0f 0f000000 0400 0101 0201 0101 0301 ff",
                "11 0f 0f000000 0400 0101 0201 0101 0301 ff",
                "14 0d 0d000000 0200 816102 816102 ff",
                "10 11 11000000 0400 816102 0101 816102 0201 ff",
                "11 11 11000000 0400 816102 0101 816102 0201 ff",
                "11 0f 0f000000 0200 816102 836e616e04 ff",
                "11 0a 0a000000 0100 816102 ff",
                "1c 00 00",
                "1c 01 02 00 03 0161",
                "1c 01 00 81 ffffffffffffffff 03 0161",
                "1c 02 00 00 03 0161 01 04 0161",
                "1c 01 00 00 03 08 6161616161616161",
                "63 00")) {
            assertThat(restore(hex, 14)).as(hex).isEqualTo(BAD_FORMAT);
        }
        assertThat(client.ask("GET k")).isEqualTo("old");
    }

    @Test
    void aListsNodesAreTakenWholeOnlyIfTheyAreRegular() {
        // The number 5 as text and as 16 bits, then a regular node.
        assertThat(restore(
                        "12 03 02 0a 0a000000 0100 813502 ff 02 0b 0b000000 0100 f1050003 ff 02 09 09000000 0100 0501 ff",
                        14))
                .isEqualTo("+OK");
        client.expect("""
                OBJECT ENCODING k -> listpack
                LPOS k 5 RANK -1 COUNT 0 -> [:2, :1, :0]
                """);
    }

    @Test
    void aPackedSortedSetIsPutInOrder() {
        assertThat(restored("11 11 11000000 0400 816202 0101 816102 0101 ff", 11))
                .isEqualTo("zset listpack [a, 1, b, 1]");
        assertThat(restored("11 11 11000000 0400 816102 0201 816202 0101 ff", 11))
                .isEqualTo("zset listpack [b, 1, a, 2]");
    }

    @Test
    void onlyALongPayloadIsCompressed() {
        client.call("SET", "short", "a".repeat(4000));
        client.call("SET", "long", "a".repeat(5000));
        assertThat(client.call("DUMP", "short").bytes()).hasSizeGreaterThan(4000);
        assertThat(client.call("DUMP", "long").bytes()).hasSizeLessThan(100);
    }

    @Test
    void anArraysElementsMayComeInAnyOrderAndTheLastOfTwinsCounts() {
        assertThat(restore("1c 06 00 01 03 0161 03 03 0162 02 03 0163 03 03 0164 3f 03 0165 4040 03 0166", 14))
                .isEqualTo("+OK");
        assertThat(client.ask("ARSCAN k 0 99")).isEqualTo("[[:1, a], [:2, c], [:3, d], [:63, e], [:64, f]]");
        assertThat(client.ask("ARCOUNT k")).isEqualTo(":5");
    }

    @Test
    void namesWhatItCannotHold() {
        assertThat(restore("07 81" + HexFormat.of().toHexDigits(new ModuleType("ReJSON-RL", 3).id()) + "00", 14))
                .endsWith("module type 'ReJSON-RL' (revision 3)");
    }

    @Test
    void optionsAndTheirErrors() {
        client.ask("SET k v");
        byte[] payload = client.call("DUMP", "k").bytes();
        assertThat(client.ask("DUMP none")).isEqualTo("nil");
        assertThat(client.call("RESTORE", "k", -1, "x")).hasToString("-BUSYKEY Target key name already exists.");
        assertThat(client.call("RESTORE", "n", -1, "x")).hasToString("-ERR Invalid TTL value, must be >= 0");
        assertThat(client.call("RESTORE", "n", 0, "x")).hasToString("-ERR DUMP payload version or checksum are wrong");
        assertThat(client.call("RESTORE", "n", 0, payload, "FREQ", 1, "IDLETIME", 1))
                .hasToString("-ERR syntax error");
        assertThat(client.call("RESTORE", "n", 0, payload, "FREQ", 256).text()).startsWith("ERR Invalid FREQ");
        Samples.run(client, "RESTORE", "n", 4_000_000_000_000L, payload, "ABSTTL", "IDLETIME", 5000);
        assertThat(client.call("OBJECT", "IDLETIME", "n").integer()).isBetween(5000L, 5100L);
        assertThat(client.ask("PEXPIRETIME n")).isEqualTo(":4000000000000");
        Samples.run(client, "RESTORE", "n", 100_000, payload, "REPLACE");
        assertThat(client.call("TTL", "n").integer()).isBetween(1L, 100L);
    }

    @Test
    void announcesWhatItDid() {
        client.ask("SET s v");
        client.ask("RPUSH k a");
        byte[] payload = client.call("DUMP", "s").bytes();
        client.ask("CONFIG SET notify-keyspace-events KAnoc");
        RespClient listener = server.connect();
        listener.ask("SUBSCRIBE __keyspace@0__:k");
        client.call("RESTORE", "k", 0, payload, "REPLACE");
        client.call("RESTORE", "k", 1, payload, "REPLACE", "ABSTTL");
        for (String event : List.of("new", "restore", "overwritten", "type_changed", "del")) {
            assertThat(listener.read().get(2).text()).isEqualTo(event);
        }
    }

    /** Closing the server reports any leak, fault or stray access. */
    @Test
    void damagedPayloadsAreRefusedOrGiveSoundValues() {
        client.ask("CONFIG SET rdbcompression no");
        Random random = new Random(SEED);
        int refused = 0;
        List<byte[]> corpus = new ArrayList<>();
        for (String key : fill()) {
            if (!key.startsWith("string") || key.equals("string16")) {
                corpus.add(Samples.unseal(client.call("DUMP", key)));
            }
        }
        for (String hex : List.of(
                "09" + ZIPMAP,
                "0c" + ZIPLIST,
                "0d" + ZIPLIST,
                "0e 02" + ZIPLIST + ZIPLIST,
                "0f" + ONE_ENTRY + "01 0101 00")) {
            corpus.add(bytes(hex));
        }
        int rounds = Integer.getInteger("fuzz.rounds", 100);
        for (byte[] sound : corpus) {
            for (int round = 0; round < rounds; round++) {
                Reply reply = client.call("RESTORE", "k", 0, Samples.seal(Samples.damage(sound, random), 14));
                if (reply.isError()) {
                    refused++;
                    assertThat(reply.toString()).as("seed %s", SEED).startsWith(BAD_FORMAT);
                    assertThat(client.ask("EXISTS k")).isEqualTo(":0");
                    continue;
                }
                Reply again = client.call("DUMP", "k");
                if (!again.isNull()) { // Damage may have moved every field's deadline into the past.
                    Samples.run(client, "RESTORE", "k", 0, again.bytes(), "REPLACE");
                }
                client.ask("DEL k");
            }
        }
        assertThat(refused).isPositive();
    }
}
