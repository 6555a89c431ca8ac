package dev.cinnabar.app.top;

import dev.cinnabar.app.client.Address;
import dev.cinnabar.app.client.ServerInfo;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Lays the latest window out as lines that fit a screen. */
final class Dashboard {
    private static final int GAP = 3;

    /** A blank line and a title, for the commands and again for the keys. */
    private static final int HEADING_LINES = 4;

    private static final String COMMAND_FIGURES = "%10s%10s%18s";
    private static final int COMMAND_COLUMNS = 60;

    private final Address address;
    private final List<Gauge> gauges = List.of(
            new Gauge("Requests/s", Window::requestRate, Units::count),
            new Gauge("Round trip", Window::pingSeconds, Units::time),
            new Gauge("In a command", Window::meanSeconds, Units::time),
            new Gauge("CPU", Window::cpuShare, Units::percent),
            new Gauge("Memory", window -> window.after().number("used_memory"), Units::bytes),
            new Gauge("Received/s", window -> window.rate("total_net_input_bytes"), Units::bytes),
            new Gauge("Sent/s", window -> window.rate("total_net_output_bytes"), Units::bytes),
            new Gauge("Hit rate", Window::hitShare, Units::percent),
            new Gauge("Evicted/s", window -> window.rate("evicted_keys"), Units::count));

    Dashboard(Address address) {
        this.address = address;
    }

    /** Adds the window to the charts. The rankings of keys stand side by side. */
    List<String> next(Window window, List<Ranking> keys, int columns, int rows) {
        List<String> lines = new ArrayList<>(heading(window.after()));
        for (Gauge gauge : gauges) {
            gauge.add(window);
            lines.add(gauge.draw(columns));
        }
        int listRows = Math.max(1, (rows - lines.size() - HEADING_LINES) / 2);
        lines.add("");
        lines.addAll(draw(commands(window), Math.min(columns, COMMAND_COLUMNS), listRows));
        lines.add("");
        lines.addAll(sideBySide(keys, columns, listRows));
        return lines.stream()
                .limit(rows)
                .map(line -> cut(line.replaceAll("\\p{Cc}", "?"), columns).stripTrailing())
                .toList();
    }

    private List<String> heading(ServerInfo info) {
        Duration uptime = Duration.ofSeconds((long) info.number("uptime_in_seconds"));
        double limit = info.number("maxmemory");
        return List.of(
                "%s at %s, %s, up %dd %02d:%02d:%02d"
                        .formatted(
                                info.product(),
                                address,
                                info.text("role").equals("slave") ? "replica" : "primary",
                                uptime.toDays(),
                                uptime.toHoursPart(),
                                uptime.toMinutesPart(),
                                uptime.toSecondsPart()),
                "%s keys, %s clients (%s blocked), %s resident, %s"
                        .formatted(
                                Units.count((double) info.keys()),
                                Units.count(info.number("connected_clients")),
                                Units.count(info.number("blocked_clients")),
                                Units.bytes(info.number("used_memory_rss")),
                                limit > 0 ? "limit " + Units.bytes(limit) : "no limit"),
                "");
    }

    private static Ranking commands(Window window) {
        String figures = COMMAND_FIGURES.formatted("Calls/s", "Mean", "p99 since start");
        return new Ranking(
                line("Command", figures, COMMAND_COLUMNS),
                window.commands().stream()
                        .map(command -> new Ranking.Row(
                                command.name(),
                                COMMAND_FIGURES.formatted(
                                        Units.count(command.rate()),
                                        Units.time(command.meanMicros() / 1e6),
                                        Units.time(command.p99Micros() / 1e6))))
                        .toList());
    }

    private static List<String> sideBySide(List<Ranking> rankings, int columns, int rows) {
        List<String> lines = new ArrayList<>();
        for (int place = 0; place < rankings.size(); place++) {
            int share = (columns + GAP) / rankings.size();
            List<String> part = draw(rankings.get(place), share - GAP, rows);
            for (int row = 0; row < part.size(); row++) {
                if (row == lines.size()) {
                    lines.add("");
                }
                lines.set(
                        row,
                        lines.get(row)
                                + " ".repeat(place * share - lines.get(row).length())
                                + part.get(row));
            }
        }
        return lines;
    }

    private static List<String> draw(Ranking ranking, int columns, int rows) {
        List<String> lines = new ArrayList<>(List.of(cut(ranking.title(), columns)));
        ranking.rows().stream().limit(rows).forEach(row -> lines.add(line(row.name(), row.figures(), columns)));
        return lines;
    }

    private static String line(String name, String figures, int columns) {
        int room = Math.max(1, columns - figures.length() - 1);
        return cut(("%-" + room + "s %s").formatted(cut(name, room), figures), columns);
    }

    private static String cut(String text, int columns) {
        return text.length() <= columns ? text : columns <= 0 ? "" : text.substring(0, columns - 1) + "…";
    }
}
