package dev.cinnabar.app.bench;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.cinnabar.bytes.Integers;
import java.util.List;
import java.util.stream.Stream;

/**
 * Commands with placeholders, joined by " ; ". Any thread may use it.
 *
 * <pre>
 * #    the element's number; several in a row pad it with zeros
 * !    the same for another random element, which a cluster keeps in the same slot
 * %    a number that rises with each use
 * ^    the number of elements
 * ?    a random digit
 * ~    a space
 * &#64;    starts a key: the run's prefix, and in a cluster the element's hash tag
 * &amp;X   as a whole word, the bytes that are kept under that name
 * </pre>
 */
public final class Template {
    static final int LONGEST_WORD_BYTES = 1024;
    private static final String PLACEHOLDERS = "#!%^?~@";

    private static final class Word {
        final String text;
        final byte[] bytes;
        final boolean isPlain;

        Word(String text) {
            this.text = text;
            bytes = text.getBytes(ISO_8859_1);
            isPlain = isPlain(text);
        }
    }

    private final String text;
    private final Word[][] commands;

    public Template(String text) {
        this.text = text;
        commands = Stream.of(text.split(" ; ", -1))
                .map(command ->
                        Stream.of(command.split(" +", -1)).map(Word::new).toArray(Word[]::new))
                .toArray(Word[][]::new);
    }

    /** Tells whether the word is sent as it stands. */
    public static boolean isPlain(String word) {
        return !word.startsWith("&") && word.chars().allMatch(symbol -> PLACEHOLDERS.indexOf(symbol) < 0);
    }

    public int commandCount() {
        return commands.length;
    }

    List<String> commandNames() {
        return Stream.of(commands).map(command -> command[0].text).toList();
    }

    /** The words that name keys, each as it is for the element itself. */
    Stream<String> keys() {
        return Stream.of(commands)
                .flatMap(Stream::of)
                .filter(word -> word.text.startsWith("@"))
                .map(word -> word.text.replace('!', '#'));
    }

    void put(Requests requests, Draw draw) {
        for (Word[] command : commands) {
            requests.beginCommand(command.length);
            for (Word word : command) {
                if (word.isPlain) {
                    requests.putWord(word.bytes, word.bytes.length);
                } else if (word.bytes[0] == '&') {
                    byte[] kept = draw.kept(word.text);
                    requests.putWord(kept, kept.length);
                } else {
                    requests.putWord(draw.scratch(), expand(word.bytes, draw));
                }
            }
        }
    }

    @Override
    public String toString() {
        return text;
    }

    private static int expand(byte[] pattern, Draw draw) {
        byte[] word = draw.scratch();
        int length = 0;
        for (int at = 0; at < pattern.length; ) {
            byte symbol = pattern[at];
            int width = symbol == '#' || symbol == '!' ? runAt(pattern, at) : 1;
            switch (symbol) {
                case '#' -> length = writePadded(draw.element(), width, word, length);
                case '!' -> length = writePadded(draw.companion(), width, word, length);
                case '%' -> length = Integers.write(draw.serial(), word, length);
                case '^' -> length = Integers.write(draw.size(), word, length);
                case '@' -> length = draw.writePrefix(word, length);
                case '?' -> word[length++] = draw.digit();
                case '~' -> word[length++] = ' ';
                default -> word[length++] = symbol;
            }
            at += width;
        }
        return length;
    }

    private static int runAt(byte[] pattern, int start) {
        int end = start;
        while (end < pattern.length && pattern[end] == pattern[start]) {
            end++;
        }
        return end - start;
    }

    private static int writePadded(long number, int width, byte[] word, int start) {
        int at = start;
        for (int zeros = width - Integers.length(number); zeros > 0; zeros--) {
            word[at++] = '0';
        }
        return Integers.write(number, word, at);
    }
}
