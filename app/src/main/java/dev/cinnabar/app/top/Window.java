package dev.cinnabar.app.top;

import dev.cinnabar.app.client.ServerInfo;
import java.util.Comparator;
import java.util.List;

/**
 * What a server did between two looks at INFO. The only request of our own in it is the first of those.
 *
 * @param pingSeconds a round trip just after it
 */
record Window(ServerInfo before, ServerInfo after, double seconds, double pingSeconds) {
    /** The percentile is for the server's whole life. */
    record Command(String name, double rate, double meanMicros, double p99Micros) {}

    private static final String STATISTICS = "cmdstat_";

    double rate(String counter) {
        return growth(counter) / seconds;
    }

    double requestRate() {
        return Math.max(0, growth("total_commands_processed") - 1) / seconds;
    }

    /** In cores. */
    double cpuShare() {
        return Math.max(0, after.cpuSeconds() - before.cpuSeconds()) / seconds;
    }

    double hitShare() {
        return growth("keyspace_hits") / (growth("keyspace_hits") + growth("keyspace_misses"));
    }

    /** The server's own time for a request. */
    double meanSeconds() {
        List<Command> commands = commands().stream()
                .filter(command -> !command.name.equals("info"))
                .toList();
        return commands.stream()
                        .mapToDouble(command -> command.rate * command.meanMicros / 1e6)
                        .sum()
                / commands.stream().mapToDouble(Command::rate).sum();
    }

    /** Those that ran, with the most frequent first. */
    List<Command> commands() {
        return after.namesAfter(STATISTICS).stream()
                .map(this::command)
                .filter(command -> command.rate > 0)
                .sorted(Comparator.comparingDouble(Command::rate).reversed())
                .toList();
    }

    private Command command(String name) {
        double calls = growth(STATISTICS + name, "calls");
        return new Command(
                name,
                (name.equals("info") ? calls - 1 : calls) / seconds,
                growth(STATISTICS + name, "usec") / calls,
                after.number("latency_percentiles_usec_" + name, "p99"));
    }

    /** Counters can be reset. */
    private double growth(String counter) {
        return Math.max(0, after.number(counter) - before.number(counter));
    }

    /** A command has no line until it has run. */
    private double growth(String line, String part) {
        return after.number(line, part) - (before.text(line).isEmpty() ? 0 : before.number(line, part));
    }
}
