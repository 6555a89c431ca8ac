package dev.cinnabar.app.bench;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** One row at one size: the best rate so far of each server. */
final class Result {
    private final String family;
    private final Template row;
    private final long size;
    private final double[] rates;
    private final double[] cpuSeconds;

    Result(String family, Template row, long size, int servers) {
        rates = new double[servers];
        cpuSeconds = new double[servers];
        this.family = family;
        this.row = row;
        this.size = size;
    }

    static String header(List<String> servers) {
        return "| Ratio | Family | Elements | Commands | " + String.join(" | ", servers) + " |\n|--:|---|--:|---|"
                + "--:|".repeat(servers.size());
    }

    Template row() {
        return row;
    }

    void add(int server, Contender.Sample sample) {
        rates[server] = Math.max(rates[server], sample.rate());
        cpuSeconds[server] += sample.cpuSeconds();
    }

    double cpuSeconds(int server) {
        return cpuSeconds[server];
    }

    /** The first server to the best of the others; NaN if there are none. */
    double ratio() {
        return rates[0] / Arrays.stream(rates).skip(1).max().orElse(Double.NaN);
    }

    /** A line of the Markdown table. */
    @Override
    public String toString() {
        return String.format(
                Locale.ROOT,
                "| %s | %s | %,d | `%s` | %s |",
                Table.figure("%.2f", ratio()),
                family,
                size,
                row,
                Arrays.stream(rates).mapToObj(Result::format).collect(Collectors.joining(" | ")));
    }

    private static String format(double rate) {
        return Table.figure(rate < 100 ? "%.1f" : "%,.0f", rate);
    }
}
