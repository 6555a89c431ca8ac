package dev.cinnabar.app.client;

import java.util.List;

/** An option of a program. Flags are constants, and are compared by identity. */
public final class Flag {
    private final List<String> names;
    private final String label;
    private final String help;

    /**
     * @param usage its names, and then any value's label, such as {@code -a --pass <password>}
     * @param help empty for a flag that help leaves out
     */
    public Flag(String usage, String help) {
        List<String> words = List.of(usage.split(" ", -1));
        this.label = words.getLast().startsWith("<") ? words.getLast() : "";
        this.names = label.isEmpty() ? words : words.subList(0, words.size() - 1);
        this.help = help;
    }

    public List<String> names() {
        return names;
    }

    public boolean takesValue() {
        return !label.isEmpty();
    }

    public String label() {
        return label;
    }

    public String help() {
        return help;
    }

    @Override
    public String toString() {
        return names.getLast();
    }
}
