package dev.cinnabar.app.proxy.settings;

import dev.cinnabar.config.ConfigException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;

/**
 * A mapping of the file. Values are read as the text that was written, so a password such as 0123 or "no" stays what it
 * is. Every complaint is a {@link ConfigException} that says where it applies.
 */
final class Section {
    private final String file;
    private final String title;
    private final Node whole;
    private final Map<String, NodeTuple> entries = new LinkedHashMap<>();
    private final Set<String> known = new TreeSet<>();

    /** The title names it in complaints. That of the whole file is empty, and its keys are pools. */
    Section(String file, String title, Node whole) {
        this.file = file;
        this.title = title;
        this.whole = whole;
        if (!(whole instanceof MappingNode mapping)) {
            throw complaint(
                    whole,
                    title,
                    "expected " + (title.isEmpty() ? "pools, each a name" : "keys, each") + " with a colon");
        }
        for (NodeTuple entry : mapping.getValue()) {
            if (!(entry.getKeyNode() instanceof ScalarNode key)) {
                throw complaint(entry.getKeyNode(), title, "a key must be plain text");
            }
            if (entries.put(key.getValue(), entry) != null) {
                throw complaint(key.getValue(), "it is given twice");
            }
        }
    }

    Set<String> keys() {
        return entries.keySet();
    }

    boolean has(String key) {
        return entries.containsKey(key);
    }

    Section section(String key) {
        return new Section(file, titleOf(key), required(key));
    }

    @Nullable
    Section optionalSection(String key) {
        return find(key) == null ? null : section(key);
    }

    /** The reader throws {@link IllegalArgumentException} for text that it does not like. */
    <T> T value(String key, Function<String, T> reader) {
        return read(key, required(key), reader);
    }

    <T> T value(String key, Function<String, T> reader, T otherwise) {
        return find(key) == null ? otherwise : value(key, reader);
    }

    @Nullable
    String text(String key) {
        return find(key) == null ? null : value(key, text -> text);
    }

    boolean flag(String key) {
        return value(key, Values::truth, false);
    }

    int number(String key, int least, int otherwise) {
        return value(key, text -> Values.number(text, "the value", least, Integer.MAX_VALUE), otherwise);
    }

    /** Empty if the key is absent. */
    <T> List<T> list(String key, Function<String, T> reader) {
        Node node = find(key);
        if (node == null) {
            return List.of();
        }
        if (!(node instanceof SequenceNode sequence) || sequence.getValue().isEmpty()) {
            throw complaint(key, "expected a list of one or more lines that start with '- '");
        }
        List<T> items = new ArrayList<>();
        sequence.getValue().forEach(item -> items.add(read(key, item, reader)));
        return List.copyOf(items);
    }

    /** To be called when all has been read. */
    void refuseUnknownKeys() {
        for (String key : keys()) {
            require(known.contains(key), key, "there is no such key; there are " + String.join(", ", known));
        }
    }

    void require(boolean condition, String key, String otherwise) {
        if (!condition) {
            throw complaint(key, otherwise);
        }
    }

    ConfigException complaint(String key, String cause) {
        NodeTuple entry = entries.get(key);
        return complaint(entry == null ? whole : entry.getKeyNode(), titleOf(key), cause);
    }

    private <T> T read(String key, Node node, Function<String, T> reader) {
        if (!(node instanceof ScalarNode scalar)) {
            throw complaint(node, titleOf(key), "expected one value; quote it if it has braces, brackets or ': '");
        }
        if (scalar.getValue().isEmpty()) {
            throw complaint(node, titleOf(key), "the value is missing");
        }
        try {
            return reader.apply(scalar.getValue());
        } catch (IllegalArgumentException | ConfigException e) {
            throw complaint(node, titleOf(key), String.valueOf(e.getMessage()));
        }
    }

    private Node required(String key) {
        Node node = find(key);
        if (node == null) {
            throw complaint(key, "it is missing");
        }
        return node;
    }

    private @Nullable Node find(String key) {
        known.add(key);
        NodeTuple entry = entries.get(key);
        return entry == null ? null : entry.getValueNode();
    }

    private String titleOf(String key) {
        return (title.isEmpty() ? "pool '" : title + ", key '") + key + "'";
    }

    private ConfigException complaint(Node at, String subject, String cause) {
        return new ConfigException(place(file, at.getStartMark()) + (subject.isEmpty() ? "" : subject + ": ") + cause);
    }

    static String place(String file, Optional<Mark> mark) {
        return file + mark.map(at -> ":" + (at.getLine() + 1)).orElse("") + ": ";
    }
}
