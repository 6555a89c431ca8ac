package dev.cinnabar.app.bench;

import dev.cinnabar.app.client.Streams;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;

/** A Markdown table with a line for each workload and server, printed as it grows, with its columns lined up. */
final class Table {
    private static final int NAME_WIDTH = 11;
    private static final int LEAST_WIDTH = 9;

    private final Streams streams;
    private final List<String> servers;
    private final List<Integer> widths = new ArrayList<>();

    Table(Streams streams, List<Venue> venues, List<String> figures) {
        this.streams = streams;
        servers = venues.stream().map(Venue::name).toList();
        widths.add(-NAME_WIDTH);
        widths.add(-servers.stream().mapToInt(String::length).max().orElseThrow());
        figures.forEach(title -> widths.add(Math.max(title.length(), LEAST_WIDTH)));
        print("Workload", "Server", figures);
        StringJoiner rule = new StringJoiner("|", "|", "|");
        widths.forEach(width -> rule.add("-".repeat(Math.abs(width) + 1) + (width < 0 ? "-" : ":")));
        streams.say(rule.toString());
    }

    /** A dash stands for what could not be measured. */
    static String figure(String format, double value) {
        return Double.isFinite(value) ? String.format(Locale.ROOT, format, value) : "-";
    }

    void add(Workload workload, int server, List<String> figures) {
        print(workload.name(), servers.get(server), figures);
    }

    private void print(String workload, String server, List<String> figures) {
        List<String> cells = new ArrayList<>(List.of(workload, server));
        cells.addAll(figures);
        StringJoiner line = new StringJoiner(" | ", "| ", " |");
        for (int column = 0; column < cells.size(); column++) {
            line.add(("%" + widths.get(column) + "s").formatted(cells.get(column)));
        }
        streams.say(line.toString());
    }
}
