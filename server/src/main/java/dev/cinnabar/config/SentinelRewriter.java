package dev.cinnabar.config;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.regex.Pattern;

/**
 * The part of a rewrite that replaces the {@code sentinel} directives. A vote waits for it, and a file may have thousands of
 * them, so they are kept out of the rest of the rewrite, and only those that have changed are parsed.
 */
final class SentinelRewriter {
    private static final Pattern DIRECTIVE = Pattern.compile("\\s*[\"']?sentinel\\b", Pattern.CASE_INSENSITIVE);

    /** A comment to the loader. No line of a file can be equal to it. */
    private static final String PLACEHOLDER = "#\n";

    /** The runs of directives, each of which one placeholder stands for. */
    private final Queue<List<String>> hidden = new ArrayDeque<>();

    void hideDirectives(List<String> lines) {
        List<String> run = new ArrayList<>();
        for (String line : takeAll(lines)) {
            if (line.startsWith("sentinel ") || DIRECTIVE.matcher(line).lookingAt()) {
                if (run.isEmpty()) {
                    lines.add(PLACEHOLDER);
                    hidden.add(run);
                }
                run.add(line);
            } else {
                lines.add(line);
                run = new ArrayList<>();
            }
        }
    }

    /** Puts each directive where it was, or where the one about the same subject was. Returns those that are new. */
    List<String> restore(List<String> lines, List<List<String>> directives) {
        Map<String, List<String>> unplaced = new LinkedHashMap<>();
        directives.forEach(words -> unplaced.put(ConfigRewriter.line(SentinelLine.NAME, words), words));
        Map<List<String>, Queue<Integer>> vacancies = new HashMap<>();
        for (String line : takeAll(lines)) {
            if (!line.equals(PLACEHOLDER)) {
                lines.add(line);
                continue;
            }
            for (String old : hidden.remove()) {
                boolean current = unplaced.remove(old) != null;
                if (!current) {
                    List<String> words = ConfigLoader.wordsOf(old);
                    vacancies
                            .computeIfAbsent(subject(words.subList(1, words.size())), _ -> new ArrayDeque<>())
                            .add(lines.size());
                }
                lines.add(current ? old : PLACEHOLDER);
            }
        }
        List<String> added = new ArrayList<>();
        unplaced.forEach((line, words) -> {
            Queue<Integer> places = vacancies.get(subject(words));
            if (places == null || places.isEmpty()) {
                added.add(line);
            } else {
                lines.set(places.remove(), line);
            }
        });
        lines.removeIf(PLACEHOLDER::equals);
        return added;
    }

    private static List<String> takeAll(List<String> lines) {
        List<String> taken = new ArrayList<>(lines);
        lines.clear();
        return taken;
    }

    /** The option and, if it is one of a group, that group's name. */
    private static List<String> subject(List<String> words) {
        return words.stream()
                .limit(words.size() > 2 ? 2 : 1)
                .map(Types::lowerCase)
                .toList();
    }
}
