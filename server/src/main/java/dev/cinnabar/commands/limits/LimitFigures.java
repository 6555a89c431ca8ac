package dev.cinnabar.commands.limits;

import dev.cinnabar.commands.Declarations;
import dev.cinnabar.commands.InfoSection;
import dev.cinnabar.commands.InfoSection.Fields;
import dev.cinnabar.commands.Server;
import dev.cinnabar.config.Settings;

/** The fields of INFO about the memory limit. */
public final class LimitFigures {
    private LimitFigures() {}

    public static void declare(Declarations all) {
        all.info(InfoSection.MEMORY, LimitFigures::memory);
        all.info(InfoSection.STATS, LimitFigures::stats);
    }

    /** For CONFIG RESETSTAT. */
    public static void reset(Server server) {
        MemoryLimit.of(server).excess().reset();
        Compaction.of(server).running().reset();
    }

    private static void memory(Server server, Fields fields) {
        fields.putSize("maxmemory", server.config().get(Settings.MAXMEMORY));
        fields.put(
                "maxmemory_policy",
                server.config().get(Settings.MAXMEMORY_POLICY).word());
        fields.put("active_defrag_running", Compaction.of(server).running().isUnderWay() ? 1 : 0);
    }

    private static void stats(Server server, Fields fields) {
        Spells excess = MemoryLimit.of(server).excess();
        fields.put("total_eviction_exceeded_time", excess.totalMillis());
        fields.put("current_eviction_exceeded_time", excess.presentMillis());
        Spells compaction = Compaction.of(server).running();
        fields.put("total_active_defrag_time", compaction.totalMillis());
        fields.put("current_active_defrag_time", compaction.presentMillis());
    }
}
