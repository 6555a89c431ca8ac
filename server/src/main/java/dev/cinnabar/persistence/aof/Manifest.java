package dev.cinnabar.persistence.aof;

import dev.cinnabar.bytes.Integers;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.bytes.Words;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The list of files that make up an append-only file. Each line is pairs of words, of which unknown ones are ignored:
 *
 * <pre>
 * file appendonly.aof.2.base.rdb seq 2 type b      all data at one instant
 * file appendonly.aof.1.base.rdb seq 1 type h      history: replaced, and waiting to be deleted
 * file appendonly.aof.2.incr.aof seq 2 type i      the writes since, in order
 * </pre>
 */
record Manifest(@Nullable Part base, List<Part> history, List<Part> increments) {
    static final Manifest EMPTY = new Manifest(null, List.of(), List.of());

    private static final int LONGEST_LINE = 1024;
    private static final String MALFORMED = "Invalid AOF manifest file format";

    /** The name has one character for each byte. */
    record Part(String name, long sequence) {
        private String line(char type) {
            return "file " + Words.quoteIfNeeded(Slice.of(name)) + " seq " + sequence + " type " + type + "\n";
        }
    }

    static Manifest parse(String text) throws AofException {
        Part base = null;
        List<Part> history = new ArrayList<>();
        List<Part> increments = new ArrayList<>();
        int number = 0;
        for (String line : text.lines().toList()) {
            number++;
            require(line.length() <= LONGEST_LINE, number, "The AOF manifest file contains too long line");
            if (line.startsWith("#")) {
                continue;
            }
            Map<String, String> pairs = pairs(line, number);
            Part part = part(pairs, number);
            switch (pairs.getOrDefault("type", "")) {
                case "b" -> {
                    require(base == null, number, "Found duplicate base file information");
                    base = part;
                }
                case "i" -> {
                    boolean rises = increments.isEmpty() || part.sequence > increments.getLast().sequence;
                    require(rises, number, "Found a non-monotonic sequence number");
                    increments.add(part);
                }
                case "h" -> history.add(part);
                default -> require(false, number, pairs.containsKey("type") ? "Unknown AOF file type" : MALFORMED);
            }
        }
        if (base == null && increments.isEmpty()) {
            throw new AofException("Found an empty AOF manifest");
        }
        return new Manifest(base, List.copyOf(history), List.copyOf(increments));
    }

    /** Whether the name is that of a file within the directory. */
    static boolean isPlainName(String name) {
        return !name.isEmpty()
                && !name.equals(".")
                && !name.equals("..")
                && name.chars().noneMatch(c -> c == '/' || c == '\\' || c == 0);
    }

    /** The files to load, in order. */
    List<Part> parts() {
        return Stream.concat(Stream.ofNullable(base), increments.stream()).toList();
    }

    Manifest withIncrement(Part part) {
        return new Manifest(
                base,
                history,
                Stream.concat(increments.stream(), Stream.of(part)).toList());
    }

    Manifest rewritten(Part newBase, @Nullable Part increment) {
        List<Part> replaced =
                Stream.concat(parts().reversed().stream(), history.stream()).toList();
        return new Manifest(newBase, replaced, increment == null ? List.of() : List.of(increment));
    }

    Manifest withoutHistory() {
        return new Manifest(base, List.of(), increments);
    }

    String text() {
        StringBuilder text = new StringBuilder(base == null ? "" : base.line('b'));
        history.forEach(part -> text.append(part.line('h')));
        increments.forEach(part -> text.append(part.line('i')));
        return text.toString();
    }

    private static Map<String, String> pairs(String line, int number) throws AofException {
        List<Slice> words = Words.split(Slice.of(line).array(), 0, line.length());
        if (words == null || words.size() % 2 != 0) {
            throw problem(number, MALFORMED);
        }
        Map<String, String> pairs = new HashMap<>();
        for (int i = 0; i < words.size(); i += 2) {
            pairs.put(
                    words.get(i).toString().toLowerCase(Locale.ROOT),
                    words.get(i + 1).toString());
        }
        return pairs;
    }

    private static Part part(Map<String, String> pairs, int number) throws AofException {
        Part part = new Part(pairs.getOrDefault("file", ""), Integers.parse(Slice.of(pairs.getOrDefault("seq", ""))));
        require(!part.name.isEmpty() && part.sequence > 0 && part.sequence < Long.MAX_VALUE / 2, number, MALFORMED);
        require(isPlainName(part.name), number, "File can't be a path, just a filename");
        return part;
    }

    private static void require(boolean sound, int line, String problem) throws AofException {
        if (!sound) {
            throw problem(line, problem);
        }
    }

    private static AofException problem(int line, String problem) {
        return new AofException("line " + line + ": " + problem);
    }
}
