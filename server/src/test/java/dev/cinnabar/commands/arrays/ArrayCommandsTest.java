package dev.cinnabar.commands.arrays;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.testing.Reply;
import dev.cinnabar.testing.RespClient;
import dev.cinnabar.testing.TestServer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ArrayCommandsTest {
    private final TestServer server = new TestServer();
    private final RespClient client = server.connect();

    @AfterEach
    void stop() {
        server.close();
    }

    @Test
    void gapsStayWhereTheyAre() {
        client.expect("""
                ARSET a 1 x y -> :2
                ARMSET a 2 z 70 5 -> :1
                ARGETRANGE a 3 0 -> [nil, z, x, nil]
                ARMGET a 70 69 -> [5, nil]
                ARSCAN a 100 0 LIMIT 2 -> [[:70, 5], [:2, z]]
                ARLEN a -> :71
                ARDEL a 1 1 9 -> :1
                ARCOUNT a -> :2
                TYPE a -> +array
                OBJECT ENCODING a -> sliced-array
                SCAN 0 TYPE array COUNT 10000 -> [0, [a]]
                COPY a b -> :1
                ARDELRANGE a 70 0 -> :2
                EXISTS a -> :0
                ARGET b 2 -> z
                """);
    }

    @Test
    void indexesEndOneShortOfTheLargestNumber() {
        client.expect("""
                ARSET a 18446744073709551615 x -> -ERR invalid array index
                ARSET a 18446744073709551614 x y -> -ERR array index overflow
                ARMSET a 1 x -1 y -> -ERR invalid array index
                EXISTS a -> :0
                ARSET a 18446744073709551614 x -> :1
                ARLEN a -> 18446744073709551615
                ARGETRANGE a 0 1000000 -> -ERR range exceeds maximum of 1000000 items
                ARSEEK a 18446744073709551614 -> :1
                ARINSERT a y z -> -ERR insert index overflow
                ARINSERT a y -> 18446744073709551614
                ARNEXT a -> nil
                """);
        assertThat(client.call("MEMORY", "USAGE", "a").integer()).isLessThan(100);
    }

    @Test
    void aRingKeepsItsNewestThroughAChangeOfSize() {
        client.expect("""
                ARRING r 3 a b c d -> :0
                ARLASTITEMS r 9 -> [b, c, d]
                ARLASTITEMS r 2 REV -> [d, c]
                ARRING r 5 e -> :3
                ARGETRANGE r 0 4 -> [b, c, d, e, nil]
                ARRING r 2 f -> :0
                ARGETRANGE r 0 2 -> [f, e, nil]
                """);
    }

    @Test
    void reductionsSkipWhatIsNoNumber() {
        client.expect("""
                ARSET a 0 6 x 3.7 0.1 9223372036854775807 1 inf -inf -> :8
                AROP a 0 3 SUM -> 9.8
                AROP a 0 3 MIN -> 0.1
                AROP a 0 2 XOR -> :5
                AROP a 4 5 SUM -> 9.2233720368547758e+18
                AROP a 0 9 SUM -> nan
                AROP a 1 1 MAX -> nil
                AROP a 0 9 MATCH 6 -> :1
                AROP a 9 2 USED -> :6
                """);
    }

    @Test
    void searchesCombineTheirTests() {
        client.expect("""
                ARSET a 0 Error warn error42 42 -> :4
                ARGREP a - + MATCH err -> [:2]
                ARGREP a + - MATCH err NOCASE WITHVALUES -> [[:2, error42], [:0, Error]]
                ARGREP a - + EXACT 42 GLOB w* -> [:1, :3]
                ARGREP a - + RE \\d+$ GLOB e* AND -> [:2]
                ARGREP a - + RE ( -> -ERR invalid regular expression: Missing ')'
                ARGREP a - + RE (a)\\1 -> -ERR regular expression backreferences are not supported
                """);
    }

    @Test
    void aSearchThatIsGivenUpLeavesOnlyItsError() {
        client.call("ARSET", "a", 0, "b", "a".repeat(60_000));
        Reply reply = client.call("ARGREP", "a", "-", "+", "RE", "b|(a{255}){255}");
        assertThat(reply).hasToString("-ERR regular expression takes too long to match");
        assertThat(client.ask("PING")).isEqualTo("+PONG");
    }

    @Test
    void settingsShapeTheReport() {
        client.expect("""
                CONFIG SET array-slice-size 256 array-sparse-kmin 0 array-sparse-kmax 1 -> +OK
                ARMSET a 0 x 1 y 300 z -> :3
                """);
        Reply info = client.call("ARINFO", "a", "FULL");
        assertThat(Stream.of("slices", "slice-size", "dense-slices", "sparse-slices")
                        .map(name -> info.field(name).integer()))
                .containsExactly(2L, 256L, 1L, 1L);
        assertThat(client.ask("CONFIG SET array-slice-size 300")).endsWith("must be a power of two");
        assertThat(client.ask("CONFIG SET array-sparse-kmin 1")).endsWith("must be less than array-sparse-kmax");
    }
}
