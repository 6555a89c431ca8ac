package dev.cinnabar.commands;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.cinnabar.config.Settings;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.stats.CommandCounter;
import dev.cinnabar.stats.Counter;
import dev.cinnabar.stats.Counters;
import dev.cinnabar.stats.Histogram;
import dev.cinnabar.stats.Pulse;
import dev.cinnabar.stats.SlowLog;
import java.util.List;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * Times one loop's commands, for the statistics, the slow log and the observers.
 *
 * <p>Reading the clock twice costs as much as a GET. So while the {@link Pulse} beats, one call in {@value #SAMPLE} of a
 * brief command that has proved quick is timed, and stands for them all. Any other call starts within a period of the
 * loop's last reading. If it sees a beat when it ends, it is timed from that reading, so a slow call is never missed.
 *
 * <p>The pulse beats only under load. Stopping it makes every call a timed one, which is how observers and low thresholds
 * get their way without a test of their own on the quick path.
 */
public final class Stopwatch {
    private static final int SAMPLE = 128;
    private static final int ALWAYS_TIMED_CALLS = 256;
    private static final long QUICK_NANOS = 2000;

    /** Below 20,000 calls a second, timing them all costs less than the pulse. */
    private static final int CALLS_THAT_ARE_LOAD = 2000;

    private static final long LOAD_WINDOW_NANOS = MILLISECONDS.toNanos(100);

    private final Server server;
    private final Timing timing;
    private final Pulse pulse;
    private final Counters counters;
    private final AtomicReferenceArray<@Nullable Histogram> histograms;
    private final boolean[] wasQuick;
    private int sampler = 1;
    private long readingNanos;
    private long turnStartNanos;
    private long busyNanos;
    private long windowStartNanos;
    private int windowCalls;

    Stopwatch(Workspace workspace) {
        server = workspace.server();
        timing = Timing.of(server);
        pulse = timing.pulse();
        counters = workspace.counters();
        wasQuick = new boolean[server.commands().all().size()];
        histograms = timing.newHistograms(wasQuick.length);
    }

    public void startTurn() {
        turnStartNanos = read();
    }

    public void endTurn() {
        counters.increment(Counter.EVENTLOOP_CYCLES);
        counters.add(Counter.EVENTLOOP_NANOS, read() - turnStartNanos);
    }

    long busyNanos() {
        return busyNanos;
    }

    /** Returns how many calls this one's time stands for, which is 0 if it is not timed. */
    int start(Command command, Call call) {
        if (wasQuick[command.id()] && !pulse.mayBeLate(readingNanos)) {
            sampler = sampler * 1664525 + 1013904223; // A fixed stride could fall in step with a client's pipeline.
            if ((sampler >>> 16) % SAMPLE != 0) {
                return 0;
            }
            read();
            return SAMPLE;
        }
        if (!timing.observers.isEmpty()) {
            timing.observers.forEach(observer -> observer.starting(command, call));
        }
        read();
        return 1;
    }

    /** Right after {@link #start}, when the call started or a little before. */
    long readingNanos() {
        return readingNanos;
    }

    /** Whether a call that has just ended needs a {@link #stop}. */
    boolean isRunning(int weight, long startNanos) {
        return weight > 0 || pulse.mayBeLate(startNanos);
    }

    void stop(Command command, Call call, int weight, long startNanos, long replyBytes) {
        long nanos = read() - startNanos;
        // A call that outlasts a period is always seen, so it stands for itself. A shorter one counts only as a sample.
        int calls = nanos >= QUICK_NANOS && nanos >= timing.periodNanos() ? 1 : weight;
        if (calls > 0) {
            count(command, call, nanos, calls);
        }
        if (nanos >= QUICK_NANOS) {
            server.latency().report(command.has(CommandFlag.FAST) ? "fast-command" : "command", nanos);
        }
        if (!call.isWaiting()) {
            finish(command, call, nanos, calls);
        }
        if (!timing.observers.isEmpty()) {
            timing.observers.forEach(observer -> observer.ended(command, call, nanos, replyBytes));
        }
    }

    /** Records the duration of a call that has its reply. */
    void finish(Command command, Call call, long nanos, int calls) {
        if (calls > 0 && server.config().get(Settings.LATENCY_TRACKING)) {
            histogramOf(command).record(nanos, calls);
        }
        if (timing.slowLog().isSlow(nanos) && !command.has(CommandFlag.SKIP_SLOWLOG)) {
            try {
                logSlow(command, call, nanos);
            } catch (OutOfMemoryError e) {
                // The command has filled the heap. Its entry is not worth stopping the server for.
            }
        }
    }

    private long read() {
        readingNanos = System.nanoTime();
        return readingNanos;
    }

    private void count(Command command, Call call, long nanos, int calls) {
        boolean quick = nanos < QUICK_NANOS;
        long estimate = quick ? nanos * calls : nanos;
        if (!call.isWaiting()) { // It is not a call yet, and may be refused when it wakes.
            counters.add(command.id(), CommandCounter.NANOS, estimate);
        }
        if (call.mayWait()) { // Otherwise it is part of a transaction's or a script's time.
            counters.add(Counter.COMMAND_NANOS, estimate);
        }
        busyNanos += estimate;
        wasQuick[command.id()] =
                command.brief && quick && counters.get(command.id(), CommandCounter.CALLS) >= ALWAYS_TIMED_CALLS;
        if (wasQuick[command.id()]) {
            noteLoad(calls);
        }
    }

    private void noteLoad(int calls) {
        windowCalls += calls;
        if (windowCalls >= CALLS_THAT_ARE_LOAD) {
            if (readingNanos - windowStartNanos < LOAD_WINDOW_NANOS) {
                pulse.keepBeating();
            }
            windowCalls = 0;
            windowStartNanos = readingNanos;
        }
    }

    private Histogram histogramOf(Command command) {
        Histogram histogram = histograms.get(command.id());
        if (histogram == null) {
            histogram = new Histogram();
            histograms.set(command.id(), histogram);
        }
        return histogram;
    }

    private void logSlow(Command command, Call call, long nanos) {
        Arguments args = call.args();
        Client client = call.client();
        List<String> words = timing.slowLog().abridge(args.count(), index -> command.shownWord(args, index));
        SlowLog.Request request = call.isFromScript()
                ? new SlowLog.Request(words, "", "")
                : new SlowLog.Request(words, client.link().remoteAddress(), client.preferences().name);
        timing.slowLog().add(command.name(), nanos, request);
    }
}
