package dev.cinnabar.sentinel;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cinnabar.net.Address;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import org.junit.jupiter.api.Test;

/** What a sentinel reads from the network: replies, greetings and INFO. */
class ParsersTest {
    private static final String STREAM =
            "+PONG\r\n$4\r\na\r\nb\r\n*3\r\n:1\r\n*1\r\n$0\r\n\r\n$-1\r\n*0\r\n-ERR no\r\n";
    private static final String HELLO = "::1,26379," + "c".repeat(40) + ",7,a,b,host.example,6379,5";
    private static final String INFO = """
            # Replication\r
            role:master\r
            master_repl_offset:42\r
            master_port:1\r
            slave0:ip=::1,port=6380,state=online\r
            slave1:ip=127.0.0.1,port=0,state=online\r
            """;

    private static List<Reply> parse(String... pieces) throws ProtocolException {
        ReplyParser parser = new ReplyParser();
        List<Reply> replies = new ArrayList<>();
        for (String piece : pieces) {
            ByteBuffer data = ByteBuffer.wrap(piece.getBytes(ISO_8859_1));
            for (Reply reply = parser.next(data); reply != null; reply = parser.next(data)) {
                replies.add(reply);
            }
        }
        return replies;
    }

    private static String damage(String text, RandomGenerator random) {
        StringBuilder damaged = new StringBuilder(text);
        List<String> junk = List.of("", ",", ":", "-", "\r", "\n", "*", "$", "9999999999999999999", "99999", "\0");
        for (int edits = random.nextInt(1, 4); edits > 0; edits--) {
            int at = random.nextInt(damaged.length());
            damaged.replace(at, at + random.nextInt(3), junk.get(random.nextInt(junk.size())));
        }
        return damaged.toString();
    }

    @Test
    void repliesAreTheSameWhereverTheyAreCut() throws ProtocolException {
        List<Reply> whole = parse(STREAM);
        assertThat(whole).map(Reply::text).containsExactly("PONG", "a\r\nb", "", "", "ERR no");
        assertThat(whole.get(2).items()).map(Reply::marker).containsExactly(':', '*', '$');
        for (int cut = 0; cut < STREAM.length(); cut++) {
            assertThat(parse(STREAM.substring(0, cut), STREAM.substring(cut))).isEqualTo(whole);
        }
    }

    @Test
    void aReplyPastTheLimitsIsRefused() {
        for (String reply : List.of(
                "*1\r\n".repeat(ReplyParser.MOST_DEPTH + 1),
                "$9999999999\r\n" + "x".repeat(ReplyParser.MOST_BYTES),
                "$1\r\nabc\r\n",
                "HTTP/1.1 400\r\n")) {
            assertThatThrownBy(() -> parse(reply)).isInstanceOf(ProtocolException.class);
        }
    }

    @Test
    void greetingsAndReportsGiveTheirFields() {
        assertThat(Hello.parse(HELLO))
                .isEqualTo(new Hello(
                        new Address("::1", 26_379), "c".repeat(40), 7, "a,b", new Address("host.example", 6379), 5))
                .hasToString(HELLO);
        Report report = Report.parse(INFO, Report.assumed(true));
        assertThat(report.isReplica()).isFalse();
        assertThat(report.offset()).isEqualTo(42);
        assertThat(report.replicas()).containsExactly(new Address("::1", 6380));
    }

    @Test
    void damagedInputIsRefusedOrReadWithinBounds() {
        for (int seed = 0; seed < 3000; seed++) {
            RandomGenerator random = new SplittableRandom(seed);
            String greeting = damage(HELLO, random);
            Hello hello = Hello.parse(greeting);
            assertThat(hello == null || hello.toString().equals(greeting))
                    .as("seed %d", seed)
                    .isTrue();
            assertThat(Report.parse(damage(INFO, random), Report.assumed(true)).replicas())
                    .as("seed %d", seed)
                    .allMatch(replica -> replica.port() > 0 && replica.port() <= 65_535);
            try {
                parse(damage(STREAM, random));
            } catch (ProtocolException refused) {
                assertThat(refused).as("seed %d", seed).message().isNotEmpty();
            }
        }
    }
}
