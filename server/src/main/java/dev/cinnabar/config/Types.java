package dev.cinnabar.config;

import dev.cinnabar.bytes.Integers;
import dev.cinnabar.bytes.Slice;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.function.Function;

/** The general kinds of value. */
final class Types {
    static final ValueType<Boolean> YES_NO = new OneWord<>("yes, no", Types::parseYesNo, on -> on ? "yes" : "no");
    static final ValueType<String> TEXT = new OneWord<>("text", text -> text, text -> text);
    static final ValueType<Integer> PERMISSIONS =
            new OneWord<>("octal, 0 to 777", Types::parsePermissions, Integer::toOctalString);
    static final ValueType<Path> DIRECTORY = new Directory();

    private Types() {}

    static ValueType<String> matching(String pattern, String complaint) {
        return checkedText("text", text -> require(text.matches(pattern), complaint));
    }

    static ValueType<String> hostName(String complaint) {
        return checkedText("text", text -> {
            require(text.length() <= 255, "Hostnames must be less than 256 characters");
            require(text.matches("[A-Za-z0-9.-]*"), complaint);
        });
    }

    /** A name within a directory, for the setting of this name. */
    static ValueType<String> fileName(String setting) {
        return checkedText("file name", text -> {
            require(!text.isEmpty(), setting + " can't be empty");
            boolean isPath = text.contains("/") || text.contains("\\") || text.contains("\0");
            require(!isPath, setting + " can't be a path, just a filename");
        });
    }

    private static ValueType<String> checkedText(String description, Consumer<String> check) {
        Function<String, String> reader = text -> {
            check.accept(text);
            return text;
        };
        return new OneWord<>(description, reader, text -> text);
    }

    private static void require(boolean condition, String complaint) {
        if (!condition) {
            throw new ConfigException(complaint);
        }
    }

    static ValueType<Integer> integer(int min) {
        return integer(min, Integer.MAX_VALUE);
    }

    static ValueType<Integer> integer(int min, int max) {
        return new OneWord<>(
                range("integer", min, max), text -> (int) within(parseInteger(text), min, max), Object::toString);
    }

    /** For the setting of this name. */
    static ValueType<Integer> powerOfTwo(String setting, int min, int max) {
        Function<String, Integer> check = text -> {
            int value = (int) within(parseInteger(text), min, max);
            require(Integer.bitCount(value) == 1, setting + " must be a power of two");
            return value;
        };
        return new OneWord<>(range("power of two", min, max), check, Object::toString);
    }

    /** Any count is accepted, and brought into the range. */
    static ValueType<Integer> clamped(int min, int max) {
        return new OneWord<>(
                range("integer", min, max),
                text -> Math.clamp(within(parseInteger(text), 0, Integer.MAX_VALUE), min, max),
                Object::toString);
    }

    static ValueType<Long> longInteger(long min) {
        return longInteger(min, Long.MAX_VALUE);
    }

    static ValueType<Long> longInteger(long min, long max) {
        return new OneWord<>(
                range("integer", min, max), text -> within(parseInteger(text), min, max), Object::toString);
    }

    /** A number of bytes, with an optional unit. */
    static ValueType<Long> size(long min) {
        return new OneWord<>(
                range("size", min, Long.MAX_VALUE),
                text -> within(parseSize(text), min, Long.MAX_VALUE),
                Object::toString);
    }

    static ValueType<String> oneOf(String... choices) {
        List<String> names = List.of(choices);
        return new OneWord<>(String.join(", ", names), text -> choices[indexIn(names, text)], text -> text);
    }

    static <E extends Enum<E>> ValueType<E> oneOf(E[] choices) {
        List<String> names = Arrays.stream(choices).map(Types::wordFor).toList();
        return new OneWord<>(String.join(", ", names), text -> choices[indexIn(names, text)], Types::wordFor);
    }

    static String wordFor(Enum<?> choice) {
        return lowerCase(choice.name()).replace('_', '-');
    }

    /** Any number of words, which {@code check} may refuse or put in order. */
    static ValueType<List<String>> words(String description, Function<List<String>, List<String>> check) {
        return new ManyWords(description, check);
    }

    static ValueType<List<String>> words(String description) {
        return words(description, List::copyOf);
    }

    static int indexIn(List<String> choices, String text) {
        int index = choices.stream().map(Types::lowerCase).toList().indexOf(lowerCase(text));
        if (index < 0) {
            throw noneOf(choices);
        }
        return index;
    }

    static ConfigException noneOf(List<String> choices) {
        return new ConfigException("argument(s) must be one of the following: " + String.join(", ", choices));
    }

    static String lowerCase(String text) {
        return text.toLowerCase(Locale.ROOT);
    }

    private static long parseInteger(String text) {
        Slice digits = Slice.of(text);
        long value = Integers.parse(digits);
        require(Integers.isValid(value, digits), "argument couldn't be parsed into an integer");
        return value;
    }

    private static long parseSize(String text) {
        long bytes = Sizes.parse(text);
        require(bytes != Sizes.MALFORMED, "argument must be a memory value");
        return bytes;
    }

    private static boolean parseYesNo(String text) {
        return switch (lowerCase(text)) {
            case "yes" -> true;
            case "no" -> false;
            default -> throw new ConfigException("argument must be 'yes' or 'no'");
        };
    }

    private static int parsePermissions(String text) {
        long bits;
        try {
            bits = Long.parseLong(text, 8);
        } catch (NumberFormatException e) {
            throw new ConfigException("argument couldn't be parsed as an octal number");
        }
        require(bits >= 0 && bits <= 0777, "argument must be between 0 and 777 inclusive");
        return (int) bits;
    }

    private static long within(long value, long min, long max) {
        if (value < min || value > max) {
            throw new ConfigException("argument must be between " + min + " and " + max + " inclusive");
        }
        return value;
    }

    private static String range(String kind, long min, long max) {
        if (min == Integer.MIN_VALUE) {
            return kind;
        }
        return max >= Integer.MAX_VALUE ? kind + " from " + min : kind + ", " + min + " to " + max;
    }

    private record OneWord<T>(String describe, Function<String, T> reader, Function<T, String> writer)
            implements ValueType<T> {
        @Override
        public T parse(List<String> words, T current) {
            return reader.apply(words.getFirst());
        }

        @Override
        public String format(T value) {
            return writer.apply(value);
        }
    }

    private record ManyWords(String describe, Function<List<String>, List<String>> check)
            implements ValueType<List<String>> {
        @Override
        public List<String> parse(List<String> words, List<String> current) {
            return check.apply(words);
        }

        @Override
        public String format(List<String> value) {
            return String.join(" ", value);
        }

        @Override
        public List<String> toWords(List<String> value) {
            return value.isEmpty() ? List.of("") : value;
        }

        @Override
        public boolean takesManyWords() {
            return true;
        }
    }

    /** A relative name starts from the current value, as if the process had changed its working directory. */
    private static final class Directory implements ValueType<Path> {
        @Override
        public Path parse(List<String> words, Path current) {
            Path directory = ByteText.resolve(current, words.getFirst());
            require(!Files.exists(directory) || Files.isDirectory(directory), "Not a directory");
            try {
                if (words.getFirst().isEmpty()) {
                    throw new NoSuchFileException("");
                }
                return directory.toRealPath();
            } catch (IOException e) {
                throw new ConfigException(ConfigException.reason(e));
            }
        }

        @Override
        public String format(Path value) {
            return ByteText.encode(value.toString());
        }

        @Override
        public String describe() {
            return "directory";
        }
    }
}
