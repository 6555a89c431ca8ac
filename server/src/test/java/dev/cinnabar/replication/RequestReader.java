package dev.cinnabar.replication;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** Splits bytes into requests whose words hold no line ends. Anything else fails the test. */
final class RequestReader {
    record Request(List<String> words, int bytes) {
        String word(int index) {
            return words.get(index);
        }

        long number(int index) {
            return Long.parseLong(word(index));
        }
    }

    private final StringBuilder input = new StringBuilder();

    void add(ByteBuffer data) {
        input.append(ISO_8859_1.decode(data));
    }

    /** Null if no whole request is left. */
    Request next() {
        List<String> words = new ArrayList<>();
        int at = 0;
        for (int line = 0, lines = 1; line < lines; line++) {
            int end = input.indexOf("\r\n", at);
            if (end < 0) {
                return null;
            } else if (line == 0 && input.charAt(0) != '*') {
                throw new AssertionError("Not a request: " + input);
            } else if (line == 0) {
                lines += 2 * Integer.parseInt(input, 1, end, 10);
            } else if (line % 2 == 0) {
                words.add(input.substring(at, end));
            }
            at = end + 2;
        }
        input.delete(0, at);
        return new Request(words, at);
    }
}
