package dev.cinnabar.commands.bitmaps;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.testing.RespClient;
import dev.cinnabar.testing.TestServer;
import java.util.BitSet;
import java.util.Map;
import java.util.Random;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class BitmapCommandsTest {
    @AutoClose
    private final TestServer server = new TestServer();

    private final RespClient client = server.connect();

    @Test
    void readsAndWritesBits() {
        client.expect("""
                SETBIT b 3 1 -> :0
                SETBIT b 21 1 -> :0
                STRLEN b -> :3
                BITCOUNT b -3 -2 BIT -> :1
                BITPOS b 1 -1 -> :21
                GETBIT b 4294967295 -> :0
                SETBIT b 4294967296 1 -> -ERR bit offset is not an integer or out of range
                SET ones \u00ff\u00ff -> +OK
                BITPOS ones 0 -> :16
                BITPOS ones 0 0 -1 -> :-1
                SET n 13 -> +OK
                BITCOUNT n -> :7
                OBJECT ENCODING n -> int
                SETBIT n 15 0 -> :1
                GET n -> 12
                """);
    }

    @Test
    void fieldsOverflowAsAsked() {
        client.expect("""
                BITFIELD f SET i8 #1 100 INCRBY i8 8 100 -> [:0, :-56]
                BITFIELD f OVERFLOW SAT INCRBY i8 8 -100 OVERFLOW FAIL INCRBY i8 8 -1 GET u4 8 -> [:-128, nil, :8]
                BITFIELD f OVERFLOW SAT SET i64 3 9223372036854775807 INCRBY i64 3 1 -> [:288230376151711744, :9223372036854775807]
                BITFIELD absent SET u8 0 1 GET u8 #2305843009213693952 -> -ERR bit offset is not an integer or out of range
                BITFIELD absent GET u8 0 -> [:0]
                EXISTS absent -> :0
                BITFIELD_RO f SET u8 0 1 -> -ERR BITFIELD_RO only supports the GET subcommand
                """);
    }

    @Test
    void combinesSourcesOfDifferentLengthsOverSeveralChunks() {
        Map<String, BiPredicate<Boolean, Integer>> byFirstAndOthers = Map.of(
                "AND", (first, others) -> first && others == 2,
                "OR", (first, others) -> first || others > 0,
                "XOR", (first, others) -> first ^ (others == 1),
                "DIFF", (first, others) -> first && others == 0,
                "DIFF1", (first, others) -> !first && others > 0,
                "ANDOR", (first, others) -> first && others > 0,
                "ONE", (first, others) -> others == (first ? 0 : 1));
        BitSet a = store("a", 17_001);
        BitSet b = store("b", 20_003);
        BitSet c = store("c", 9000);
        byFirstAndOthers.forEach((operation, rule) -> {
            client.expect("BITOP " + operation + " out a b c -> :20003");
            BitSet result = BitSet.valueOf(client.call("GET", "out").bytes());
            assertThat(IntStream.range(0, 20_003 * Byte.SIZE))
                    .as(operation)
                    .allMatch(i -> result.get(i) == rule.test(a.get(i), (b.get(i) ? 1 : 0) + (c.get(i) ? 1 : 0)));
        });
        client.expect("BITOP NOT a a -> :17001");
        a.flip(0, 17_001 * Byte.SIZE);
        assertThat(BitSet.valueOf(client.call("GET", "a").bytes())).isEqualTo(a);
    }

    private BitSet store(String key, int length) {
        byte[] bytes = new byte[length];
        new Random(length).nextBytes(bytes);
        client.call("SET", key, bytes);
        return BitSet.valueOf(bytes);
    }
}
