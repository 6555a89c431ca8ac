package dev.cinnabar.cluster;

import dev.cinnabar.bytes.HashSlots;
import dev.cinnabar.cluster.bus.SlotSet;
import dev.cinnabar.commands.Call;
import dev.cinnabar.commands.Command;
import dev.cinnabar.commands.CommandObserver;
import dev.cinnabar.commands.Server;
import dev.cinnabar.commands.Timing;
import dev.cinnabar.config.Settings;
import java.util.concurrent.atomic.AtomicLongArray;

/** The time and traffic that commands have cost each slot, as far as {@code cluster-slot-stats-enabled} asks. */
final class SlotUsage implements CommandObserver {
    final AtomicLongArray nanos = new AtomicLongArray(SlotSet.SLOTS);
    final AtomicLongArray bytesIn = new AtomicLongArray(SlotSet.SLOTS);
    final AtomicLongArray bytesOut = new AtomicLongArray(SlotSet.SLOTS);
    private final Server server;

    private SlotUsage(Server server) {
        this.server = server;
        server.config().onChange(Settings.CLUSTER.slotStats, _ -> followSetting());
        server.statistics().onReset(() -> reset(SlotSet.ALL));
        followSetting();
    }

    static SlotUsage of(Server server) {
        return server.feature(SlotUsage.class, SlotUsage::new);
    }

    /** The kind is {@code cpu}, {@code net} or {@code mem}. */
    boolean keeps(String kind) {
        return server.config().get(Settings.CLUSTER.slotStats).stream()
                .anyMatch(word -> word.equals(kind) || word.equals("yes"));
    }

    void reset(SlotSet slots) {
        slots.forEach(slot -> {
            nanos.set(slot, 0);
            bytesIn.set(slot, 0);
            bytesOut.set(slot, 0);
        });
    }

    /** A script counts as a whole, for its declared keys, and a transaction by its commands. */
    @Override
    public void ended(Command command, Call call, long duration, long replyBytes) {
        int[] firstKey = {0};
        command.forEachKeyIndex(call.args(), index -> firstKey[0] = firstKey[0] == 0 ? index : firstKey[0]);
        if (firstKey[0] != 0 && !call.isFromScript()) {
            int slot = HashSlots.of(call.args().get(firstKey[0]));
            nanos.addAndGet(slot, duration);
            bytesIn.addAndGet(slot, call.isRetry() ? 0 : call.args().wireBytes());
            bytesOut.addAndGet(slot, replyBytes);
        }
    }

    private void followSetting() {
        Timing.of(server).remove(this);
        if (keeps("cpu") || keeps("net")) {
            Timing.of(server).add(this);
        }
    }
}
