package dev.cinnabar.app.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.cinnabar.app.client.Reply.Kind;
import dev.cinnabar.bytes.Slice;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ReplyReaderTest {
    private static final String EVERY_KIND = String.join(
            "\r\n",
            "*11 +OK -ERR :-12 $4 a b $-1 *-1 *1 $0  %1 ,-1.5 #t ~2 (12 _ |1 +ttl :1 >1 =6 txt:hi !1 E "
                    .split(" ", -1));

    private static Reply read(String text) throws IOException {
        return reader(text).read();
    }

    private static ReplyReader reader(String text) {
        return new ReplyReader(new ByteArrayInputStream(text.getBytes(UTF_8)));
    }

    private static Reply scalar(Kind kind, String text) {
        return new Reply.Scalar(kind, Slice.of(text));
    }

    @Test
    void readsEveryKind() throws IOException {
        assertThat(read(EVERY_KIND).items())
                .containsExactly(
                        new Reply.Status(Slice.of("OK")),
                        new Reply.Refusal(Slice.of("ERR")),
                        new Reply.Count(-12),
                        new Reply.Bulk(Slice.of("a\r\nb")),
                        new Reply.Nil(),
                        new Reply.Nil(),
                        new Reply.Array(Kind.ARRAY, List.of(new Reply.Bulk(Slice.of("")))),
                        new Reply.Array(Kind.MAP, List.of(scalar(Kind.DOUBLE, "-1.5"), scalar(Kind.BOOLEAN, "true"))),
                        new Reply.Array(Kind.SET, List.of(scalar(Kind.BIG_NUMBER, "12"), new Reply.Nil())),
                        new Reply.Array(Kind.PUSH, List.of(scalar(Kind.VERBATIM, "hi"))),
                        new Reply.Refusal(Slice.of("E")));
    }

    @Test
    void skimsToTheSamePlaceAndFindsAnError() throws IOException {
        ReplyReader reader = reader(EVERY_KIND + ":7\r\n:8\r\n");
        assertThat(reader.skim()).isInstanceOf(Reply.Refusal.class);
        assertThat(reader.skim()).isNull();
        assertThat(reader.read().number()).isEqualTo(8);
    }

    @Test
    void refusesWhatIsCutShortOrTooDeep() {
        for (int length = 0; length < EVERY_KIND.length(); length++) {
            String start = EVERY_KIND.substring(0, length);
            assertThatIOException().as(start).isThrownBy(() -> read(start));
        }
        assertThatIOException().isThrownBy(() -> read("$99999999999\r\nab"));
        assertThatIOException().isThrownBy(() -> read("*99999999999\r\n:1\r\n"));
        assertThatIOException().isThrownBy(() -> read("*1\r\n".repeat(100_000))).withMessageContaining("nested");
    }

    @Test
    void damageCausesNothingButAnIoException() {
        for (int seed = 0; seed < 3000; seed++) {
            Random random = new Random(seed);
            StringBuilder text = new StringBuilder(EVERY_KIND);
            for (int left = 3; left > 0; left--) {
                text.setCharAt(random.nextInt(text.length()), text.charAt(random.nextInt(text.length())));
            }
            assertThat(catchThrowable(() -> read(text.toString())))
                    .as("seed %d", seed)
                    .matches(thrown -> thrown == null || thrown instanceof IOException);
            assertThat(catchThrowable(() -> reader(text.toString()).skim()))
                    .as("seed %d", seed)
                    .matches(thrown -> thrown == null || thrown instanceof IOException);
        }
    }
}
