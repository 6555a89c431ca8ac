package dev.cinnabar.commands.monitoring;

import static dev.cinnabar.commands.CommandFlag.ADMIN;
import static dev.cinnabar.commands.CommandFlag.LOADING;
import static dev.cinnabar.commands.CommandFlag.NOSCRIPT;
import static dev.cinnabar.commands.CommandFlag.STALE;

import dev.cinnabar.commands.Call;
import dev.cinnabar.commands.Command;
import dev.cinnabar.commands.Declaration;
import dev.cinnabar.commands.Declarations;
import dev.cinnabar.commands.Family;
import dev.cinnabar.commands.InfoSection;
import dev.cinnabar.commands.Server;
import dev.cinnabar.commands.Timing;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.config.Settings;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.CommandException;
import dev.cinnabar.resp.ReplyWriter;
import dev.cinnabar.stats.Histogram;
import dev.cinnabar.stats.LatencyEvents;
import dev.cinnabar.stats.LatencyEvents.History;
import dev.cinnabar.stats.LatencyEvents.Spike;
import java.math.BigDecimal;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** LATENCY, and the section of INFO that has each command's percentiles. */
final class LatencyCommands {
    /** As in Redis, the buckets that are called 1, 2, 4... microseconds end at powers of two of nanoseconds. */
    private static final long FIRST_BUCKET_NANOS = 1024;

    private final LatencyEvents events;
    private final Timing timing;

    private LatencyCommands(Workspace workspace) {
        events = workspace.server().latency();
        timing = Timing.of(workspace.server());
    }

    static void declare(Declarations all) {
        Family<LatencyCommands> family = all.family("server", LatencyCommands::new);
        family.container("latency").since("2.8.13").summary("Commands about delays.");
        family.help("latency").since("2.8.13");
        usual(family.add("latency|latest", 2, LatencyCommands::latest))
                .summary("Returns each event's latest and longest delay.");
        usual(family.add("latency|history", 3, LatencyCommands::history))
                .syntax("event")
                .summary("Returns an event's latest delays, with their times.");
        usual(family.add("latency|graph", 3, LatencyCommands::graph))
                .syntax("event")
                .summary("Draws an event's latest delays.");
        usual(family.add("latency|doctor", 2, LatencyCommands::doctor))
                .summary("Describes the recorded delays, with advice.");
        usual(family.add("latency|histogram", -2, LatencyCommands::histogram))
                .since("7.0.0")
                .syntax("[command]...")
                .summary("Returns how many calls of each command took less than 1, 2, 4... microseconds.");
        usual(family.add("latency|reset", -2, LatencyCommands::reset))
                .tips("request_policy:all_nodes", "response_policy:agg_sum")
                .syntax("[event]...")
                .summary("Forgets these events, or all.");
        all.info(InfoSection.LATENCYSTATS, LatencyCommands::percentiles);
    }

    private static Declaration usual(Declaration subcommand) {
        return subcommand
                .flags(ADMIN, NOSCRIPT, LOADING, STALE)
                .tips("nondeterministic_output", "request_policy:all_nodes", "response_policy:special")
                .since("2.8.13");
    }

    private void latest(Call call) {
        Map<String, History> all = events.all();
        ReplyWriter reply = call.reply();
        reply.array(all.size());
        all.forEach((event, history) -> {
            reply.array(4);
            reply.bulk(event);
            reply.integer(history.spikes().getLast().unixSeconds());
            reply.integer(history.spikes().getLast().millis());
            reply.integer(history.longestMillis());
        });
    }

    private void history(Call call) {
        History history = events.find(call.args().text(2));
        List<Spike> spikes = history == null ? List.of() : history.spikes();
        call.reply().array(spikes.size());
        for (Spike spike : spikes) {
            call.reply().array(2);
            call.reply().integer(spike.unixSeconds());
            call.reply().integer(spike.millis());
        }
    }

    private void graph(Call call) {
        String event = call.args().text(2);
        History history = events.find(event);
        if (history == null) {
            throw new CommandException("ERR No samples available for event '" + event + "'");
        }
        call.reply()
                .verbatim(
                        "txt", LatencyReports.graph(event, history, call.keys().now() / 1000));
    }

    private void doctor(Call call) {
        long threshold = call.server().config().get(Settings.LATENCY_MONITOR_THRESHOLD);
        call.reply().verbatim("txt", LatencyReports.diagnosis(events.all(), threshold));
    }

    private void reset(Call call) {
        Collection<String> names = call.args().count() == 2 ? events.all().keySet() : words(call.args());
        call.reply().integer(names.stream().filter(events::forget).count());
    }

    private void histogram(Call call) {
        Set<String> names = words(call.args()).stream()
                .map(name -> name.toLowerCase(Locale.ROOT))
                .collect(Collectors.toSet());
        Map<String, Histogram> found = new LinkedHashMap<>();
        for (Command command : call.server().commands().all()) {
            boolean wanted = names.isEmpty()
                    || names.contains(command.name())
                    || names.contains(command.name().split("\\|", 2)[0]);
            Histogram histogram = wanted ? timing.histogram(command) : null;
            if (histogram != null) {
                found.put(command.name(), histogram);
            }
        }
        call.reply().map(found.size());
        found.forEach((name, histogram) -> {
            call.reply().bulk(name);
            describe(histogram, call.reply());
        });
    }

    private static void describe(Histogram histogram, ReplyWriter reply) {
        long calls = histogram.count();
        reply.map(2);
        reply.bulk("calls");
        reply.integer(calls);
        reply.bulk("histogram_usec");
        int opened = reply.open();
        int buckets = 0;
        for (long limit = FIRST_BUCKET_NANOS, shown = 0; shown < calls; limit *= 2) {
            long below = histogram.countBelow(limit);
            if (below > shown) {
                reply.integer(limit / 1000);
                reply.integer(below);
                shown = below;
                buckets++;
            }
        }
        reply.closeMap(opened, buckets);
    }

    private static List<String> words(Arguments args) {
        return IntStream.range(2, args.count()).mapToObj(args::text).toList();
    }

    private static void percentiles(Server server, InfoSection.Fields fields) {
        if (!server.config().get(Settings.LATENCY_TRACKING)) {
            return;
        }
        List<String> percents = server.config().get(Settings.LATENCY_TRACKING_INFO_PERCENTILES);
        Timing timing = Timing.of(server);
        for (Command command : server.commands().all()) {
            Histogram histogram = timing.histogram(command);
            if (histogram != null) {
                fields.put(
                        "latency_percentiles_usec_" + command.name(),
                        percents.stream()
                                .map(percent -> "p" + percent + "="
                                        + BigDecimal.valueOf(histogram.percentileNanos(Double.parseDouble(percent)), 3))
                                .collect(Collectors.joining(",")));
            }
        }
    }
}
