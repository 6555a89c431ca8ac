package dev.cinnabar.bench;

import java.util.Locale;

/** One row at one size: the best rate so far of each of the two servers. */
final class Result {
    private final String family;
    private final Template row;
    private final long size;
    private final double[] rates = new double[2];
    private final double[] cpuSeconds = new double[2];

    Result(String family, Template row, long size) {
        this.family = family;
        this.row = row;
        this.size = size;
    }

    static String header(String first, String second) {
        return "| Ratio | Family | Elements | Commands | %s | %s |%n|--:|---|--:|---|--:|--:|".formatted(first, second);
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

    double ratio() {
        return rates[0] / rates[1];
    }

    /** A line of the Markdown table. */
    @Override
    public String toString() {
        return String.format(
                Locale.ROOT,
                "| %.2f | %s | %,d | `%s` | %s | %s |",
                ratio(),
                family,
                size,
                row,
                format(rates[0]),
                format(rates[1]));
    }

    private static String format(double rate) {
        return String.format(Locale.ROOT, rate < 100 ? "%.1f" : "%,.0f", rate);
    }
}
