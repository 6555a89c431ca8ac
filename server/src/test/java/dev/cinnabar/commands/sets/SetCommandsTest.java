package dev.cinnabar.commands.sets;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.testing.Reply;
import dev.cinnabar.testing.RespClient;
import dev.cinnabar.testing.TestServer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SetCommandsTest {
    private static final String WRONG_TYPE = "-WRONGTYPE Operation against a key holding the wrong kind of value";

    private final TestServer server = new TestServer("set-max-intset-entries", "8", "set-max-listpack-entries", "6");
    private final RespClient client = server.connect();

    @AfterEach
    void stop() {
        server.close();
    }

    @ParameterizedTest
    @CsvSource({
        "1 2 3 4 5 6 7 8, intset",
        "1 1 1 1 1 1 1 1 1, hashtable",
        "1 2 3 4 5 a, listpack",
        "1 2 3 4 5 6 a, hashtable",
        "01, listpack",
        "a a a a a a a, hashtable"
    })
    void takesTheFormThatRedisWould(String members, String encoding) {
        client.ask("SADD s " + members);
        expect("OBJECT ENCODING s", encoding);
    }

    @Test
    void addsMovesAndRemovesMembers() {
        expect("SADD s 5 4 3 a 1 5", ":5");
        expect("SMEMBERS s", "[3, 4, 5, a, 1]");
        expect("SMISMEMBER s a b 1", "[:1, :0, :1]");
        expect("SMOVE s t 4", ":1");
        expect("SMOVE s t a", ":1");
        expect("SMOVE s s 3", ":1");
        expect("SMEMBERS t", "[4, a]");
        expect("SREM s 1 3 5 7", ":3");
        expect("EXISTS s", ":0");
    }

    @Test
    void combinesSets() {
        expect("SADD a x 3 2 1", ":4");
        expect("SADD b 2 3 4 5 6", ":5");
        expect("SINTER b a", "[3, 2]");
        expect("SINTERCARD 2 a b LIMIT 1", ":1");
        expect("SDIFF b none a", "[4, 5, 6]");
        expect("SINTERSTORE a a b", ":2");
        expect("OBJECT ENCODING a", "intset");
        expect("SUNION none a b", "[2, 3, 4, 5, 6]");
        expect("SDIFFSTORE a none b", ":0");
        expect("EXISTS a", ":0");
    }

    @Test
    void anIntersectionThatOutgrewThePackedFormStillBecomesIntegers() {
        expect("SADD a x " + words("", 7), ":8");
        expect("SADD b y " + words("", 9), ":10");
        expect("SINTERSTORE c a b", ":7");
        expect("OBJECT ENCODING c", "intset");
        expect("SMEMBERS c", "[0, 1, 2, 3, 4, 5, 6]");
    }

    @Test
    void combinesMoreSetsThanTheKeyspaceHasViews() {
        IntStream.range(0, 40).forEach(id -> client.call("SADD", "s" + id, "common", id));
        String keys = words("s", 40);
        expect("SINTER " + keys, "[common]");
        expect("SDIFF " + keys, "[0]");
        expect("SUNIONSTORE s7 " + keys, ":41");
    }

    @Test
    void aWrongTypeChangesNothing() {
        expect("SET text x", "+OK");
        expect("SADD s a", ":1");
        expect("SMOVE s text a", WRONG_TYPE);
        expect("SINTERSTORE s none text", WRONG_TYPE);
        expect("SMEMBERS s", "[a]");
    }

    @ParameterizedTest
    @CsvSource({"'', 8, 5, intset", "m, 6, 4, listpack", "m, 3000, 100, hashtable", "m, 3000, 2997, listpack"})
    void popsEachMemberOnce(String prefix, int size, int count, String encodingLeft) {
        client.ask("SADD s " + words(prefix, size));
        List<String> popped = new ArrayList<>(client.call("SPOP", "s", count).texts());
        assertThat(popped).hasSize(count);
        expect("OBJECT ENCODING s", encodingLeft);
        popped.add(client.ask("SPOP s"));
        popped.addAll(client.call("SPOP", "s", Long.MAX_VALUE).texts());
        assertThat(popped.stream().sorted())
                .isEqualTo(List.of(words(prefix, size).split(" ")).stream()
                        .sorted()
                        .toList());
        expect("SPOP s", "nil");
    }

    @Test
    void scanSeesEveryLastingMemberWhileTheSetShrinks() {
        client.ask("SADD s " + words("stays", 200) + " " + words("goes", 5000));
        Set<String> seen = new HashSet<>();
        String cursor = "0";
        int gone = 0;
        do {
            Reply page = client.call("SSCAN", "s", cursor, "MATCH", "stays*", "COUNT", 50);
            cursor = page.get(0).text();
            seen.addAll(page.get(1).texts());
            for (int left = 100; left > 0; left--) {
                client.call("SREM", "s", "goes" + gone++);
            }
        } while (!cursor.equals("0"));
        assertThat(seen).hasSize(200);
    }

    @ParameterizedTest
    @CsvSource({"18446744073709551615, true", "+1, true", "-1, false", "18446744073709551616, false", "'', false"})
    void aCursorIsAnyUnsignedNumber(String cursor, boolean valid) {
        client.ask("SADD s " + words("m", 100));
        assertThat(client.call("SSCAN", "s", cursor).isError()).isEqualTo(!valid);
    }

    private static String words(String prefix, int count) {
        return IntStream.range(0, count).mapToObj(id -> prefix + id).collect(joining(" "));
    }

    private void expect(String command, String reply) {
        assertThat(client.ask(command)).as(command).isEqualTo(reply);
    }
}
