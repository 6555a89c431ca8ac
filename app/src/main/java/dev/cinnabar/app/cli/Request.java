package dev.cinnabar.app.cli;

import dev.cinnabar.bytes.Slice;
import java.util.List;
import java.util.Locale;

/** A command that the user gave. It has at least one word. */
record Request(List<Slice> words) {
    private static final int LONGEST_NAME = 64;

    /** In lower case. */
    String name() {
        return keyword(0);
    }

    /** A word in lower case; empty if there is none, or if it is too long for a keyword. */
    String keyword(int index) {
        return index < words.size() && words.get(index).length() <= LONGEST_NAME
                ? words.get(index).toString().toLowerCase(Locale.ROOT)
                : "";
    }

    /** Whether its reply is prose, which is printed as it is in any format. */
    boolean asksForText() {
        String subcommand = keyword(1);
        return switch (name()) {
            case "info", "lolwut" -> true;
            case "client" -> subcommand.equals("list") || subcommand.equals("info");
            case "cluster" -> words.size() == 2 && (subcommand.equals("nodes") || subcommand.equals("info"));
            case "memory" -> subcommand.equals("doctor") || subcommand.equals("malloc-stats");
            case "latency" -> subcommand.equals("doctor") || subcommand.equals("graph");
            case "debug" -> subcommand.startsWith("htstats") || subcommand.equals("client-eviction");
            case "proxy" -> subcommand.equals("info");
            default -> false;
        };
    }
}
