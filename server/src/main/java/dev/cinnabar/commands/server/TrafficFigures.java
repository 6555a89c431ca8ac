package dev.cinnabar.commands.server;

import dev.cinnabar.commands.Command;
import dev.cinnabar.commands.Declarations;
import dev.cinnabar.commands.InfoSection;
import dev.cinnabar.commands.InfoSection.Fields;
import dev.cinnabar.commands.Server;
import dev.cinnabar.commands.Timing;
import dev.cinnabar.config.Settings;
import dev.cinnabar.stats.CommandCounter;
import dev.cinnabar.stats.Counter;
import dev.cinnabar.stats.SlowLog;
import dev.cinnabar.stats.Statistics;
import dev.cinnabar.stats.Trends;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.LongSummaryStatistics;
import java.util.Set;

/** The sections of INFO that count what clients have done. */
final class TrafficFigures {
    private static final Set<Counter> IN_OTHER_SECTIONS = EnumSet.of(
            Counter.LAZYFREED_OBJECTS, Counter.AOF_REWRITES, Counter.RDB_SAVES, Counter.RDB_CHANGES_SINCE_LAST_SAVE);

    /** Tools expect these, though there is no fork, and expiry neither guesses nor gives up. */
    private static final List<String> NEVER_HAPPEN =
            List.of("total_forks", "latest_fork_usec", "expired_time_cap_reached_count");

    private TrafficFigures() {}

    static void declare(Declarations all) {
        all.info(InfoSection.STATS, (server, fields) -> stats(server.statistics(), fields));
        all.info(InfoSection.STATS, TrafficFigures::times);
        all.info(InfoSection.STATS, TrafficFigures::threads);
        all.info(InfoSection.STATS, (_, fields) -> NEVER_HAPPEN.forEach(name -> fields.put(name, 0)));
        all.info(InfoSection.COMMANDSTATS, TrafficFigures::commands);
        all.info(InfoSection.ERRORSTATS, (server, fields) -> errors(server.statistics(), fields));
    }

    private static void stats(Statistics statistics, Fields fields) {
        Trends trends = statistics.trends();
        fields.put("total_commands_processed", statistics.totalCommands());
        fields.put("instantaneous_ops_per_sec", Math.round(trends.commandsPerSecond()));
        fields.put(
                "instantaneous_input_kbps",
                InfoCommand.twoDecimals(trends.perSecond(Counter.TOTAL_NET_INPUT_BYTES) / 1024));
        fields.put(
                "instantaneous_output_kbps",
                InfoCommand.twoDecimals(trends.perSecond(Counter.TOTAL_NET_OUTPUT_BYTES) / 1024));
        for (Counter counter : Counter.values()) {
            if (!IN_OTHER_SECTIONS.contains(counter) && !counter.name().endsWith("_NANOS")) {
                fields.put(counter.name().toLowerCase(Locale.ROOT), statistics.total(counter));
            }
        }
    }

    private static void times(Server server, Fields fields) {
        Statistics statistics = server.statistics();
        double cycles = statistics.trends().perSecond(Counter.EVENTLOOP_CYCLES);
        double nanos = statistics.trends().perSecond(Counter.EVENTLOOP_NANOS);
        LongSummaryStatistics slow = Timing.of(server).slowLog().micros();
        fields.put("expire_cycle_cpu_milliseconds", statistics.total(Counter.EXPIRE_CYCLE_NANOS) / 1_000_000);
        fields.put("eventloop_duration_sum", statistics.total(Counter.EVENTLOOP_NANOS) / 1000);
        fields.put("eventloop_duration_cmd_sum", statistics.total(Counter.COMMAND_NANOS) / 1000);
        fields.put("instantaneous_eventloop_cycles_per_sec", Math.round(cycles));
        fields.put("instantaneous_eventloop_duration_usec", cycles == 0 ? 0 : Math.round(nanos / cycles / 1000));
        fields.put("slowlog_commands_count", slow.getCount());
        fields.put("slowlog_commands_time_ms_max", millis(Math.max(0, slow.getMax())));
        fields.put("slowlog_commands_time_ms_sum", millis(slow.getSum()));
    }

    /** With several loops there is no main thread, so all reads and writes are threaded ones. */
    private static void threads(Server server, Fields fields) {
        Statistics statistics = server.statistics();
        boolean threaded = server.config().get(Settings.IO_THREADS) > 1;
        fields.put("io_threaded_reads_processed", threaded ? statistics.total(Counter.TOTAL_READS_PROCESSED) : 0);
        fields.put("io_threaded_writes_processed", threaded ? statistics.total(Counter.TOTAL_WRITES_PROCESSED) : 0);
    }

    private static String slowCalls(LongSummaryStatistics micros) {
        return micros.getCount() == 0
                ? ""
                : ",slowlog_count=" + micros.getCount() + ",slowlog_time_ms_sum=" + millis(micros.getSum())
                        + ",slowlog_time_ms_max=" + millis(micros.getMax());
    }

    private static String millis(long micros) {
        return InfoCommand.twoDecimals(micros / 1000.0);
    }

    private static void commands(Server server, Fields fields) {
        SlowLog slowLog = Timing.of(server).slowLog();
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
                                + ",failed_calls=" + statistics.total(command.id(), CommandCounter.FAILED_CALLS)
                                + slowCalls(slowLog.micros(command.name())));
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
