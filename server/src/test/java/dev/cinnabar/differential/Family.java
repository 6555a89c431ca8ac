package dev.cinnabar.differential;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The templates of one file, after those of {@code common.txt}, which every family shares. */
final class Family {
    private static final Path FOLDER = Path.of("src/test/resources/differential");
    private static final String COMMON = "common";
    private static final Pattern KEY_POOL = Pattern.compile("@([a-zA-Z]+)");

    private final Map<String, Phrase> rules = new HashMap<>();
    private final List<Template> templates = new ArrayList<>();
    private final Map<String, String> settings = new LinkedHashMap<>();
    private final Map<String, List<Template>> contents = new HashMap<>();
    private final Set<String> keyPools = new TreeSet<>();

    /** The union of the named files. */
    Family(List<String> names) {
        rules.put(
                "$command", draft -> draft.generator().plainTemplate().phrase().addTo(draft));
        rules.put("$it", draft -> draft.append(draft.generator().inspectedKey()));
        settings.put("notify-keyspace-events", Side.EVENT_CLASSES);
        read(COMMON);
        Map<String, Phrase> common = Map.copyOf(rules);
        for (String name : names) {
            rules.putAll(common);
            read(name);
        }
    }

    static List<String> names() throws IOException {
        try (Stream<Path> files = Files.list(FOLDER)) {
            return files.map(file -> file.getFileName().toString())
                    .filter(file -> file.endsWith(".txt"))
                    .map(file -> file.replace(".txt", ""))
                    .filter(name -> !name.equals(COMMON))
                    .sorted()
                    .toList();
        }
    }

    private void read(String name) {
        try {
            Files.readAllLines(FOLDER.resolve(name + ".txt")).stream()
                    .filter(line -> !line.isBlank() && !line.startsWith("#"))
                    .forEach(this::add);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void add(String line) {
        KEY_POOL.matcher(line).results().forEach(pool -> keyPools.add(pool.group(1)));
        String[] words = line.split(" +", 3);
        if (words.length == 3 && words[1].equals("=")) {
            rules.put(words[0], Grammar.parse(words[2], rules));
        } else if (words[0].equals("config")) {
            settings.put(words[1], words[2]);
        } else if (words[0].equals("contents")) {
            contents.computeIfAbsent(words[1], _ -> new ArrayList<>()).add(Template.parse(words[2], rules));
        } else if (words[0].matches("\\d+x")) {
            Template template = Template.parse(line.substring(words[0].length()), rules);
            templates.addAll(Collections.nCopies(Integer.parseInt(words[0].replace("x", "")), template));
        } else {
            templates.add(Template.parse(line, rules));
        }
    }

    /** Each template as many times as its weight. */
    List<Template> templates() {
        return templates;
    }

    /** Names and values in turn. */
    String[] settings(String namePrefix) {
        return settings.entrySet().stream()
                .flatMap(setting -> Stream.of(namePrefix + setting.getKey(), setting.getValue()))
                .toArray(String[]::new);
    }

    /** The commands that show all of a key of this type. */
    List<Template> contents(String type) {
        if (!contents.containsKey(type)) {
            throw new IllegalStateException("No family has a contents line for the type " + type);
        }
        return Stream.concat(contents.get(type).stream(), contents.get("any").stream())
                .toList();
    }

    List<String> keyPools() {
        return List.copyOf(keyPools);
    }
}
