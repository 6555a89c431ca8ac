package dev.cinnabar.keyspace;

import java.util.EnumMap;
import java.util.Map;
import java.util.function.Function;

/** One loop's {@link Layout} for each kind, made on first use. */
final class Layouts {
    private final Function<Kind, Layout> factory;
    private final Map<Kind, Layout> made = new EnumMap<>(Kind.class);

    Layouts(Function<Kind, Layout> factory) {
        this.factory = factory;
    }

    Layout of(Kind kind) {
        return made.computeIfAbsent(kind, factory);
    }
}
