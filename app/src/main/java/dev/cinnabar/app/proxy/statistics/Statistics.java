package dev.cinnabar.app.proxy.statistics;

import static dev.cinnabar.metrics.Exposition.label;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.cinnabar.app.proxy.core.Backend;
import dev.cinnabar.app.proxy.core.Pool;
import dev.cinnabar.app.proxy.core.Proxy;
import dev.cinnabar.commands.Versions;
import dev.cinnabar.metrics.Exposition;
import java.io.IOException;
import java.io.StringWriter;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.time.Instant;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;

/** Reads a proxy's counts, on any thread and without the help of its loops. */
public final class Statistics {
    private final Proxy proxy;
    private final long startNanos = System.nanoTime();

    public Statistics(Proxy proxy) {
        this.proxy = proxy;
    }

    public static String describe() {
        return "pool stats:\n" + describe(Statistic.OF_POOL) + "\nserver stats:\n" + describe(Statistic.OF_SERVER);
    }

    /** One line. The service is "nutcracker", as collectors look for that. */
    public String toJson() throws IOException {
        StringWriter text = new StringWriter();
        try (JsonGenerator json = new JsonFactory().createGenerator(text)) {
            json.writeStartObject();
            json.writeStringField("service", "nutcracker");
            json.writeStringField("source", hostName());
            json.writeStringField("version", Versions.CINNABAR);
            json.writeNumberField("uptime", uptimeSeconds());
            json.writeNumberField("timestamp", Instant.now().getEpochSecond());
            json.writeNumberField("total_connections", sum(pool -> pool.counts().get(Pool.Count.CLIENTS_ACCEPTED)));
            json.writeNumberField("curr_connections", sum(Statistics::openConnections));
            for (Pool pool : proxy.pools()) {
                json.writeObjectFieldStart(pool.name());
                writeFields(json, Statistic.OF_POOL, pool);
                for (Backend server : pool.backends()) {
                    json.writeObjectFieldStart(server.name());
                    writeFields(json, Statistic.OF_SERVER, server);
                    json.writeEndObject();
                }
                json.writeEndObject();
            }
            json.writeEndObject();
        }
        return text + "\n";
    }

    public String toPrometheus() {
        Exposition text = new Exposition("cinnabar_proxy_");
        text.declare("uptime_seconds", "gauge", "Seconds since the start.");
        text.sample("uptime_seconds", "", uptimeSeconds());
        List<Pool> pools = proxy.pools();
        for (Statistic<Pool> statistic : Statistic.OF_POOL) {
            declare(text, statistic);
            pools.forEach(pool -> text.sample(statistic.metric(), label("pool", pool.name()), statistic.read(pool)));
        }
        for (Statistic<Backend> statistic : Statistic.OF_SERVER) {
            declare(text, statistic);
            for (Pool pool : pools) {
                for (Backend server : pool.backends()) {
                    String labels = label("pool", pool.name()) + "," + label("server", server.name());
                    text.sample(statistic.metric(), labels, statistic.read(server));
                }
            }
        }
        return text.toString();
    }

    private static <T> String describe(List<Statistic<T>> statistics) {
        return statistics.stream()
                .map(statistic -> "  %-20s%s\n".formatted(statistic.name(), statistic.help()))
                .collect(Collectors.joining());
    }

    private static void declare(Exposition text, Statistic<?> statistic) {
        text.declare(statistic.metric(), statistic.metric().endsWith("_total") ? "counter" : "gauge", statistic.help());
    }

    private static <T> void writeFields(JsonGenerator json, List<Statistic<T>> statistics, T subject)
            throws IOException {
        for (Statistic<T> statistic : statistics) {
            json.writeNumberField(statistic.name(), statistic.read(subject));
        }
    }

    private static long openConnections(Pool pool) {
        return pool.counts().get(Pool.Count.CLIENT_CONNECTIONS)
                + pool.backends().stream()
                        .mapToLong(server -> server.counts().get(Backend.Count.SERVER_CONNECTIONS))
                        .sum();
    }

    private static String hostName() {
        try {
            return InetAddress.getLocalHost().getHostName();
        } catch (UnknownHostException e) {
            return "localhost";
        }
    }

    private long sum(ToLongFunction<Pool> count) {
        return proxy.pools().stream().mapToLong(count).sum();
    }

    private long uptimeSeconds() {
        return NANOSECONDS.toSeconds(System.nanoTime() - startNanos);
    }
}
