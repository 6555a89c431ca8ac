package dev.cinnabar.commands.sort;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.testing.RespClient;
import dev.cinnabar.testing.TestServer;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SortCommandsTest {
    private final TestServer server = new TestServer("list-max-listpack-size", "4");
    private final RespClient client = server.connect();

    SortCommandsTest() {
        List.of(
                        "RPUSH list 2 10 1 3",
                        "SADD set 3 1 2 10",
                        "ZADD ranked 1 3 2 10 3 1 4 2",
                        "RPUSH words pear Fig apple",
                        "SET w1 5",
                        "SET w2 -1.5",
                        "SET w10 5",
                        "HSET h1 name one",
                        "HSET h2 name two",
                        "SET h3 text")
                .forEach(client::ask);
    }

    @AfterEach
    void close() {
        server.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            SORT list                                       | [1, 2, 3, 10]
            SORT set DESC                                   | [10, 3, 2, 1]
            SORT_RO ranked ALPHA                            | [1, 10, 2, 3]
            SORT words ALPHA                                | [Fig, apple, pear]
            SORT list LIMIT 1 2                             | [2, 3]
            SORT list LIMIT -5 1                            | [1]
            SORT list LIMIT 3 9223372036854775807           | [10]
            SORT list LIMIT 9 1                             | []
            SORT list BY w*                                 | [2, 3, 1, 10]
            SORT list BY w* DESC                            | [10, 1, 3, 2]
            SORT list BY h*->name ALPHA                     | [10, 3, 1, 2]
            SORT list BY nosort DESC LIMIT 1 2              | [1, 10]
            SORT ranked BY nosort DESC LIMIT 1 2            | [1, 10]
            SORT set BY nosort LIMIT 1 2                    | [2, 3]
            SORT list LIMIT 1 2 GET # GET h*->name GET h*   | [2, two, nil, 3, nil, text]
            SORT none GET #                                 | []
            SORT words LIMIT 0 0                            | -ERR One or more scores can't be converted into double
            SORT_RO list STORE out                          | -ERR syntax error
            SORT list LIMIT 1                               | -ERR syntax error
            SORT w1                                         | -WRONGTYPE Operation against a key holding the wrong kind of value
            """)
    void replies(String command, String reply) {
        assertThat(client.ask(command)).isEqualTo(reply);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SORT list STORE list                  | list | listpack  | [1, 2, 3, 10]
            SORT set BY nosort STORE w1           | w1   | listpack  | [1, 10, 2, 3]
            SORT list GET # GET w* STORE w1       | w1   | quicklist | [1, 5, 2, -1.5, 3, , 10, 5]
            SORT list LIMIT 0 0 STORE words       | words | nil      | []
            """)
    void storesAList(String command, String key, String encoding, String elements) {
        String count = client.ask(command);
        assertThat(client.ask("LRANGE " + key + " 0 -1")).isEqualTo(elements);
        assertThat(client.ask("LLEN " + key)).isEqualTo(count);
        assertThat(client.ask("OBJECT ENCODING " + key)).isEqualTo(encoding);
    }

    @Test
    void aScriptSeesAnUnsortedSetByName() {
        assertThat(client.call("EVAL", "return redis.call('SORT', 'set', 'BY', 'nosort')", 0))
                .hasToString("[1, 10, 2, 3]");
    }

    @Test
    void anErrorLeavesTheDestinationAlone() {
        assertThat(client.ask("SORT words STORE list")).startsWith("-ERR One or more scores");
        assertThat(client.ask("LRANGE list 0 -1")).isEqualTo("[2, 10, 1, 3]");
    }

    @Test
    void aStoredListWakesItsWaiters() {
        RespClient waiter = server.connect();
        waiter.send("BRPOP", "out", 0);
        server.awaitWaiters(1);
        assertThat(client.ask("SORT list STORE out")).isEqualTo(":4");
        assertThat(waiter.read()).hasToString("[out, 10]");
    }

    @Test
    void deadKeysAndFieldsAreMissing() {
        client.ask("SET w1 5 PX 5000");
        client.ask("HPEXPIRE h1 5000 FIELDS 1 name");
        server.skipMillis(6000);
        assertThat(client.ask("SORT list LIMIT 0 1 GET w* GET h*->name")).isEqualTo("[nil, nil]");
    }

    @Test
    void readsWeightsFromEveryStripeWhileItWalksALargeSet() {
        List<String> members = IntStream.range(0, 600).mapToObj(i -> "m" + i).toList();
        members.forEach(member -> {
            client.call("SADD", "large", member);
            client.call("HSET", "by:" + member, "rank", "-" + member.substring(1));
        });
        assertThat(client.call("SORT", "large", "BY", "by:*->rank").texts()).isEqualTo(members.reversed());
    }
}
