package dev.cinnabar.bytes;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The words of an inline request or of a line of a configuration file.
 *
 * <p>Blanks separate words. A quote may open anywhere in a word, and closing it ends the word. Double quotes understand
 * {@code \n \r \t \b \a} and {@code \xHH}, and take any other character after a backslash literally. Single quotes
 * understand only {@code \'}. A zero byte ends the line, as it does for Redis.
 */
public final class Words {
    private static final String ESCAPE_LETTERS = "nrtba";
    private static final String ESCAPED_BYTES = "\n\r\t\b\007";

    private final byte[] line;
    private final int end;
    private final byte[] word;
    private int position;
    private int wordLength;

    private Words(byte[] line, int from, int to) {
        int stop = from;
        while (stop < to && line[stop] != 0) {
            stop++;
        }
        this.line = line;
        this.position = from;
        this.end = stop;
        this.word = new byte[stop - from];
    }

    /** Copies of the line's words, or null if a quote is left open or is not followed by a blank. */
    public static @Nullable List<Slice> split(byte[] line, int from, int to) {
        return new Words(line, from, to).readAll();
    }

    /** The word in double quotes, in printable ASCII. */
    public static String quote(Slice word) {
        var text = new StringBuilder("\"");
        for (int i = 0; i < word.length(); i++) {
            byte next = word.byteAt(i);
            int escape = ESCAPED_BYTES.indexOf(next);
            if (escape >= 0) {
                text.append('\\').append(ESCAPE_LETTERS.charAt(escape));
            } else if (next == '"' || next == '\\') {
                text.append('\\').append((char) next);
            } else if (next >= ' ' && next <= '~') {
                text.append((char) next);
            } else {
                text.append("\\x").append(HexFormat.of().toHexDigits(next));
            }
        }
        return text.append('"').toString();
    }

    /** The word as it is if {@link #split} would read that back, and otherwise {@link #quote quoted}. */
    public static String quoteIfNeeded(Slice word) {
        for (int i = 0; i < word.length(); i++) {
            byte next = word.byteAt(i);
            if (next <= ' ' || next > '~' || next == '"' || next == '\'') {
                return quote(word);
            }
        }
        return word.isEmpty() ? quote(word) : word.toString();
    }

    private @Nullable List<Slice> readAll() {
        List<Slice> words = new ArrayList<>();
        while (position < end) {
            if (isBlank(line[position])) {
                position++;
            } else if (readWord()) {
                words.add(Slice.of(Arrays.copyOf(word, wordLength)));
            } else {
                return null;
            }
        }
        return words;
    }

    private boolean readWord() {
        wordLength = 0;
        while (position < end) {
            byte next = line[position++];
            if (next == '"' || next == '\'') {
                return readQuoted(next);
            }
            if (next == ' ' || next == '\t' || next == '\r' || next == '\n') { // The rarer blanks do not end a word.
                break;
            }
            word[wordLength++] = next;
        }
        return true;
    }

    private boolean readQuoted(byte quote) {
        while (position < end) {
            byte next = line[position++];
            if (next == quote) {
                return position == end || isBlank(line[position]);
            }
            boolean escape = next == '\\' && position < end && (quote == '"' || line[position] == quote);
            word[wordLength++] = escape ? readEscaped() : next;
        }
        return false;
    }

    private byte readEscaped() {
        byte letter = line[position++];
        if (letter == 'x' && isHexDigit(position) && isHexDigit(position + 1)) {
            return (byte) (HexFormat.fromHexDigit(line[position++]) << 4 | HexFormat.fromHexDigit(line[position++]));
        }
        int escape = ESCAPE_LETTERS.indexOf(letter);
        return escape >= 0 ? (byte) ESCAPED_BYTES.charAt(escape) : letter;
    }

    private boolean isHexDigit(int at) {
        return at < end && HexFormat.isHexDigit(line[at]);
    }

    /** C's {@code isspace}. */
    static boolean isBlank(int next) {
        return next == ' ' || (next >= '\t' && next <= '\r');
    }
}
