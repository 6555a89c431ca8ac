package dev.cinnabar.commands.bloom;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.testing.Reply;
import dev.cinnabar.testing.RespClient;
import dev.cinnabar.testing.TestServer;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class BloomCommandsTest {
    @AutoClose
    private final TestServer server = new TestServer();

    private final RespClient client = server.connect();

    @Test
    void scalesUnlessToldNotTo() {
        client.expect("""
                BF.RESERVE f 0.0001 2 EXPANSION 3 -> +OK
                BF.MADD f a b a c -> [:1, :1, :0, :1]
                BF.MEXISTS f a c z -> [:1, :1, :0]
                BF.INFO f CAPACITY -> [:8]
                BF.INFO f FILTERS -> [:2]
                BF.CARD f -> :3
                TYPE f -> +MBbloom--
                BF.INSERT g CAPACITY 2 NONSCALING ITEMS a b c d -> [:1, :1, -ERR non scaling filter is full]
                BF.ADD g a -> :0
                BF.INFO g EXPANSION -> [nil]
                BF.ADD h a -> :1
                BF.EXISTS absent a -> :0
                """);
        assertThat(client.ask("BF.INFO h"))
                .matches("\\[\\+Capacity, :100, \\+Size, :\\d{3}, \\+Number of filters, :1,"
                        + " \\+Number of items inserted, :1, \\+Expansion rate, :2]");
    }

    @Test
    void refusesBadRequestsBeforeMakingAnything() {
        client.expect("""
                BF.RESERVE f x 10 -> -ERR bad error rate
                BF.RESERVE f 1 10 -> -ERR error rate must be in the range (0.000000, 1.000000)
                BF.RESERVE f 0.1 0 -> -ERR capacity must be in the range [1, 1073741824]
                BF.RESERVE f 0.1 10 EXPANSION -> -ERR no expansion
                BF.RESERVE f 0.1 10 EXPANSION 2 NONSCALING -> -Nonscaling filters cannot expand
                BF.RESERVE f 1e-300 1073741824 -> -ERR Insufficient memory to create filter
                BF.RESERVE f 5e-324 1 -> -ERR Insufficient memory to create filter
                BF.INSERT f NOCREATE ITEMS a -> -ERR not found
                BF.INSERT f CAPACITY 5 ITEMS -> -ERR wrong number of arguments for 'bf.insert' command
                BF.INSERT f SIZE 5 ITEMS a -> -Unknown argument received
                BF.LOADCHUNK f 1 rubbish -> -ERR received bad data
                BF.INFO f -> -ERR not found
                SET s v -> +OK
                BF.ADD s a -> -WRONGTYPE Operation against a key holding the wrong kind of value
                DBSIZE -> :1
                """);
    }

    @Test
    void aDumpAndACopyAreIndependentEquals() {
        IntStream.range(0, 1000).forEach(i -> client.call("BF.ADD", "f", i));
        for (Reply piece = client.call("BF.SCANDUMP", "f", 0);
                piece.get(0).integer() != 0;
                piece = client.call("BF.SCANDUMP", "f", piece.get(0).text())) {
            assertThat(client.call(
                            "BF.LOADCHUNK",
                            "d",
                            piece.get(0).text(),
                            piece.get(1).bytes()))
                    .hasToString("+OK");
        }
        String info = client.ask("BF.INFO f");
        client.expect("COPY f c -> :1\nDEL f -> :1");
        for (String key : List.of("c", "d")) {
            client.expect("BF.INFO " + key + " -> " + info);
            assertThat(IntStream.range(0, 1000))
                    .allMatch(i -> client.call("BF.EXISTS", key, i).integer() == 1);
        }
    }

    @Test
    void aChunkMustLieInsideOneLayer() {
        client.expect("""
                BF.RESERVE f 0.1 1 -> +OK
                BF.LOADCHUNK f 9 12345678 -> +OK
                BF.LOADCHUNK f 10 12345678 -> -ERR invalid chunk - Too big for current filter
                BF.LOADCHUNK f 8 12345678 -> -ERR invalid offset - no link found
                BF.LOADCHUNK f 9223372036854775807 x -> -ERR invalid offset - no link found
                BF.LOADCHUNK f -9223372036854775808 x -> -ERR received bad data
                BF.SCANDUMP f 5 -> [:9, 5678]
                BF.SCANDUMP f -9223372036854775808 -> [:0, ]
                """);
    }
}
