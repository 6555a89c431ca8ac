package dev.cinnabar.app.bench;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.cinnabar.app.client.ServerInfo;
import dev.cinnabar.app.client.Target;
import dev.cinnabar.app.client.ToolException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;

/** A server. It must start empty, since it is emptied again and again. */
final class Contender implements AutoCloseable {
    /** What one stretch of load achieved. */
    record Sample(long requests, double cpuSeconds) {
        double rate() {
            return requests / cpuSeconds;
        }
    }

    static final int MOST_BATCH_COMMANDS = 256;
    private static final long SHORT_BATCH_NANOS = 2_000_000;
    private static final long NAP_NANOS = 20_000_000;
    private static final int MOST_NAPS = 100;
    private static final double IDLE_SHARE = 0.25;

    private final Share server;
    private final Pipeline connection;
    private final int pipeline;
    private final List<Pipeline> subscribers = new ArrayList<>();
    private final Map<String, byte[]> kept = new HashMap<>();
    private Draw draw;
    private List<String> gauges = List.of();
    private List<String> readings = List.of();

    Contender(Target target, int pipeline) {
        this.pipeline = pipeline;
        server = Share.whole(target);
        draw = newDraw(1);
        connection = new Pipeline(target);
        connection.requireEmptyServer();
    }

    String name() {
        return new ServerInfo(connection.ask("INFO server")).product().split(" ", -1)[0];
    }

    /** Replaces the data with the family's, which is the same on every server. */
    void load(Family family, long elements) {
        empty();
        draw = newDraw(elements);
        for (Template fill : family.fills()) {
            draw.fill(fill, connection, 0, elements);
        }
        for (Template setup : family.setups()) {
            draw.put(setup, connection, 1);
            connection.exchange(0);
        }
        for (String keep : family.keeps()) {
            String[] halves = keep.split(" ", 2);
            kept.put(halves[0], connection.ask(halves[1]).getBytes(ISO_8859_1));
        }
        for (String audience : family.audiences()) {
            String[] halves = audience.split(" ", 2);
            subscribe(halves[0], Integer.parseInt(halves[1]));
        }
        gauges = family.gauges();
        readings = readGauges();
    }

    /** Runs a row at least once, for at least this long, and until the server's clock has moved. */
    Sample measure(Template row, Duration duration) {
        double before = cpuSeconds();
        long requests = 0;
        double used;
        do {
            requests += drive(row, duration);
            used = cpuSeconds() - before;
        } while (used <= 0);
        checkGauges();
        return new Sample(requests, used);
    }

    void checkGauges() {
        List<String> now = readGauges();
        if (!now.equals(readings)) {
            throw new ToolException(
                    "%s went from %s to %s on %s".formatted(gauges, readings, now, connection.address()));
        }
    }

    /** Waits a while for the server to fall idle, so that no sample pays for compiling an earlier row's code. */
    void settle() {
        for (int nap = 0; nap < MOST_NAPS; nap++) {
            double before = cpuSeconds();
            LockSupport.parkNanos(NAP_NANOS);
            if (cpuSeconds() - before < IDLE_SHARE * NAP_NANOS / 1e9) {
                return;
            }
        }
    }

    @Override
    public void close() {
        try (connection) {
            empty();
        }
    }

    /** Batches double while they are quick. At full depth, one is on its way while the server works on another. */
    long drive(Template row, Duration duration) {
        long requests = 0;
        int repeats = 1;
        long now = System.nanoTime();
        long deadline = now + duration.toNanos();
        do {
            long began = now;
            int commands = repeats * row.commandCount();
            draw.put(row, connection, repeats);
            connection.exchange(repeats == 1 || pipeline < MOST_BATCH_COMMANDS ? 0 : commands);
            requests += commands;
            now = System.nanoTime();
            if (now - began < SHORT_BATCH_NANOS && 2 * commands <= pipeline) {
                repeats *= 2;
            }
        } while (now < deadline);
        connection.exchange(0);
        return requests;
    }

    private Draw newDraw(long elements) {
        return new Draw(new Draw.Stock("", elements, kept), server, 0);
    }

    private void subscribe(String channel, int count) {
        for (int i = 0; i < count; i++) {
            subscribers.add(new Pipeline(server.target()));
            subscribers.getLast().ask("SUBSCRIBE " + channel);
            subscribers.getLast().ignoreInput();
        }
    }

    private List<String> readGauges() {
        List<String> replies = new ArrayList<>();
        for (String gauge : gauges) {
            replies.add(connection.ask(gauge));
        }
        return replies;
    }

    /** Waits for values that are freed in the background, so that the row that dropped them pays. */
    private double cpuSeconds() {
        ServerInfo info;
        do {
            info = new ServerInfo(connection.ask("INFO memory cpu"));
        } while (connection.figure(info, "lazyfree_pending_objects") > 0);
        return connection.figure(info, "used_cpu_sys") + connection.figure(info, "used_cpu_user");
    }

    private void empty() {
        while (!subscribers.isEmpty()) {
            subscribers.removeLast().close();
        }
        kept.clear();
        connection.ask("FLUSHALL SYNC");
    }
}
