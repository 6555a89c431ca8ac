package dev.cinnabar.commands.strings;

import static org.assertj.core.api.Assertions.assertThat;

import com.dynatrace.hash4j.hashing.Hashing;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.testing.RespClient;
import dev.cinnabar.testing.TestServer;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StringCommandsTest {
    @AutoClose
    private final TestServer server = new TestServer();

    private final RespClient client = server.connect();

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SETRANGE k 0 b",
                "SETBIT k 0 1",
                "APPEND k b",
                "BITOP NOT k k",
                "DEL k",
                "RENAME k other",
                "FLUSHALL"
            })
    void aLargeReplyIsNotSpoiltByWhatFollowsIt(String change) {
        String value = "a".repeat(2_500_000);
        client.call("SET", "k", value);
        List.of("MULTI", "GET k", "MGET k", change).forEach(client::ask);
        client.call("SET", "k", "c".repeat(value.length()));
        client.call("SET", "other", "d".repeat(value.length()));
        assertThat(client.ask("EXEC").startsWith("[" + value + ", [" + value + "], "))
                .isTrue();
    }

    @Test
    void aClientThatLeavesWithoutReadingHoldsNoMemory() {
        client.ask("SETRANGE k 30000000 x");
        try (RespClient leaver = server.connect()) {
            leaver.send("GETDEL", "k");
            TestServer.await("the key is gone", () -> client.ask("EXISTS k").equals(":0"));
        }
        TestServer.await(
                "its value is freed", () -> server.server().store().heap().usedBytes() < 30_000_000);
    }

    @Test
    void writesOnConditions() {
        client.expect("""
                SET k a XX -> nil
                SET k a NX GET -> nil
                SET k b IFEQ x -> nil
                DIGEST k -> e6c632b61e964e1f
                SET k 12 IFDEQ E6C632B61E964E1F -> +OK
                SET k c IFNE 12 GET -> 12
                SET k c GET IFDNE short -> -ERR must be exactly 16 hexadecimal characters
                SET k c NX IFEQ 12 -> -ERR syntax error
                DELEX k IFNE 12 -> :0
                DELEX k IFEQ 12 -> :1
                MSETNX a 1 b 2 -> :1
                MSETNX b 3 c 4 -> :0
                MSETEX 2 a 5 c 6 XX -> :0
                MGET a b c -> [1, 2, nil]
                """);
    }

    @Test
    void setsKeepsAndDropsDeadlines() {
        client.expect("""
                SET k 1 EXAT 5000000000 -> +OK
                SET k 2 KEEPTTL -> +OK
                APPEND k 0 -> :2
                INCRBYFLOAT k 0.5 -> 20.5
                EXPIRETIME k -> :5000000000
                GETEX k PERSIST -> 20.5
                TTL k -> :-1
                SET k v EX 9223372036854775807 -> -ERR invalid expire time in 'set' command
                GETEX k PXAT 1 -> 20.5
                DBSIZE -> :0
                MSETEX 2 a 1 b 2 EX 1000 -> :1
                PSETEX c 1000000 3 -> +OK
                """);
        server.skipMillis(1_000_001);
        client.expect("MGET a b c -> [nil, nil, nil]");
    }

    @Test
    void editsAnIntegerAsItsText() {
        client.expect("""
                SET k -12345 -> +OK
                STRLEN k -> :6
                GETRANGE k 1 -3 -> 123
                GETRANGE k -100 -200 ->
                SETRANGE k 7 x -> :8
                GET k -> -12345\0x
                OBJECT ENCODING k -> raw
                SETRANGE k 536870912 x -> -ERR string exceeds maximum allowed size (proto-max-bulk-len)
                SETRANGE k 9223372036854775807 x -> -ERR string exceeds maximum allowed size (proto-max-bulk-len)
                """);
    }

    @Test
    void growsAStringFromInlineToManyChunks() {
        StringBuilder model = new StringBuilder();
        Random random = new Random(1);
        while (model.length() < 3_000_000) {
            String piece = (random.nextLong() + "x").repeat(1 + model.length() / 50);
            assertThat(client.call("APPEND", "k", piece).integer())
                    .isEqualTo(model.append(piece).length());
        }
        assertThat(client.ask("GET k")).isEqualTo(model.toString());
        long hash = Hashing.xxh3_64().hashBytesToLong(Slice.of(model.toString()).array());
        client.expect("DIGEST k -> %016x".formatted(hash));
    }

    @Test
    void incrementsWithinBounds() {
        client.expect("""
                INCREX n BYINT 5 UBOUND 3 -> [:0, :0]
                EXISTS n -> :0
                INCREX n BYINT 5 UBOUND 3 SATURATE EXAT 5000000000 -> [:3, :3]
                INCREX n EXAT 6000000000 ENX -> [:4, :1]
                EXPIRETIME n -> :5000000000
                INCREX n BYFLOAT -9 LBOUND 0.5 SATURATE PERSIST -> [0.5, -3.5]
                TTL n -> :-1
                SET n 9223372036854775807 -> +OK
                INCREX n -> [:9223372036854775807, :0]
                INCREX n SATURATE UBOUND -5 -> -ERR applied increment would overflow
                INCRBYFLOAT n inf -> -ERR increment would produce NaN or Infinity
                """);
    }

    @Test
    void findsTheLongestCommonSubsequenceWithinALimit() {
        client.expect("""
                MSET a stonewall b toenails -> +OK
                LCS a b -> toeal
                LCS a b IDX MINMATCHLEN 2 WITHMATCHLEN -> [matches, [[[:1, :2], [:0, :1], :2]], len, :5]
                LCS a absent LEN -> :0
                SETRANGE long 20000 x -> :20001
                LCS long long -> -ERR Insufficient memory, transient memory for LCS exceeds proto-max-bulk-len
                """);
    }
}
