package dev.cinnabar.commands;

import java.util.HashMap;
import java.util.Map;

/** What a client's {@link Client.State states} say about it in CLIENT LIST. */
public final class ClientLine {
    /** All flags, in the order in which Redis prints them. */
    private static final String FLAG_ORDER = "OSMPxbtRBdcuAUreT";

    private final Map<String, Long> fields = new HashMap<>();
    private int flags;

    /** Such as {@code P} for a subscriber, {@code x} for a transaction, {@code b} for blocked, {@code t} for tracking. */
    public void flag(char letter) {
        flags |= 1 << FLAG_ORDER.indexOf(letter);
    }

    /** One of {@code sub}, {@code psub}, {@code ssub}, {@code multi}, {@code watch}, {@code multi-mem} and {@code redir}. */
    public void field(String name, long value) {
        fields.put(name, value);
    }

    private boolean has(char flag) {
        return (flags & (1 << FLAG_ORDER.indexOf(flag))) != 0;
    }

    public long get(String name, long absent) {
        return fields.getOrDefault(name, absent);
    }

    public String flags() {
        StringBuilder letters = new StringBuilder();
        FLAG_ORDER.chars().filter(letter -> has((char) letter)).forEach(letters::appendCodePoint);
        return letters.isEmpty() ? "N" : letters.toString();
    }
}
