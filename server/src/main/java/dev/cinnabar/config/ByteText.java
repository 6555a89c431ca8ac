package dev.cinnabar.config;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.bytes.Words;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;

/**
 * Settings hold bytes, kept in strings with one character for each byte, so that any password survives. The operating
 * system and Java callers speak Unicode; these methods cross between the two by way of UTF-8.
 */
public final class ByteText {
    private ByteText() {}

    public static String encode(String unicode) {
        return new String(unicode.getBytes(UTF_8), ISO_8859_1);
    }

    public static String decode(String bytes) {
        return new String(bytes.getBytes(ISO_8859_1), UTF_8);
    }

    static Path resolve(Path directory, String name) {
        try {
            return directory.resolve(decode(name));
        } catch (InvalidPathException e) {
            throw new ConfigException("Invalid path: " + e.getReason());
        }
    }

    static List<String> words(String line) {
        List<Slice> words = Words.split(line.getBytes(ISO_8859_1), 0, line.length());
        if (words == null) {
            throw new ConfigException("Unbalanced quotes in configuration line");
        }
        return words.stream().map(Slice::toString).toList();
    }

    static String quoteIfNeeded(String word) {
        return Words.quoteIfNeeded(Slice.of(word));
    }
}
