package dev.cinnabar.metrics;

import static dev.cinnabar.metrics.Exposition.label;

import dev.cinnabar.commands.Command;
import dev.cinnabar.commands.InfoSection;
import dev.cinnabar.commands.Server;
import dev.cinnabar.commands.Timing;
import dev.cinnabar.stats.CommandCounter;
import dev.cinnabar.stats.Histogram;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One reading of all metrics, as text. It takes no lock that commands hold for long. */
final class Scrape {
    private static final String DURATIONS = "commands_latencies_usec";
    private static final long LAST_BUCKET_MICROS = 1 << 20;
    private static final List<InfoSection> PLAIN_SECTIONS = List.of(
            InfoSection.SERVER,
            InfoSection.CLIENTS,
            InfoSection.MEMORY,
            InfoSection.PERSISTENCE,
            InfoSection.STATS,
            InfoSection.REPLICATION,
            InfoSection.CPU);

    private final Server server;
    private final Exposition text = new Exposition("redis_");

    private Scrape(Server server) {
        this.server = server;
    }

    static String of(Server server) {
        Scrape scrape = new Scrape(server);
        scrape.addPlain();
        scrape.addLabelled(InfoSection.KEYSPACE, "", "db", Metric.OF_DATABASE);
        scrape.addLabelled(InfoSection.COMMANDSTATS, "cmdstat_", "cmd", Metric.OF_COMMAND);
        scrape.addLabelled(InfoSection.ERRORSTATS, "errorstat_", "err", Metric.OF_ERROR);
        scrape.addDurations();
        scrape.addSpikes();
        return scrape.text.toString();
    }

    private void addPlain() {
        Map<String, String> fields = new HashMap<>();
        PLAIN_SECTIONS.forEach(section -> fields.putAll(section.read(server)));
        text.declare("up", "gauge", "Always 1.");
        text.sample("up", "", 1);
        text.declare("instance_info", "gauge", "Always 1; the labels say what the server is.");
        text.sample(
                "instance_info",
                Stream.of("redis_version", "cinnabar_version", "redis_mode", "role", "maxmemory_policy")
                        .map(field -> label(field, fields.getOrDefault(field, "")))
                        .collect(Collectors.joining(",")),
                1);
        for (Metric metric : Metric.PLAIN) {
            String value = fields.get(metric.field());
            if (value != null) {
                text.declare(metric.name(), metric.type(), metric.help());
                text.sample(metric.name(), "", metric.number(value));
            }
        }
    }

    /** For a section of fields such as {@code cmdstat_get:calls=1,usec=2}. */
    private void addLabelled(InfoSection section, String prefix, String label, List<Metric> metrics) {
        Map<String, String> fields = section.read(server);
        for (Metric metric : metrics) {
            text.declare(metric.name(), metric.type(), metric.help());
            fields.forEach((field, parts) -> {
                for (String part : parts.split(",", -1)) {
                    if (part.startsWith(metric.field() + "=")) {
                        String value = part.substring(metric.field().length() + 1);
                        text.sample(
                                metric.name(), label(label, field.substring(prefix.length())), metric.number(value));
                    }
                }
            });
        }
    }

    private void addDurations() {
        text.declare(DURATIONS, "histogram", "Microseconds that calls of the command took.");
        Timing timing = Timing.of(server);
        for (Command command : server.commands().all()) {
            Histogram histogram = timing.histogram(command);
            if (histogram != null) {
                String name = label("cmd", command.name());
                for (long micros = 1; micros <= LAST_BUCKET_MICROS; micros *= 4) {
                    text.sample(
                            DURATIONS + "_bucket",
                            name + "," + label("le", micros),
                            histogram.countBelow(1000 * micros));
                }
                text.sample(DURATIONS + "_bucket", name + "," + label("le", "+Inf"), histogram.count());
                text.sample(
                        DURATIONS + "_sum", name, server.statistics().total(command.id(), CommandCounter.NANOS) / 1000);
                text.sample(DURATIONS + "_count", name, histogram.count());
            }
        }
    }

    private void addSpikes() {
        String name = "latency_spike_duration_seconds";
        text.declare(name, "gauge", "The latest delay that LATENCY recorded for the event.");
        server.latency()
                .all()
                .forEach((event, history) -> text.sample(
                        name,
                        label("event_name", event),
                        history.spikes().getLast().millis() / 1000.0));
    }
}
