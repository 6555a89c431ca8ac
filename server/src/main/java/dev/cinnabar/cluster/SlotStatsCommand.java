package dev.cinnabar.cluster;

import static dev.cinnabar.resp.CommandException.require;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.cluster.bus.SlotSet;
import dev.cinnabar.commands.Call;
import dev.cinnabar.commands.Declarations;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.keyspace.Databases;
import dev.cinnabar.keyspace.Keyspace;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.CommandException;
import dev.cinnabar.resp.ReplyWriter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntToLongFunction;

/** CLUSTER SLOT-STATS: figures for the slots of this node's shard. */
final class SlotStatsCommand {
    private static final int DEFAULT_LIMIT = 16;
    private static final int SAMPLES = 8;
    private static final String REPEATED = "ERR Multiple filters of the same type are disallowed.";

    private record Ranked(int slot, long figure) {}

    private final Workspace workspace;
    private final Keyspace keys;
    private final Databases slots;

    private SlotStatsCommand(Workspace workspace) {
        this.workspace = workspace;
        keys = workspace.keys();
        slots = new Databases(keys);
    }

    static void declare(Declarations all) {
        Operands.looking(all.family("cluster", SlotStatsCommand::new)
                        .add("cluster|slot-stats", -4, SlotStatsCommand::run))
                .roaming()
                .tips(Operands.VARIES, "request_policy:all_shards")
                .since("8.2.0")
                .syntax("<SLOTSRANGE (start-slot:int end-slot:int) | ORDERBY (metric [LIMIT limit:int] [ASC | DESC])>")
                .summary("Returns the keys, memory, time and traffic of some slots, or of the busiest.");
    }

    private void run(Call call) {
        SlotSet own = Cluster.of(call.server())
                .ask(node -> node.topology().myself().primaryOrSelf().slots());
        Map<String, IntToLongFunction> metrics = metrics();
        List<Integer> chosen = call.args().is(2, "ORDERBY") ? ranked(call.args(), own, metrics) : inRange(call, own);
        ReplyWriter reply = call.reply();
        reply.array(chosen.size());
        for (int slot : chosen) {
            reply.array(2);
            reply.integer(slot);
            reply.map(metrics.size());
            metrics.forEach((name, metric) -> {
                reply.bulk(name);
                reply.integer(metric.applyAsLong(slot));
            });
        }
    }

    private Map<String, IntToLongFunction> metrics() {
        SlotUsage usage = SlotUsage.of(workspace.server());
        Map<String, IntToLongFunction> metrics = new LinkedHashMap<>();
        metrics.put("key-count", slots::sizeOfSlot);
        if (usage.keeps("mem")) {
            metrics.put("memory-bytes", this::estimateBytes);
        }
        if (usage.keeps("cpu")) {
            metrics.put("cpu-usec", slot -> usage.nanos.get(slot) / 1000);
        }
        if (usage.keeps("net")) {
            metrics.put("network-bytes-in", usage.bytesIn::get);
            metrics.put("network-bytes-out", usage.bytesOut::get);
        }
        return metrics;
    }

    private long estimateBytes(int slot) {
        List<Slice> sample = slots.keysOfSlot(slot, SAMPLES);
        long bytes = sample.stream()
                .mapToLong(key -> keys.values().bytes(Objects.requireNonNull(keys.peek(0, key)), SAMPLES))
                .sum();
        return sample.isEmpty() ? 0 : bytes * slots.sizeOfSlot(slot) / sample.size();
    }

    private static List<Integer> inRange(Call call, SlotSet own) {
        Operands.requireWellFormed(
                call.args().is(2, "SLOTSRANGE") && call.args().count() == 5, call);
        int first = Operands.slot(call.args(), 3);
        int last = Operands.slot(call.args(), 4);
        require(first <= last, "ERR Start slot number " + first + " is greater than end slot number " + last);
        List<Integer> chosen = new ArrayList<>();
        own.within(SlotSet.range(first, last)).forEach(chosen::add);
        return chosen;
    }

    private static List<Integer> ranked(Arguments args, SlotSet own, Map<String, IntToLongFunction> metrics) {
        IntToLongFunction metric = metrics.get(args.text(3).toLowerCase(Locale.ROOT));
        if (metric == null) {
            throw new CommandException("ERR Unrecognized sort metric for ORDERBY.");
        }
        long limit = 0;
        int direction = 0;
        for (int index = 4; index < args.count(); index++) {
            if (args.is(index, "LIMIT") && index + 1 < args.count()) {
                require(limit == 0, REPEATED);
                limit = args.integer(
                        ++index,
                        1,
                        SlotSet.SLOTS,
                        "ERR Limit has to lie in between 1 and 16384 (maximum number of slots).");
            } else if (args.is(index, "ASC") || args.is(index, "DESC")) {
                require(direction == 0, REPEATED);
                direction = args.is(index, "ASC") ? 1 : -1;
            } else {
                throw CommandException.syntax();
            }
        }
        long sign = direction == 0 ? -1 : direction;
        List<Ranked> all = new ArrayList<>();
        own.forEach(slot -> all.add(new Ranked(slot, sign * metric.applyAsLong(slot))));
        all.sort(Comparator.comparingLong(Ranked::figure));
        return all.stream()
                .limit(limit == 0 ? DEFAULT_LIMIT : limit)
                .map(Ranked::slot)
                .toList();
    }
}
