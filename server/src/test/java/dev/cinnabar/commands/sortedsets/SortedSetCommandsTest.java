package dev.cinnabar.commands.sortedsets;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.testing.Reply;
import dev.cinnabar.testing.RespClient;
import dev.cinnabar.testing.TestServer;
import java.util.HashSet;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

@ParameterizedClass(name = "packed up to {0}")
@ValueSource(ints = {0, 128})
class SortedSetCommandsTest {
    private final boolean packed;
    private final TestServer server;
    private final RespClient client;

    SortedSetCommandsTest(int mostPacked) {
        packed = mostPacked > 0;
        server = new TestServer("zset-max-listpack-entries", Integer.toString(mostPacked));
        client = server.connect();
    }

    @BeforeEach
    void fill() {
        expect("ZADD z 1 a 2 b 2 c 3.5 d", ":4");
    }

    @AfterEach
    void close() {
        server.close();
    }

    @Test
    void aStoredRangeKeepsTheSignOfAZeroOnlyOnceItHasOutgrownThePackedForm() {
        expect("CONFIG SET zset-max-listpack-entries 2", "+OK");
        expect("ZADD zeros -0 a -0 b -0 c", ":3");
        expect("ZRANGESTORE copy zeros -inf +inf BYSCORE", ":3");
        expect("ZMSCORE copy a b c", "[0, 0, -0]");
    }

    @Test
    void addsUnderConditions() {
        expect("ZADD z NX CH 9 a 5 e", ":1");
        expect("ZADD z XX GT CH 0 a 7 b 1 f", ":1");
        expect("ZADD z LT INCR 1 a", "nil");
        expect("ZINCRBY z 0.1 a", "1.1");
        expect("ZADD none XX 1 a", ":0");
        expect("EXISTS none", ":0");
        expect("ZMSCORE z a b f", "[1.1, 7, nil]");
        expect("ZRANK z b", ":4");
        expect("ZREVRANK z e WITHSCORE", "[:1, 5]");
        expect("ZRANK z f WITHSCORE", "*nil");
    }

    @Test
    void anErrorChangesNothing() {
        expect("ZADD z 9 a nan b", "-ERR value is not a valid float");
        expect("ZADD z inf d", ":0");
        expect("ZINCRBY z -inf d", "-ERR resulting score is not a number (NaN)");
        expect("ZUNIONSTORE z 1 z WEIGHTS x", "-ERR weight value is not a float");
        expect("ZREMRANGEBYSCORE z 0 x", "-ERR min or max is not a float");
        expect("ZRANGE z 0 -1 WITHSCORES", "[a, 1, b, 2, c, 2, d, inf]");
    }

    @Test
    void selectsRanges() {
        expect("ZRANGE z -3 99 REV", "[c, b, a]");
        expect("ZRANGE z 9223372036854775807 -9223372036854775808", "[]");
        expect("ZRANGE z (1 +inf BYSCORE LIMIT 1 5", "[c, d]");
        expect("ZREVRANGEBYSCORE z (3.5 -inf LIMIT 1 1 WITHSCORES", "[b, 2]");
        expect("ZCOUNT z 2 2", ":2");
        expect("ZCOUNT z (2 (2", ":0");
        expect("ZRANGESTORE z z 2 2 BYSCORE", ":2");
        expect("ZREVRANGEBYLEX z + (b", "[c]");
        expect("ZLEXCOUNT z - [c", ":2");
    }

    @Test
    void theKeyGoesWithItsLastMember() {
        expect("ZREMRANGEBYRANK z 1 2", ":2");
        expect("ZPOPMAX z", "[d, 3.5]");
        expect("ZREM z a a", ":1");
        expect("EXISTS z", ":0");
        expect("ZADD z 1 a 2 b", ":2");
        expect("ZMPOP 2 none z MIN COUNT 5", "[z, [[a, 1], [b, 2]]]");
        expect("EXISTS z", ":0");
    }

    @Test
    void pairsScoresWithMembersInResp3() {
        client.ask("HELLO 3");
        expect("ZRANGE z 0 1 WITHSCORES", "[[a, ,1], [b, ,2]]");
        expect("ZPOPMIN z", "[a, ,1]");
        expect("ZPOPMIN z 1", "[[b, ,2]]");
    }

    @Test
    void combinesSetsAndSortedSets() {
        expect("SADD s c d 7", ":3");
        expect("ZUNION 2 z s WEIGHTS 1 -2 WITHSCORES", "[7, -2, c, 0, a, 1, d, 1.5, b, 2]");
        expect("ZINTER 2 z s AGGREGATE MAX WITHSCORES", "[c, 2, d, 3.5]");
        expect("ZINTER 2 z s AGGREGATE COUNT WITHSCORES", "[c, 2, d, 2]");
        expect("ZINTERCARD 2 z s LIMIT 1", ":1");
        expect("ZDIFF 2 z s", "[a, b]");
        expect("ZDIFF 12 z s 1 2 3 4 5 6 7 8 9 10", "[a, b]");
        expect("ZINTERSTORE s 2 z s", ":2");
        expect("ZRANGE s 0 -1 WITHSCORES", "[c, 3, d, 4.5]");
        expect("ZDIFFSTORE s 2 s z", ":0");
        expect("EXISTS s", ":0");
    }

    @Test
    void servesWaitersInOrder() {
        RespClient first = server.connect();
        first.send("BZPOPMAX", "none", "queue", 0);
        server.awaitWaiters(1);
        RespClient second = server.connect();
        second.send("BZMPOP", 0, 1, "queue", "MIN", "COUNT", 2);
        server.awaitWaiters(2);
        expect("ZRANGESTORE queue z 0 -1", ":4");
        assertThat(first.read()).hasToString("[queue, d, 3.5]");
        assertThat(second.read()).hasToString("[queue, [[a, 1], [b, 2]]]");
        expect("BZPOPMIN none 0.001", "*nil");
    }

    @Test
    void samples() {
        expect("ZRANDMEMBER z 9", "[d, c, b, a]");
        assertThat(client.call("ZRANDMEMBER", "z", 3).texts()).hasSize(3).doesNotHaveDuplicates();
        assertThat(client.call("ZRANDMEMBER", "z", -500).texts()).hasSize(500).containsOnly("a", "b", "c", "d");
    }

    @Test
    void scanPrintsScoresAsTheFormDoes() {
        expect("ZADD z 1.1 x 1e-7 y", ":2");
        expect("ZSCAN z 0 MATCH x", packed ? "[0, [x, 1.1]]" : "[0, [x, 1.1000000000000001]]");
        expect("ZSCAN z 0 MATCH y", packed ? "[0, [y, 1e-7]]" : "[0, [y, 9.9999999999999995e-08]]");
    }

    @Test
    void scanReachesEveryMemberOfALargeSet() {
        for (int i = 0; i < 300; i++) {
            client.call("ZADD", "large", 0, "m" + i);
        }
        Set<String> seen = new HashSet<>();
        String cursor = "0";
        do {
            Reply page = client.call("ZSCAN", "large", cursor);
            seen.addAll(page.get(1).texts());
            cursor = page.get(0).text();
        } while (!cursor.equals("0"));
        assertThat(seen).hasSize(301);
    }

    private void expect(String command, String reply) {
        assertThat(client.ask(command)).as(command).isEqualTo(reply);
    }
}
