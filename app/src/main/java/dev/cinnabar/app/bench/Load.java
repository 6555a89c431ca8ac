package dev.cinnabar.app.bench;

import dev.cinnabar.app.client.StopSignal;
import dev.cinnabar.app.client.ToolException;
import dev.cinnabar.stats.Histogram;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Connections to one venue, and the two ways to drive them. A load is driven in only one of them. */
public final class Load implements AutoCloseable {
    /** What a connection sends at once: so many runs of the template. */
    public record Batch(Template template, int repeats, Draw.Stock stock) {
        public int requests() {
            return repeats * template.commandCount();
        }
    }

    /** A sleep ends this much too late, which would count as latency. */
    private static final long SLEEP_ERROR_NANOS = 150_000;

    private static final Template PING = new Template("PING");

    private record Line(Pipeline pipeline, Share share) {}

    /** A line while it is driven. */
    private record Lane(Pipeline pipeline, Batch batch, Draw draw) {
        void send() {
            draw.put(batch.template, pipeline, batch.repeats);
            pipeline.flush();
        }
    }

    /** Batches are due at even intervals, and go to the connections in turn. The sender writes it, and receivers read. */
    private static final class Timetable {
        final double intervalNanos;
        volatile long start;
        volatile long batches = Long.MAX_VALUE;

        Timetable(double intervalNanos) {
            this.intervalNanos = intervalNanos;
        }

        long due(long batch) {
            return start + (long) ((double) batch * intervalNanos);
        }
    }

    private final AtomicReference<@Nullable RuntimeException> failure = new AtomicReference<>();
    private final List<Line> lines = new ArrayList<>();
    private final StopSignal stop;

    /** Negative, as fills have the others. */
    private long lastSeed;

    public Load(StopSignal stop) {
        this.stop = stop;
    }

    /** The primaries of a cluster get the connections in turn. */
    public void connect(List<Share> shares, int connections) {
        ToolException.require(connections >= shares.size(), "each primary needs a connection: " + shares.size());
        for (int index = 0; index < connections; index++) {
            Share share = shares.get(index % shares.size());
            lines.add(new Line(new Pipeline(share.target()), share));
        }
    }

    /** Each connection sends a batch as soon as its last one has been answered. Returns the number of requests. */
    public long flood(Batch batch, Duration time, int threads) {
        List<Lane> lanes = lanesFor(batch);
        long deadline = System.nanoTime() + time.toNanos();
        LongAdder requests = new LongAdder();
        join(IntStream.range(0, threads)
                .mapToObj(
                        thread -> lanes.subList(lanes.size() * thread / threads, lanes.size() * (thread + 1) / threads))
                .map(some -> start(() -> requests.add(flood(some, deadline))))
                .toList());
        return requests.sum();
    }

    /**
     * Sends batches on a timetable, whether or not the earlier ones have been answered, and returns the number of
     * requests. Latency counts from when a request was due, so a stall counts for all the requests that it held up.
     */
    public long pace(Batch batch, Duration time, int rate, Histogram latencies) {
        List<Lane> lanes = lanesFor(batch);
        Timetable timetable = new Timetable(1e9 * batch.requests() / rate);
        long before = latencies.count();
        List<Thread> receivers = IntStream.range(0, lanes.size())
                .mapToObj(index -> start(() -> timeReplies(lanes, index, timetable, latencies)))
                .toList();
        attempt(() -> sendOnTime(lanes, timetable, time));
        join(receivers);
        return latencies.count() - before;
    }

    @Override
    public void close() {
        lines.forEach(line -> line.pipeline.close());
    }

    private List<Lane> lanesFor(Batch batch) {
        List<Lane> lanes = new ArrayList<>();
        for (Line line : lines) {
            lanes.add(new Lane(line.pipeline, batch, new Draw(batch.stock, line.share, --lastSeed)));
        }
        return lanes;
    }

    /** Taking the connections in turn needs no selector, and the server still finds all the others busy. */
    private long flood(List<Lane> some, long deadline) {
        long requests = 0;
        do {
            for (Lane lane : some) {
                lane.pipeline.exchange(0);
                lane.send();
                requests += lane.batch.requests();
            }
        } while (System.nanoTime() < deadline && !stop.isRaised());
        some.forEach(lane -> lane.pipeline.exchange(0));
        return requests;
    }

    /** A last PING wakes each receiver, to see that no more is due. */
    private void sendOnTime(List<Lane> lanes, Timetable timetable, Duration time) {
        timetable.start = System.nanoTime();
        long deadline = timetable.start + time.toNanos();
        long batch = 0;
        do {
            lanes.get((int) (batch++ % lanes.size())).send();
        } while (awaitTime(Math.min(timetable.due(batch), deadline)) < deadline && !stop.isRaised());
        timetable.batches = batch;
        for (Lane lane : lanes) {
            lane.draw.put(PING, lane.pipeline, 1);
            lane.pipeline.flush();
        }
    }

    private static void timeReplies(List<Lane> lanes, int index, Timetable timetable, Histogram total) {
        Lane lane = lanes.get(index);
        Histogram latencies = new Histogram();
        for (long received = 0; ; received++) {
            lane.pipeline.skimOne();
            long batch = index + received / lane.batch.requests() * lanes.size();
            if (batch >= timetable.batches) {
                break;
            }
            latencies.record(System.nanoTime() - timetable.due(batch), 1);
        }
        synchronized (timetable) {
            total.addAll(latencies);
        }
    }

    /** Returns the time at which it ends. */
    @SuppressWarnings("ThreadPriorityCheck")
    private static long awaitTime(long due) {
        long now;
        while ((now = System.nanoTime()) < due) {
            if (due - now > SLEEP_ERROR_NANOS) {
                LockSupport.parkNanos(due - now - SLEEP_ERROR_NANOS);
            } else {
                Thread.yield(); // Receivers may share the core.
            }
        }
        return now;
    }

    private Thread start(Runnable job) {
        return Thread.ofPlatform().daemon().start(() -> attempt(job));
    }

    /** A failure closes all connections, which ends the other threads. The first one is the cause. */
    private void attempt(Runnable job) {
        try {
            job.run();
        } catch (RuntimeException e) {
            failure.compareAndSet(null, e);
            close();
        }
    }

    private void join(List<Thread> threads) {
        try {
            for (Thread thread : threads) {
                thread.join();
            }
        } catch (InterruptedException e) {
            throw new ToolException("interrupted");
        }
        RuntimeException cause = failure.get();
        if (cause != null) {
            throw cause;
        }
        stop.check();
    }
}
