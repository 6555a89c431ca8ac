package dev.cinnabar.commands.keys;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.testing.Reply;
import dev.cinnabar.testing.RespClient;
import dev.cinnabar.testing.TestServer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class KeyCommandsTest {
    @AutoClose
    private final TestServer server = new TestServer();

    private final RespClient client = server.connect();

    @Test
    void everyExpiryConditionMustHold() {
        client.expect("""
                SET k v -> +OK
                EXPIREAT k 5000000000 GT -> :0
                EXPIREAT k 5000000000 LT -> :1
                PEXPIREAT k 5000000000500 XX GT -> :1
                EXPIRETIME k -> :5000000001
                EXPIRE k -5 NX -> :0
                EXPIRE k 5 GT LT -> -ERR GT and LT options at the same time are not compatible
                EXPIRE k 9223372036854775807 -> -ERR invalid expire time in 'expire' command
                PEXPIREAT k 9223372036854775807 -> :1
                PERSIST k -> :1
                EXPIRE k -5 LT -> :1
                PTTL k -> :-2
                """);
    }

    @Test
    void aValueTravelsWithItsDeadline() {
        for (String value : List.of("7", "short", "long".repeat(100))) {
            client.expect("""
                    MSET b old c old -> +OK
                    SET a %1$s EXAT 5000000000 -> +OK
                    RENAMENX a b -> :0
                    RENAME a b -> +OK
                    RENAME a b -> -ERR no such key
                    COPY b c -> :0
                    COPY b c REPLACE -> :1
                    APPEND b x -> :%2$d
                    MOVE c 1 -> :1
                    SWAPDB 0 1 -> +OK
                    KEYS * -> [c]
                    GET c -> %1$s
                    EXPIRETIME c -> :5000000000
                    FLUSHALL -> +OK
                    """.formatted(value, value.length() + 1));
        }
    }

    @Test
    void aDeadKeyIsFoundByNothing() {
        client.expect("SET live v -> +OK");
        for (String search : List.of("KEYS * -> [live]", "SCAN 0 COUNT 100 -> [0, [live]]", "RANDOMKEY -> live")) {
            client.expect("SET dead v EX 1000 -> +OK");
            server.skipMillis(1_000_001);
            client.expect(search);
        }
    }

    @Test
    void onlyAUseResetsTheIdleTime() {
        client.expect("SET k v -> +OK");
        server.skipMillis(1_000_000);
        client.expect("TYPE k -> +string");
        assertThat(client.call("OBJECT", "IDLETIME", "k").integer()).isGreaterThanOrEqualTo(1000);
        client.expect("TOUCH k absent -> :1");
        assertThat(client.call("OBJECT", "IDLETIME", "k").integer()).isLessThan(1000);
    }

    @Test
    void scanMeetsEveryLastingKeyWhileTheTablesGrowAndShrink() {
        Set<String> unseen = new HashSet<>();
        IntStream.range(0, 1000).forEach(i -> unseen.add("lasting:" + i));
        unseen.forEach(key -> client.call("SET", key, "v"));
        String cursor = "0";
        int step = 0;
        do {
            Reply reply = client.call("SCAN", cursor, "MATCH", "lasting:*", "TYPE", "STRING", "COUNT", 50);
            cursor = reply.get(0).text();
            assertThat(reply.get(1).texts()).allMatch(key -> key.startsWith("lasting:"));
            reply.get(1).texts().forEach(unseen::remove);
            List<String> change = new ArrayList<>(List.of(step / 10 % 2 == 0 ? "MSET" : "DEL"));
            for (int i = 0; i < 2000; i++) {
                change.add(step % 10 + ":" + i);
            }
            client.call(change.toArray());
            step++;
        } while (!cursor.equals("0"));
        assertThat(unseen).isEmpty();
    }

    @Test
    void randomKeysAreUniform() {
        int keys = 100;
        int picks = 20_000;
        IntStream.range(0, keys).forEach(i -> client.call("SET", i, "v"));
        IntStream.range(0, picks).forEach(_ -> client.queue("RANDOMKEY"));
        int[] counts = new int[keys];
        IntStream.range(0, picks).forEach(_ -> counts[(int) client.read().integer()]++);
        double mean = (double) picks / keys;
        // With 99 degrees of freedom, chance exceeds this less than once in a billion runs.
        assertThat(IntStream.of(counts)
                        .mapToDouble(count -> Math.pow(count - mean, 2) / mean)
                        .sum())
                .isLessThan(210);
    }
}
