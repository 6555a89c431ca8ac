package dev.cinnabar.bench;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One of the two servers. It must start empty, since it is emptied again and again. */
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

    private final Connection connection;
    private final int pipeline;
    private final List<Connection> subscribers = new ArrayList<>();
    private final Map<String, byte[]> kept = new HashMap<>();
    private SplittableRandom random = new SplittableRandom(0);
    private long size;
    private long serial;
    private List<String> gauges = List.of();
    private List<String> readings = List.of();

    Contender(int port, int pipeline) throws IOException {
        this.pipeline = pipeline;
        connection = new Connection(port);
        connection.requireEmptyServer();
    }

    String name() throws IOException {
        Matcher version = Pattern.compile("(cinnabar|valkey)_version:(\\S+)").matcher(connection.ask("INFO server"));
        return version.find()
                ? Character.toUpperCase(version.group(1).charAt(0))
                        + version.group(1).substring(1)
                : "Redis";
    }

    /** Replaces the data with the family's, which is the same on every server. */
    void load(Family family, long elements) throws IOException {
        empty();
        random = new SplittableRandom(0);
        size = elements;
        serial = elements;
        for (Template fill : family.fills()) {
            for (long element = 0; element < size; element++) {
                fill.put(connection, values(element, element));
                if (element % MOST_BATCH_COMMANDS == 0) {
                    connection.exchange(MOST_BATCH_COMMANDS);
                }
            }
            connection.exchange(0);
        }
        for (Template setup : family.setups()) {
            put(setup, 1);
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
    Sample measure(Template row, Duration duration) throws IOException {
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

    void checkGauges() throws IOException {
        List<String> now = readGauges();
        if (!now.equals(readings)) {
            throw new BenchException(
                    "%s went from %s to %s on port %d".formatted(gauges, readings, now, connection.port()));
        }
    }

    /** Waits a while for the server to fall idle, so that no sample pays for compiling an earlier row's code. */
    void settle() throws IOException {
        for (int nap = 0; nap < MOST_NAPS; nap++) {
            double before = cpuSeconds();
            LockSupport.parkNanos(NAP_NANOS);
            if (cpuSeconds() - before < IDLE_SHARE * NAP_NANOS / 1e9) {
                return;
            }
        }
    }

    @Override
    public void close() throws IOException {
        try (connection) {
            empty();
        }
    }

    /** Batches double while they are quick. At full depth, one is on its way while the server works on another. */
    long drive(Template row, Duration duration) throws IOException {
        long requests = 0;
        int repeats = 1;
        long now = System.nanoTime();
        long deadline = now + duration.toNanos();
        do {
            long began = now;
            int commands = repeats * row.commandCount();
            put(row, repeats);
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

    private void put(Template row, int repeats) throws IOException {
        for (int i = 0; i < repeats; i++) {
            row.put(connection, values(random.nextLong(size), serial++));
        }
    }

    private Template.Values values(long element, long run) {
        return new Template.Values(size, element, run, random, name -> {
            byte[] reply = kept.get(name);
            if (reply == null) {
                throw new BenchException("nothing is kept as " + name);
            }
            return reply;
        });
    }

    private void subscribe(String channel, int count) throws IOException {
        for (int i = 0; i < count; i++) {
            subscribers.add(new Connection(connection.port()));
            subscribers.getLast().ask("SUBSCRIBE " + channel);
            subscribers.getLast().ignoreInput();
        }
    }

    private List<String> readGauges() throws IOException {
        List<String> replies = new ArrayList<>();
        for (String gauge : gauges) {
            replies.add(connection.ask(gauge));
        }
        return replies;
    }

    /** Waits for values that are freed in the background, so that the row that dropped them pays. */
    private double cpuSeconds() throws IOException {
        String info;
        do {
            info = connection.ask("INFO memory cpu");
        } while (connection.field(info, "lazyfree_pending_objects") > 0);
        return connection.field(info, "used_cpu_sys") + connection.field(info, "used_cpu_user");
    }

    private void empty() throws IOException {
        while (!subscribers.isEmpty()) {
            subscribers.removeLast().close();
        }
        kept.clear();
        connection.ask("FLUSHALL SYNC");
    }
}
