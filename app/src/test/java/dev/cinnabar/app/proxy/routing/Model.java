package dev.cinnabar.app.proxy.routing;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** The values that one writer's keys may have. Every value is written once, so a lost or repeated write shows. */
final class Model {
    static final String ABSENT = "";

    private final Map<String, Set<String>> possible = new HashMap<>();

    /** Writes that got no answer. Each may have run, or may still. */
    private final Map<String, Set<String>> unanswered = new HashMap<>();

    private boolean mayLose;

    /** While it is on, an answered write may be undone, as by a failover. */
    void setMayLose(boolean value) {
        mayLose = value;
    }

    void read(String key, String value) {
        if (!unanswered.getOrDefault(key, Set.of()).contains(value)) {
            assertThat(value).as("the value of %s", key).isIn(valuesOf(key));
        }
        wrote(key, value);
    }

    void wrote(String key, String value) {
        if (!mayLose) {
            valuesOf(key).clear();
        }
        valuesOf(key).add(value);
    }

    void mayHaveWritten(String key, String value) {
        unanswered.computeIfAbsent(key, _ -> new HashSet<>()).add(value);
    }

    private Set<String> valuesOf(String key) {
        return possible.computeIfAbsent(key, _ -> new HashSet<>(Set.of(ABSENT)));
    }
}
