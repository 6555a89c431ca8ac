package dev.cinnabar.commands.limits;

import dev.cinnabar.commands.Admission;
import dev.cinnabar.commands.CommandFlag;
import dev.cinnabar.commands.Intent;
import dev.cinnabar.commands.Server;
import dev.cinnabar.config.Config;
import dev.cinnabar.config.Setting;
import dev.cinnabar.config.Settings;
import dev.cinnabar.keyspace.Store;
import dev.cinnabar.keyspace.Usage;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code maxmemory}, and what counts against it. All loops share it. */
public final class MemoryLimit {
    private static final String REFUSAL = "OOM command not allowed when used memory > 'maxmemory'.";

    /** How the memory in use stands to the limit. */
    enum Standing {
        WITHIN,
        /** Above it, while eviction goes on. */
        BEHIND,
        /** Above it, with nothing to evict. */
        FULL
    }

    private final Admission admission;
    private final Config config;
    private final Store store;
    private final ClientMemory clients;
    private final Spells excess = new Spells();
    private boolean replica;
    private volatile long bytes;
    private volatile Standing standing = Standing.WITHIN;

    private MemoryLimit(Server server) {
        config = server.config();
        store = server.store();
        admission = server.admission();
        clients = ClientMemory.of(server);
        for (Setting<?> setting : List.of(
                Settings.MAXMEMORY,
                Settings.MAXMEMORY_POLICY,
                Settings.LFU_LOG_FACTOR,
                Settings.LFU_DECAY_TIME,
                Settings.REPLICA_IGNORE_MAXMEMORY)) {
            config.onChange(setting, _ -> applySettings());
        }
        applySettings();
    }

    public static MemoryLimit of(Server server) {
        return server.feature(MemoryLimit.class, MemoryLimit::new);
    }

    /** A replica leaves eviction to its primary, unless {@code replica-ignore-maxmemory} is off. */
    public synchronized void setReplica(boolean on) {
        replica = on;
        applySettings();
    }

    /** The limit that is in force, or 0 for none. */
    public long bytes() {
        return bytes;
    }

    /** The data, and what is held for ordinary clients. */
    public long usedBytes() {
        return store.heap().usedBytes() + clients.ownBytes();
    }

    /** The times during which more than the limit was in use. */
    Spells excess() {
        return excess;
    }

    /** Each loop reports what it finds before a request, and the latest finding decides whether writes are refused. */
    void report(Standing found) {
        if (found != standing) {
            adopt(found);
        }
    }

    private synchronized void adopt(Standing found) {
        standing = bytes == 0 ? Standing.WITHIN : found;
        excess.set(standing != Standing.WITHIN);
        if (standing == Standing.FULL) {
            admission.set(Admission.Stage.MEMORY, MemoryLimit::refusal);
        } else {
            admission.clear(Admission.Stage.MEMORY);
        }
    }

    private static @Nullable String refusal(Intent intent) {
        return intent.anyHas(CommandFlag.DENYOOM) && !intent.client().isReplaying() ? REFUSAL : null;
    }

    private synchronized void applySettings() {
        bytes = replica && config.get(Settings.REPLICA_IGNORE_MAXMEMORY) ? 0 : config.get(Settings.MAXMEMORY);
        adopt(standing);
        store.setUsageRules(new Usage.Rules(
                config.get(Settings.MAXMEMORY_POLICY).order(),
                config.get(Settings.LFU_LOG_FACTOR),
                config.get(Settings.LFU_DECAY_TIME)));
    }
}
