package dev.cinnabar.bench;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.util.List;
import java.util.function.Function;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/** One line of {@code commands.txt}: commands with placeholders, which that file explains. */
final class Template {
    /** What the placeholders stand for in one use of a template. */
    record Values(long size, long element, long serial, RandomGenerator digits, Function<String, byte[]> kept) {}

    private static final int LONGEST_WORD_BYTES = 1024;

    private final String text;
    private final byte[][][] commands;
    private final byte[] word = new byte[LONGEST_WORD_BYTES];

    Template(String text) {
        this.text = text;
        commands = Stream.of(text.split(" ; ", -1))
                .map(command -> Stream.of(command.split(" +", -1))
                        .map(pattern -> pattern.getBytes(ISO_8859_1))
                        .toArray(byte[][]::new))
                .toArray(byte[][][]::new);
    }

    int commandCount() {
        return commands.length;
    }

    List<String> commandNames() {
        return Stream.of(commands)
                .map(command -> new String(command[0], ISO_8859_1))
                .toList();
    }

    void put(Connection connection, Values values) throws IOException {
        for (byte[][] command : commands) {
            connection.beginCommand(command.length);
            for (byte[] pattern : command) {
                if (pattern[0] == '&') {
                    byte[] kept = values.kept().apply(new String(pattern, ISO_8859_1));
                    connection.putWord(kept, kept.length);
                } else {
                    connection.putWord(word, expand(pattern, values));
                }
            }
        }
    }

    private int expand(byte[] pattern, Values values) {
        int length = 0;
        for (byte symbol : pattern) {
            switch (symbol) {
                case '#' -> length = writeNumber(values.element(), word, length);
                case '%' -> length = writeNumber(values.serial(), word, length);
                case '^' -> length = writeNumber(values.size(), word, length);
                case '?' -> length = writeNumber(values.digits().nextInt(10), word, length);
                case '~' -> word[length++] = ' ';
                default -> word[length++] = symbol;
            }
        }
        return length;
    }

    /** Writes a number that is not negative, and returns the position after it. */
    static int writeNumber(long number, byte[] target, int at) {
        int last = number < 10 ? at : writeNumber(number / 10, target, at);
        target[last] = (byte) ('0' + number % 10);
        return last + 1;
    }

    @Override
    public String toString() {
        return text;
    }
}
