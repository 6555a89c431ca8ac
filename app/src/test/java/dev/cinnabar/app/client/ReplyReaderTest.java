package dev.cinnabar.app.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.cinnabar.bytes.Slice;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ReplyReaderTest {
    private static final String EVERY_KIND =
            "*7\r\n+OK\r\n-ERR no\r\n:-12\r\n$4\r\na\r\nb\r\n$-1\r\n*-1\r\n*1\r\n$0\r\n\r\n";

    private static Reply read(String text) throws IOException {
        return new ReplyReader(new ByteArrayInputStream(text.getBytes(UTF_8))).read();
    }

    @Test
    void readsEveryKind() throws IOException {
        assertThat(read(EVERY_KIND).items())
                .containsExactly(
                        new Reply.Status("OK"),
                        new Reply.Refusal("ERR no"),
                        new Reply.Count(-12),
                        new Reply.Bulk(Slice.of("a\r\nb")),
                        new Reply.Nil(),
                        new Reply.Nil(),
                        new Reply.Array(List.of(new Reply.Bulk(Slice.of("")))));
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
        }
    }
}
