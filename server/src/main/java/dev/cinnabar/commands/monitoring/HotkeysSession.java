package dev.cinnabar.commands.monitoring;

import dev.cinnabar.bytes.HashSlots;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Call;
import dev.cinnabar.commands.Command;
import dev.cinnabar.commands.CommandObserver;
import dev.cinnabar.commands.InfoSection;
import dev.cinnabar.commands.Server;
import dev.cinnabar.commands.Timing;
import dev.cinnabar.commands.Transaction;
import dev.cinnabar.commands.monitoring.HotkeysRequest.Metric;
import dev.cinnabar.resp.ReplyWriter;
import dev.cinnabar.system.ProcessUsage;
import dev.cinnabar.system.ProcessorTime;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** One run of HOTKEYS. It shares each command's time and bytes equally among the keys that it names. Thread-safe. */
final class HotkeysSession implements CommandObserver {
    private record Moment(long millis, ProcessorTime processor) {}

    private final Server server;
    private final HotkeysRequest request;
    private final Map<Metric, HeavyKeys> rankings = new EnumMap<>(Metric.class);
    private final LongAdder allNanos = new LongAdder();
    private final LongAdder allBytes = new LongAdder();
    private final LongAdder selectedNanos = new LongAdder();
    private final LongAdder selectedBytes = new LongAdder();
    private final Moment start;
    private @Nullable Moment end;
    private long ownNanos;

    HotkeysSession(Server server, HotkeysRequest request) {
        this.server = server;
        this.request = request;
        request.metrics().forEach(metric -> rankings.put(metric, new HeavyKeys()));
        start = now();
    }

    synchronized boolean isActive() {
        return end == null;
    }

    synchronized void stop() {
        if (end == null) {
            Timing.of(server).remove(this);
            end = now();
        }
    }

    /** A script counts as a whole, for its declared keys, and a transaction by its commands. */
    @Override
    public void ended(Command command, Call call, long nanos, long replyBytes) {
        if (call.isFromScript() || Transaction.isExec(command)) {
            return;
        }
        long bytes = replyBytes + (call.isRetry() ? 0 : call.args().wireBytes());
        allNanos.add(nanos);
        allBytes.add(bytes);
        List<Slice> keys = new ArrayList<>();
        command.forEachKeyIndex(call.args(), index -> keys.add(call.args().get(index)));
        if (keys.isEmpty() || !(request.slots().isEmpty() || request.slots().get(HashSlots.of(keys.getFirst())))) {
            return;
        }
        selectedNanos.add(nanos);
        selectedBytes.add(bytes);
        if (call.workspace().random().nextInt(request.sampleRatio()) == 0) {
            share(keys, nanos, bytes);
        }
    }

    synchronized void report(InfoSection.Fields fields) {
        fields.put("hotkeys-tracking-active", isActive() ? 1 : 0);
        fields.put("hotkeys-cmd-cpu-time", ownNanos / 1_000_000);
    }

    synchronized void report(ReplyWriter reply) {
        Map<String, Long> totals = totals();
        reply.array(1);
        reply.map(3 + totals.size() + rankings.size());
        reply.bulk("tracking-active");
        reply.flag(isActive());
        reply.bulk("sample-ratio");
        reply.integer(request.sampleRatio());
        reply.bulk("selected-slots");
        reportSlots(reply);
        totals.forEach((name, total) -> {
            reply.bulk(name);
            reply.integer(total);
        });
        rankings.forEach((metric, ranking) -> {
            List<HeavyKeys.Tally> heaviest = ranking.heaviest(request.count());
            reply.bulk(metric == Metric.CPU ? "by-cpu-time-us" : "by-net-bytes");
            reply.array(2L * heaviest.size());
            for (HeavyKeys.Tally tally : heaviest) {
                reply.bulk(tally.key);
                reply.integer(metric == Metric.CPU ? Math.ceilDiv(tally.weight, 1000) : tally.weight);
            }
        });
    }

    private void reportSlots(ReplyWriter reply) {
        BitSet slots = new BitSet();
        slots.set(0, HashSlots.COUNT, request.slots().isEmpty());
        slots.or(request.slots());
        int opened = reply.open();
        int ranges = 0;
        for (int first = slots.nextSetBit(0), last; first >= 0; first = slots.nextSetBit(last + 1), ranges++) {
            last = slots.nextClearBit(first) - 1;
            reply.array(first == last ? 1 : 2);
            reply.integer(first);
            if (first != last) {
                reply.integer(last);
            }
        }
        reply.closeArray(opened, ranges);
    }

    private synchronized void share(List<Slice> keys, long nanos, long bytes) {
        long before = System.nanoTime();
        for (Slice key : keys) {
            rankings.forEach(
                    (metric, ranking) -> ranking.add(key, (metric == Metric.CPU ? nanos : bytes) / keys.size()));
        }
        ownNanos += System.nanoTime() - before;
    }

    private Map<String, Long> totals() {
        Moment last = end == null ? now() : end;
        Map<String, Long> totals = new LinkedHashMap<>();
        if (!request.slots().isEmpty()) {
            totals.put("all-commands-selected-slots-us", selectedNanos.sum() / 1000);
        }
        totals.put("all-commands-all-slots-us", allNanos.sum() / 1000);
        if (!request.slots().isEmpty()) {
            totals.put("net-bytes-all-commands-selected-slots", selectedBytes.sum());
        }
        totals.put("net-bytes-all-commands-all-slots", allBytes.sum());
        totals.put("collection-start-time-unix-ms", start.millis);
        totals.put("collection-duration-ms", last.millis - start.millis);
        if (rankings.containsKey(Metric.CPU)) {
            double user = last.processor.userSeconds() - start.processor.userSeconds();
            double system = last.processor.systemSeconds() - start.processor.systemSeconds();
            totals.put("total-cpu-time-user-ms", Math.round(user * 1000));
            totals.put("total-cpu-time-sys-ms", Math.round(system * 1000));
        }
        if (rankings.containsKey(Metric.NET)) {
            totals.put("total-net-bytes", allBytes.sum());
        }
        return totals;
    }

    private Moment now() {
        return new Moment(
                server.store().clock().millis(), ProcessUsage.processorTime().orElse(new ProcessorTime(0, 0)));
    }
}
