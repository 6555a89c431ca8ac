package dev.cinnabar.sentinel;

import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** The values of some {@link Option}s, for a sentinel or for one of its groups. */
final class Options {
    private record Value(String text, long number) {}

    private final Map<Option, Value> values = new EnumMap<>(Option.class);

    /** The option must accept the text. Empty text takes a value away. */
    void set(Option option, String text) {
        if (text.isEmpty()) {
            values.remove(option);
        } else {
            String plain = option.kind == Option.Kind.YES_NO ? text.toLowerCase(Locale.ROOT) : text;
            values.put(option, new Value(plain, Option.numberOf(text)));
        }
    }

    /** Those that were set, even if to their default. */
    Set<Option> given() {
        return values.keySet();
    }

    String text(Option option) {
        Value value = values.get(option);
        return value == null ? option.fallback : value.text;
    }

    long number(Option option) {
        Value value = values.get(option);
        return value == null ? option.fallbackNumber : value.number;
    }

    boolean isOn(Option option) {
        return text(option).equals("yes");
    }
}
