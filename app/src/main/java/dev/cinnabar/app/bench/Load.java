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

/** One workload's connections to one venue, and the two ways to drive them. A load is driven in only one of them. */
final class Load implements AutoCloseable {
    /** A sleep ends this much too late, which would count as latency. */
    private static final long SLEEP_ERROR_NANOS = 150_000;

    private static final Template PING = new Template("PING");

    private record Lane(Pipeline pipeline, Draw draw) {}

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
    private final List<Lane> lanes = new ArrayList<>();
    private final Template template;
    private final int repeats;
    private final int batchRequests;
    private final StopSignal stop;

    Load(Workload workload, StopSignal stop) {
        this.stop = stop;
        template = new Template(workload.commands());
        repeats = Math.max(1, workload.pipeline() / template.commandCount());
        batchRequests = repeats * template.commandCount();
    }

    /** The primaries of a cluster get the connections in turn. */
    void connect(Venue venue, Draw.Stock stock, int connections) {
        List<Share> shares = venue.shares().stream()
                .filter(share -> share.holdsAnyOf(stock.size()))
                .toList();
        ToolException.require(connections >= shares.size(), "each primary needs a connection: " + shares.size());
        for (int index = 0; index < connections; index++) {
            Share share = shares.get(index % shares.size());
            lanes.add(new Lane(new Pipeline(share.target()), new Draw(stock, share, -1L - index)));
        }
    }

    /** Each connection sends a batch as soon as its last one has been answered. Returns the number of requests. */
    long flood(Duration time, int threads) {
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
    long pace(Duration time, int rate, Histogram latencies) {
        Timetable timetable = new Timetable(1e9 * batchRequests / rate);
        long before = latencies.count();
        List<Thread> receivers = IntStream.range(0, lanes.size())
                .mapToObj(index -> start(() -> timeReplies(index, timetable, latencies)))
                .toList();
        attempt(() -> sendOnTime(timetable, time));
        join(receivers);
        return latencies.count() - before;
    }

    @Override
    public void close() {
        lanes.forEach(lane -> lane.pipeline.close());
    }

    /** Taking the connections in turn needs no selector, and the server still finds all the others busy. */
    private long flood(List<Lane> some, long deadline) {
        long requests = 0;
        do {
            for (Lane lane : some) {
                lane.pipeline.exchange(0);
                send(lane);
                requests += batchRequests;
            }
        } while (System.nanoTime() < deadline && !stop.isRaised());
        some.forEach(lane -> lane.pipeline.exchange(0));
        return requests;
    }

    private void send(Lane lane) {
        lane.draw.put(template, lane.pipeline, repeats);
        lane.pipeline.flush();
    }

    /** A last PING wakes each receiver, to see that no more is due. */
    private void sendOnTime(Timetable timetable, Duration time) {
        timetable.start = System.nanoTime();
        long deadline = timetable.start + time.toNanos();
        long batch = 0;
        do {
            send(lanes.get((int) (batch++ % lanes.size())));
        } while (awaitTime(Math.min(timetable.due(batch), deadline)) < deadline && !stop.isRaised());
        timetable.batches = batch;
        for (Lane lane : lanes) {
            lane.draw.put(PING, lane.pipeline, 1);
            lane.pipeline.flush();
        }
    }

    private void timeReplies(int lane, Timetable timetable, Histogram total) {
        Histogram latencies = new Histogram();
        for (long received = 0; ; received++) {
            lanes.get(lane).pipeline.skimOne();
            long batch = lane + received / batchRequests * lanes.size();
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
