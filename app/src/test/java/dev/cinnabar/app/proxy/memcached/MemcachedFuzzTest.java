package dev.cinnabar.app.proxy.memcached;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cinnabar.app.proxy.memcached.RequestParser.Outcome;
import dev.cinnabar.resp.ProtocolException;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The parsers, without sockets. Each is given an array that ends with its input, so reading past that throws. */
class MemcachedFuzzTest {
    private static final int ROUNDS = Integer.getInteger("fuzz.rounds", 20_000);

    private record Parsed(Outcome outcome, int length, String key, boolean noreply) {}

    /** Offers ever more of the text, at another place each time. */
    private static Parsed parse(String text, Random pieces) {
        RequestParser parser = new RequestParser();
        for (int size = 0; size < text.length(); ) {
            size = pieces == null ? text.length() : Math.min(text.length(), size + 1 + pieces.nextInt(4 + size / 8));
            int from = size % 5;
            byte[] bytes = ("\r".repeat(from) + text.substring(0, size)).getBytes(ISO_8859_1);
            Outcome outcome = parser.parse(bytes, from, bytes.length);
            if (outcome == Outcome.SINGLE || outcome == Outcome.SEVERAL) {
                String key = text.substring(parser.keyStart() - from, parser.keyEnd() - from);
                return new Parsed(outcome, parser.end() - from, key, parser.isNoreply());
            }
            if (outcome != Outcome.INCOMPLETE) {
                return new Parsed(outcome, 0, "", false);
            }
        }
        return new Parsed(Outcome.INCOMPLETE, 0, "", false);
    }

    @Test
    void takesValidRequestsWhole() {
        for (int seed = 0; seed < ROUNDS / 4; seed++) {
            String request = new Requests(seed).valid();
            Parsed parsed = parse(request + "get next\r\n", new Random(seed));
            assertThat(parsed.length()).as("seed %d", seed).isEqualTo(request.length());
            assertThat(parsed.noreply()).as("seed %d", seed).isEqualTo(request.contains("noreply"));
        }
    }

    @Test
    void judgesMangledRequestsAlikeHoweverTheyArrive() {
        for (int seed = 0; seed < ROUNDS; seed++) {
            String request = new Requests(seed).mangled();
            Parsed whole = parse(request, null);
            assertThat(parse(request, new Random(seed))).as("seed %d", seed).isEqualTo(whole);
            assertThat(whole.key()).as("seed %d", seed).matches("[^ \r\n\0]{0,250}");
        }
    }

    @Test
    void refusesWhatIsTooLongWithoutWaitingForIt() {
        assertThat(parse("set k 0 0 536870913\r\n", null).outcome()).isEqualTo(Outcome.VALUE_TOO_LONG);
        assertThat(parse("get " + "k ".repeat(2 << 20), null).outcome()).isEqualTo(Outcome.LINE_TOO_LONG);
        assertThat(parse("delete" + " ".repeat(1024) + "k\r\n", null).outcome()).isEqualTo(Outcome.LINE_TOO_LONG);
    }

    @Test
    void readsNothingAfterTheStartOfAnHttpRequest() {
        assertThat(parse("POST /a HTTP/1.1\r\n", null).outcome()).isEqualTo(Outcome.OTHER_PROTOCOL);
        assertThat(parse("POST /a\r\n", null).outcome()).isEqualTo(Outcome.UNKNOWN);
    }

    @Test
    void framesRepliesThatArriveByteByByte() throws ProtocolException {
        ReplyFramer framer = new ReplyFramer((_, _, _, _) -> {});
        for (String reply : List.of(
                "END\r\n",
                "VALUE a 0 5\r\nEND\r\n\r\nVALUE b 1 0 99\r\n\r\nEND\r\n",
                "VALUE a 0 1\r\nx\r\nSERVER_ERROR out of memory\r\n",
                "VERSION 1.6\r\n",
                "12\r\n")) {
            byte[] bytes = reply.getBytes(ISO_8859_1);
            for (int size = 1; size <= bytes.length; size++) {
                assertThat(framer.frame(Arrays.copyOf(bytes, size), 0, size))
                        .isEqualTo(size == bytes.length ? size : ReplyFramer.INCOMPLETE);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"-ERR unknown\r\n", "\n", "VALUE a 0\r\n", "VALUE a 0 -1\r\n", "VALUE a 0 1\r\nxyz\r\n"})
    void refusesRepliesOfAnotherKind(String reply) {
        assertThatThrownBy(
                        () -> new ReplyFramer((_, _, _, _) -> {}).frame(reply.getBytes(ISO_8859_1), 0, reply.length()))
                .isInstanceOf(ProtocolException.class);
    }
}
