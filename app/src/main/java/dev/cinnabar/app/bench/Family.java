package dev.cinnabar.app.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/**
 * Rows that share their data.
 *
 * @param fills run once for each element
 * @param setups run once, after the fills
 * @param keeps a placeholder, and then the command whose reply it stands for
 * @param audiences a channel, and then its number of subscribers
 * @param gauges commands whose replies no row may change
 */
record Family(
        String name,
        List<Template> fills,
        List<Template> setups,
        List<String> keeps,
        List<String> audiences,
        List<String> gauges,
        List<Template> rows) {
    static List<Family> builtIn() {
        try (InputStream file = requireNonNull(Family.class.getResourceAsStream("commands.txt"))) {
            return parse(new String(file.readAllBytes(), UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static List<Family> parse(String text) {
        List<Family> families = new ArrayList<>();
        text.lines().filter(line -> !line.isBlank() && !line.startsWith("#")).forEach(line -> {
            String[] halves = line.split(" +", 2);
            switch (halves[0]) {
                case "family" -> families.add(empty(halves[1]));
                case "fill" -> families.getLast().fills.add(new Template(halves[1]));
                case "setup" -> families.getLast().setups.add(new Template(halves[1]));
                case "keep" -> families.getLast().keeps.add(halves[1]);
                case "listen" -> families.getLast().audiences.add(halves[1]);
                case "steady" -> families.getLast().gauges.add(halves[1]);
                default -> families.getLast().rows.add(new Template(line));
            }
        });
        return families;
    }

    /** Keeps the rows that the names select, by family or by command. The names are in upper case; none selects all. */
    Family only(Set<String> names) {
        boolean whole = names.isEmpty() || names.contains(name.toUpperCase(Locale.ROOT));
        List<Template> chosen = rows.stream()
                .filter(row -> whole || !Collections.disjoint(row.commandNames(), names))
                .toList();
        return new Family(name, fills, setups, keeps, audiences, gauges, chosen);
    }

    /** With no elements to fill, the size makes no difference. */
    boolean hasSize() {
        return !fills.isEmpty();
    }

    private static Family empty(String name) {
        return new Family(
                name,
                new ArrayList<>(),
                new ArrayList<>(),
                new ArrayList<>(),
                new ArrayList<>(),
                new ArrayList<>(),
                new ArrayList<>());
    }
}
