package dev.cinnabar.config;

import java.util.List;

/** How a kind of value is read from words and written back. All text is {@link ByteText}. */
interface ValueType<T> {
    /**
     * Reads a value.
     *
     * @param words exactly one, unless the type {@link #takesManyWords()}
     * @param current the value being replaced, for types whose words change only a part of it
     * @throws ConfigException with Redis's own error text
     */
    T parse(List<String> words, T current);

    /** As CONFIG GET shows it. */
    String format(T value);

    /** The values allowed, for the reference page. */
    String describe();

    default boolean takesManyWords() {
        return false;
    }

    /** The words that give this value in a configuration file. */
    default List<String> toWords(T value) {
        String text = format(value);
        return takesManyWords() ? List.of(text.split(" ", -1)) : List.of(text);
    }

    /** Reads a value that comes as one string, as in CONFIG SET. */
    default T parse(String text, T current) {
        if (!takesManyWords()) {
            return parse(List.of(text), current);
        }
        return parse(text.isEmpty() ? List.of() : List.of(text.split(" ", -1)), current);
    }
}
