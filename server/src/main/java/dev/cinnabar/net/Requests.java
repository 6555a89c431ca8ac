package dev.cinnabar.net;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

/** Encodes what servers say to each other. Text has one character for each byte. */
public final class Requests {
    private Requests() {}

    public static byte[] of(String... words) {
        StringBuilder request = new StringBuilder("*").append(words.length).append("\r\n");
        for (String word : words) {
            request.append('$')
                    .append(word.length())
                    .append("\r\n")
                    .append(word)
                    .append("\r\n");
        }
        return raw(request.toString());
    }

    public static byte[] raw(String text) {
        return text.getBytes(ISO_8859_1);
    }
}
