package dev.cinnabar.bench;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.cinnabar.app.bench.Pipeline;
import dev.cinnabar.app.client.ServerInfo;
import dev.cinnabar.app.client.ToolException;
import java.io.PrintStream;
import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongFunction;

/** Shows how well one server uses its {@code maxmemory}. See {@code docs/memory.md}. */
public final class MemoryBench {
    private static final String USAGE = """
            Usage: java -cp cinnabar-bench.jar dev.cinnabar.bench.MemoryBench PORT WORKLOAD SIZE
              PORT      an empty server on loopback, with the limit and policy to be tried
              zipf      the hit rate of a cache in front of SIZE keys of 100 bytes
              scans     the same, with scans over other keys
              sizes     resident memory while SIZE megabytes each of 70 B, 900 B, 200 B and 30 KB values are written
              thinning  resident memory while collections of SIZE elements lose nine in ten""";

    private static final int BATCH = 250;
    private static final int BATCHES_PER_LOOK = 16;

    /** LRU goes by whole seconds, so servers can be compared only at one pace. */
    private static final long NANOS_PER_REQUEST = 2500;

    private static final int REQUESTS_PER_KEY = 2;
    private static final String VALUE = "v".repeat(100);
    private static final List<Integer> VALUE_SIZES = List.of(70, 900, 200, 30_000);
    private static final int BYTES_BESIDE_VALUE = 30;
    private static final int KEPT_SHARE = 10;

    private final Pipeline connection;
    private final PrintStream out;
    private final Duration rest;
    private long peakBytes;

    MemoryBench(Pipeline connection, PrintStream out, Duration rest) {
        this.connection = connection;
        this.out = out;
        this.rest = rest;
    }

    public static void main(String[] arguments) {
        try {
            if (!String.join(" ", arguments).matches("\\d{1,5} \\w+ [1-9]\\d{0,11}")) {
                throw new ToolException(USAGE);
            }
            try (Pipeline connection = Servers.connect(Integer.parseInt(arguments[0]))) {
                new MemoryBench(connection, System.out, Duration.ofSeconds(10))
                        .run(arguments[1], Long.parseLong(arguments[2]));
            }
        } catch (ToolException | IllegalArgumentException e) {
            System.err.println("Cannot measure: " + e.getMessage());
            System.exit(2);
        }
    }

    void run(String workload, long size) {
        connection.requireEmptyServer();
        switch (workload) {
            case "zipf" -> cache(Trace.zipf(size), REQUESTS_PER_KEY * size);
            case "scans" -> cache(Trace.withScans(size), REQUESTS_PER_KEY * size);
            case "sizes" -> shiftSizes(size << 20);
            case "thinning" -> thinOut(size);
            default -> throw new ToolException(USAGE);
        }
    }

    /** Reads each key, and writes it if it is missing. The first half of the trace only warms the cache. */
    private void cache(Trace trace, long requests) {
        String[] keys = new String[BATCH];
        long counted = 0;
        long misses = 0;
        long start = System.nanoTime();
        for (long done = 0; done < requests; done += BATCH) {
            for (int i = 0; i < BATCH; i++) {
                keys[i] = key(trace.next());
                put("GET", keys[i]);
            }
            BitSet missing = connection.exchangeForNulls();
            for (int i = missing.nextSetBit(0); i >= 0; i = missing.nextSetBit(i + 1)) {
                put("SET", keys[i], VALUE);
            }
            connection.exchange(0);
            if (2 * done >= requests) {
                counted += BATCH;
                misses += missing.cardinality();
            }
            LockSupport.parkNanos(start + done * NANOS_PER_REQUEST - System.nanoTime());
        }
        report("hit rate %.2f%% in %.0f s"
                .formatted(
                        100 - 100.0 * (double) misses / (double) counted, (double) (System.nanoTime() - start) / 1e9));
    }

    private void shiftSizes(long bytesOfEach) {
        for (int size : VALUE_SIZES) {
            String value = "v".repeat(size);
            send(bytesOfEach / (size + BYTES_BESIDE_VALUE), i -> new String[] {"SET", size + key(i), value});
            report(size + " B values");
        }
        connection.ask("FLUSHALL");
        restAndReport("after FLUSHALL");
    }

    private void thinOut(long elements) {
        send(elements, i -> new String[] {"HSET", "hash", key(i), VALUE});
        send(elements, i -> new String[] {"SADD", "set", key(i) + VALUE});
        send(elements, i -> new String[] {"ZADD", "sorted", Long.toString(i), key(i) + VALUE});
        // A list or a stream gives its memory up in blocks, so ten of each are interleaved, and nine of those go.
        send(elements, i -> new String[] {"RPUSH", "list" + i % KEPT_SHARE, VALUE});
        send(elements, i -> new String[] {"XADD", "stream" + i % KEPT_SHARE, "*", "field", VALUE});
        report("filled");
        long removed = elements / KEPT_SHARE * (KEPT_SHARE - 1);
        send(removed, i -> new String[] {"HDEL", "hash", key(notKept(i))});
        send(removed, i -> new String[] {"SREM", "set", key(notKept(i)) + VALUE});
        send(removed, i -> new String[] {"ZREM", "sorted", key(notKept(i)) + VALUE});
        send(KEPT_SHARE - 1, i -> new String[] {"DEL", "list" + i, "stream" + i});
        restAndReport("thinned out");
    }

    private static long notKept(long index) {
        return index + index / (KEPT_SHARE - 1) + 1;
    }

    private void send(long count, LongFunction<String[]> request) {
        for (long i = 0; i < count; i++) {
            put(request.apply(i));
            if (i % BATCH == 0) {
                connection.exchange(BATCH);
            }
            if (i % (BATCH * BATCHES_PER_LOOK) == 0) {
                connection.exchange(0);
                residentBytes();
            }
        }
        connection.exchange(0);
    }

    private void put(String... words) {
        connection.beginCommand(words.length);
        for (String word : words) {
            connection.putWord(word.getBytes(ISO_8859_1), word.length());
        }
    }

    private void restAndReport(String what) {
        LockSupport.parkNanos(rest.toNanos());
        report(rest.toSeconds() + " s " + what);
    }

    private void report(String what) {
        long resident = residentBytes();
        out.printf(
                "%s: %s keys, %d MiB used, %d MiB resident, %d MiB at the peak%n",
                what, connection.ask("DBSIZE"), memoryFigure("used_memory") >> 20, resident >> 20, peakBytes >> 20);
    }

    private long residentBytes() {
        long bytes = memoryFigure("used_memory_rss");
        peakBytes = Math.max(peakBytes, bytes);
        return bytes;
    }

    private long memoryFigure(String name) {
        return (long) connection.figure(new ServerInfo(connection.ask("INFO memory")), name);
    }

    /** Always 16 bytes. */
    private static String key(long number) {
        return "key" + (1_000_000_000_000L + number);
    }
}
