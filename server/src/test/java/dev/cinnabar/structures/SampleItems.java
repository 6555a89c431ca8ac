package dev.cinnabar.structures;

import java.util.List;

/** Numbered, distinct strings that between them reach every coding of {@link Items} and every edge of one. */
public final class SampleItems {
    private static final List<String> EDGES = List.of(
            "",
            "0",
            "-1",
            "117",
            "118",
            "127",
            "128",
            "-128",
            "-129",
            "007",
            "-0",
            "+1",
            "\u00fe",
            "9223372036854775807",
            "-9223372036854775808",
            "9223372036854775808",
            "a".repeat(127),
            "a".repeat(128),
            "a".repeat(254),
            "a".repeat(255),
            "a".repeat(1500));

    private SampleItems() {}

    public static String of(int id) {
        if (id < EDGES.size()) {
            return EDGES.get(id);
        }
        return id % 2 == 0 ? "item".repeat(id % 5) + ":" + id : Long.toString(integer(id));
    }

    /** Integers of every width and both signs. */
    public static long integer(int id) {
        long magnitude = (1L << (id % 47)) * 65_536 + id;
        return id % 3 == 0 ? id + 200 : id % 3 == 1 ? magnitude : -magnitude;
    }
}
