package dev.cinnabar.commands.server;

import dev.cinnabar.commands.Command;
import dev.cinnabar.commands.Declarations;
import dev.cinnabar.commands.InfoSection;
import dev.cinnabar.commands.InfoSection.Fields;
import dev.cinnabar.commands.Server;
import dev.cinnabar.stats.CommandCounter;
import dev.cinnabar.stats.Counter;
import dev.cinnabar.stats.Statistics;
import dev.cinnabar.stats.Trends;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;

/** The sections of INFO that count what clients have done. */
final class TrafficFigures {
    private static final Set<Counter> IN_OTHER_SECTIONS =
            EnumSet.of(Counter.LAZYFREED_OBJECTS, Counter.RDB_CHANGES_SINCE_LAST_SAVE);

    private TrafficFigures() {}

    static void declare(Declarations all) {
        all.info(InfoSection.STATS, (server, fields) -> stats(server.statistics(), fields));
        all.info(InfoSection.COMMANDSTATS, TrafficFigures::commands);
        all.info(InfoSection.ERRORSTATS, (server, fields) -> errors(server.statistics(), fields));
    }

    private static void stats(Statistics statistics, Fields fields) {
        Trends.Rates rates = statistics.trends().rates();
        fields.put("total_commands_processed", statistics.totalCommands());
        fields.put("instantaneous_ops_per_sec", Math.round(rates.commands()));
        fields.put("instantaneous_input_kbps", InfoCommand.twoDecimals(rates.inputBytes() / 1024));
        fields.put("instantaneous_output_kbps", InfoCommand.twoDecimals(rates.outputBytes() / 1024));
        for (Counter counter : Counter.values()) {
            if (!IN_OTHER_SECTIONS.contains(counter)) {
                fields.put(counter.name().toLowerCase(Locale.ROOT), statistics.total(counter));
            }
        }
        fields.put("total_forks", 0);
    }

    private static void commands(Server server, Fields fields) {
        Statistics statistics = server.statistics();
        for (Command command : server.commands().all()) {
            long calls = statistics.total(command.id(), CommandCounter.CALLS);
            long rejected = statistics.total(command.id(), CommandCounter.REJECTED_CALLS);
            if (calls > 0 || rejected > 0) {
                long nanos = statistics.total(command.id(), CommandCounter.NANOS);
                fields.put(
                        "cmdstat_" + command.name(),
                        "calls=" + calls + ",usec=" + nanos / 1000
                                + ",usec_per_call=" + InfoCommand.twoDecimals(calls == 0 ? 0 : nanos / 1000.0 / calls)
                                + ",rejected_calls=" + rejected
                                + ",failed_calls=" + statistics.total(command.id(), CommandCounter.FAILED_CALLS));
            }
        }
    }

    /** Scripts choose their own codes, which must not break the format. */
    private static void errors(Statistics statistics, Fields fields) {
        statistics
                .errorsByCode()
                .forEach(
                        (code, count) -> fields.put("errorstat_" + code.replaceAll("[#:\r\n]", "_"), "count=" + count));
    }
}
