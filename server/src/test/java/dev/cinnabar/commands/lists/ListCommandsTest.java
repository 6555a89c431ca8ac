package dev.cinnabar.commands.lists;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.testing.RespClient;
import dev.cinnabar.testing.TestServer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ListCommandsTest {
    private static final String WRONG_TYPE = "-WRONGTYPE Operation against a key holding the wrong kind of value";

    private final TestServer server = new TestServer();
    private final RespClient client = server.connect();

    @AfterEach
    void close() {
        server.close();
    }

    @ParameterizedTest
    @ValueSource(ints = {-2, 1, 3})
    void pushesAndPopsAtBothEnds(int limit) {
        limit(limit);
        expect("LPUSHX q a", ":0");
        expect("RPUSH q c 4 e", ":3");
        expect("LPUSH q b a", ":5");
        expect("RPUSHX q -70000", ":6");
        expect("LRANGE q 0 -1", "[a, b, c, 4, e, -70000]");
        expect("LPOP q", "a");
        expect("RPOP q 2", "[-70000, e]");
        expect("LPOP q 0", "[]");
        expect("LMPOP 2 none q RIGHT", "[q, [4]]");
        expect("BLMPOP 0 1 q LEFT COUNT 9", "[q, [b, c]]");
        expect("EXISTS q", ":0");
        expect("LPOP q", "nil");
        expect("LPOP q 1", "*nil");
        expect("LMPOP 1 q LEFT", "*nil");
    }

    @ParameterizedTest
    @ValueSource(ints = {-2, 1, 3})
    void editsByIndexAndByValue(int limit) {
        limit(limit);
        expect("RPUSH l a x b x c x", ":6");
        expect("LINDEX l -2", "c");
        expect("LINDEX l 6", "nil");
        expect("LRANGE l -9223372036854775808 1", "[a, x]");
        expect("LRANGE l 4 9223372036854775807", "[c, x]");
        expect("LRANGE l 3 2", "[]");
        expect("LPOS l x RANK 2", ":3");
        expect("LPOS l x RANK -1 COUNT 0", "[:5, :3, :1]");
        expect("LPOS l x COUNT 5 MAXLEN 4", "[:1, :3]");
        expect("LPOS l y", "nil");
        expect("LINSERT l AFTER b 1", ":7");
        expect("LINSERT l BEFORE a 0", ":8");
        expect("LINSERT l BEFORE y 0", ":-1");
        expect("LREM l -2 x", ":2");
        expect("LSET l -1 last", "+OK");
        expect("LTRIM l 1 -1", "+OK");
        expect("LRANGE l 0 -1", "[a, x, b, 1, last]");
        expect("LTRIM l 9 1", "+OK");
        expect("EXISTS l", ":0");
    }

    @ParameterizedTest
    @ValueSource(ints = {-2, 1})
    void movesBetweenListsAndWithinOne(int limit) {
        limit(limit);
        String large = "x".repeat(9000);
        expect("RPUSH from a b " + large, ":3");
        expect("RPOPLPUSH from from", large);
        expect("LMOVE from to LEFT RIGHT", large);
        expect("LMOVE to to LEFT RIGHT", large);
        expect("SET text t", "+OK");
        expect("LMOVE from text LEFT LEFT", WRONG_TYPE);
        expect("BRPOPLPUSH from to 0", "b");
        expect("BLMOVE from to LEFT LEFT 0", "a");
        expect("EXISTS from", ":0");
        expect("LMOVE from text LEFT LEFT", "nil");
        expect("LRANGE to 0 -1", "[a, b, " + large + "]");
    }

    @Test
    void packsAgainOnlyWhenHalfTheLimitIsFree() {
        limit(4);
        expect("RPUSH l a b c d", ":4");
        expect("OBJECT ENCODING l", "listpack");
        expect("RPUSH l e", ":5");
        expect("RPOP l 2", "[e, d]");
        expect("OBJECT ENCODING l", "quicklist");
        expect("RPOP l", "c");
        expect("OBJECT ENCODING l", "listpack");
    }

    @Test
    void aChainKeepsTheBlockSizeThatItBeganWith() {
        limit(1);
        expect("RPUSH l a b", ":2");
        limit(100);
        expect("RPUSH l c", ":3");
        expect("LPOP l", "a");
        expect("OBJECT ENCODING l", "quicklist");
        expect("LPOP l", "b");
        expect("OBJECT ENCODING l", "listpack");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            LPOP l -1                         | value is out of range, must be positive
            RPOP l 1 2                        | wrong number of arguments for 'rpop' command
            LSET l 1 x                        | index out of range
            LSET none 0 x                     | no such key
            LINSERT l BESIDE a b              | syntax error
            LPOS l a COUNT -1                 | COUNT can't be negative
            LPOS l a RANK                     | syntax error
            LMPOP 0 l LEFT                    | numkeys should be greater than 0
            LMPOP 9223372036854775807 l LEFT  | syntax error
            LMPOP 1 l LEFT COUNT 0            | count should be greater than 0
            LMOVE l l UP LEFT                 | syntax error
            BLPOP l soon                      | timeout is not a float or out of range
            BLPOP l -1                        | timeout is negative
            BLPOP l 1e400                     | timeout is out of range
            BLPOP l 9223372036854775          | timeout is out of range
            """)
    void refusesBadArgumentsAndChangesNothing(String command, String error) {
        expect("RPUSH l a", ":1");
        expect(command, "-ERR " + error);
        expect("LRANGE l 0 -1", "[a]");
    }

    @Test
    void aLargeListThatIsTrimmedToNothingIsFreedLater() {
        client.ask("CONFIG SET list-max-listpack-size 1");
        client.ask("RPUSH large" + " element".repeat(1000));
        client.ask("MULTI");
        client.ask("LTRIM large 1 0");
        client.ask("INFO memory");
        client.ask("EXISTS large");
        assertThat(client.ask("EXEC")).contains("lazyfree_pending_objects:1").endsWith(":0]");
    }

    private void limit(int setting) {
        server.server().config().set("list-max-listpack-size", Integer.toString(setting));
    }

    private void expect(String command, String reply) {
        assertThat(client.ask(command)).as(command).isEqualTo(reply);
    }
}
