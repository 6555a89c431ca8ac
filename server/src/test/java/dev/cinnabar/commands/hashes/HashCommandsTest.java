package dev.cinnabar.commands.hashes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.structures.Uniformity;
import dev.cinnabar.testing.Reply;
import dev.cinnabar.testing.RespClient;
import dev.cinnabar.testing.TestServer;
import java.util.HashSet;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HashCommandsTest {
    private final TestServer server = new TestServer("hash-max-listpack-entries", "8");
    private final RespClient client = server.connect();

    @AfterEach
    void stop() {
        server.close();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void readsAndWritesFields(boolean table) {
        start(table);
        expect("HSET h a 1 b x a 2", ":1");
        expect("HSETNX h a 3", ":0");
        expect("HMGET h a none b", "[2, nil, x]");
        expect("HINCRBY h a 40000", ":40002");
        expect("HSTRLEN h a", ":5");
        expect("HINCRBYFLOAT h a 0.5", "40002.5");
        expect("HINCRBY h a 1", "-ERR hash value is not an integer");
        expect("HINCRBYFLOAT h b 1", "-ERR hash value is not a float");
        expect("HGETDEL h FIELDS 2 a a", "[40002.5, nil]");
        expect("HGETALL h", "[b, x]");
        expect("HDEL h b b", ":1");
        expect("EXISTS h", ":0");
    }

    @Test
    void becomesATableWithTooManyOrTooLongFields() {
        fill("many", 8);
        expect("OBJECT ENCODING many", "listpack");
        fill("many", 9);
        expect("OBJECT ENCODING many", "hashtable");
        expect("HSET long f " + "v".repeat(64), ":1");
        expect("OBJECT ENCODING long", "listpack");
        expect("HSET long f " + "v".repeat(65), ":0");
        expect("OBJECT ENCODING long", "hashtable");
    }

    @Test
    void aPackedHashListsItsFieldsByDeadline() {
        expect("HSET h a 1 b 2 c 3 d 4", ":4");
        expect("HPEXPIREAT h 9999999999999 FIELDS 3 a c none", "[:1, :1, :-2]");
        expect("OBJECT ENCODING h", "listpackex");
        expect("HKEYS h", "[c, a, b, d]");
        expect("HSET h c 5", ":0");
        expect("HKEYS h", "[a, b, d, c]");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void setsAndClearsDeadlines(boolean table) {
        start(table);
        expect("HSETEX h FNX PXAT 9000000000001 FIELDS 2 b 1 c 2", ":1");
        expect("HSETEX h FXX FIELDS 2 b 1 none 2", ":0");
        expect("HEXPIRETIME h FIELDS 3 a b none", "[:-1, :9000000001, :-2]");
        expect("HEXPIREAT h 9000000002 GT FIELDS 2 a b", "[:0, :1]");
        expect("HINCRBY h b 1", ":2");
        expect("HSETEX h KEEPTTL FIELDS 1 b 7", ":1");
        expect("HPEXPIRETIME h FIELDS 1 b", "[:9000000002000]");
        expect("HGETEX h FIELDS 1 b PERSIST", "[7]");
        expect("HPERSIST h FIELDS 2 b c", "[:-1, :1]");
        expect("HEXPIRE h 0 FIELDS 3 a b c", "[:2, :2, :2]");
        expect("EXISTS h", ":0");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void neverShowsADeadField(boolean table) {
        server.server().store().setSweeping(false);
        start(table);
        expect("HSETEX h EX 100 FIELDS 3 b 1 c 2 d 3", ":1");
        server.skipMillis(101_000);
        expect("HGETALL h", "[a, 0]");
        expect("HSCAN h 0", "[0, [a, 0]]");
        expect("HTTL h FIELDS 1 b", "[:-2]");
        expect("HLEN h", ":4");
        expect("HGET h b", "nil");
        expect("HINCRBY h c 5", ":5");
        expect("HDEL h c", ":1");
        expect("HRANDFIELD h -3", "[a, a, a]");
        expect("HLEN h", ":1");
    }

    @ParameterizedTest
    @ValueSource(ints = {4, 5000})
    void fieldsThatNobodyTouchesExpire(int fields) {
        for (int id = 0; id < fields; id++) {
            expect("HSETEX h EX " + (id % 2 == 0 ? 100 : 200) + " FIELDS 1 f" + id + " v", ":1");
        }
        server.skipMillis(150_000);
        TestServer.await("half have expired", () -> client.call("HLEN", "h").integer() == fields / 2);
        server.skipMillis(100_000);
        TestServer.await("the key has gone", () -> client.call("DBSIZE").integer() == 0);
    }

    @Test
    void aBadArgumentChangesNothing() {
        expect("HSET h a 1 b", "-ERR wrong number of arguments for 'hset' command");
        expect("HSETEX h FIELDS 1 a 1 EX", "-ERR missing expire time");
        expect("HSETEX h PXAT 70368744177664 FIELDS 1 a 1", "-ERR invalid expire time in 'hsetex' command");
        expect("HSETEX h FIELDS 2000000000 a 1", "-ERR wrong number of arguments");
        expect("HINCRBYFLOAT h a inf", "-ERR value is NaN or Infinity");
        expect("HEXPIRE h 1 NX GT FIELDS 1 a", "-ERR Multiple condition flags specified");
        expect("HRANDFIELD h -9223372036854775807 WITHVALUES", "-ERR value is out of range");
        expect("EXISTS h", ":0");
    }

    @Test
    void scanSeesEveryFieldWhileTheHashGrows() {
        fill("h", 300);
        Set<String> seen = new HashSet<>();
        String cursor = "0";
        do {
            Reply page = client.call("HSCAN", "h", cursor, "MATCH", "f*", "NOVALUES");
            cursor = page.get(0).text();
            seen.addAll(page.get(1).texts());
            for (int id = 0; id < 10; id++) {
                client.call("HSET", "h", cursor + ":" + id, "v");
            }
        } while (!cursor.equals("0"));
        assertThat(seen).hasSize(300).allMatch(field -> field.startsWith("f"));
    }

    @ParameterizedTest
    @ValueSource(ints = {8, 100})
    void picksFieldsEvenly(int fields) {
        fill("h", fields);
        Uniformity uniformity = new Uniformity();
        client.call("HRANDFIELD", "h", -20_000).texts().forEach(uniformity::count);
        uniformity.assertEvenOver(fields);
    }

    /** Makes the hash {@code h}, whose one field {@code a} is 0. */
    private void start(boolean table) {
        client.call("HSET", "h", "a", table ? "0".repeat(100) : "0");
        client.call("HSET", "h", "a", "0");
        expect("OBJECT ENCODING h", table ? "hashtable" : "listpack");
    }

    private void fill(String key, int fields) {
        for (int id = 0; id < fields; id++) {
            client.call("HSET", key, "f" + id, id);
        }
    }

    private void expect(String command, String reply) {
        assertThat(client.ask(command)).as(command).isEqualTo(reply);
    }
}
