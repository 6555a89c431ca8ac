package dev.cinnabar.replication;

import dev.cinnabar.commands.Admission;
import dev.cinnabar.commands.Admission.Stage;
import dev.cinnabar.commands.CommandFlag;
import dev.cinnabar.commands.Intent;
import dev.cinnabar.commands.Server;
import dev.cinnabar.config.Config;
import dev.cinnabar.config.Settings;
import org.jspecify.annotations.Nullable;

/** What a server refuses because of its role. The gates read only what is published here, and take no lock. */
final class Gates {
    private static final String READ_ONLY = "READONLY You can't write against a read only replica.";
    private static final String TOO_FEW_REPLICAS = "NOREPLICAS Not enough good replicas to write.";
    private static final String STALE =
            "MASTERDOWN Link with MASTER is down and replica-serve-stale-data is set to 'no'.";
    private static final String STALE_IN_SCRIPT = "ERR Can not execute the command on a stale replica";

    private final Config config;
    private final Admission admission;
    private boolean replica;
    private volatile boolean linkUp;

    /** Of the replicas that are online, in rising order. */
    private volatile long[] lagSeconds = {};

    Gates(Server server) {
        config = server.config();
        admission = server.admission();
        config.onChange(Settings.REPLICATION.minReplicas, _ -> update());
        config.onChange(Settings.REPLICATION.minReplicasMaxLag, _ -> update());
        update();
    }

    synchronized void setReplica(boolean on) {
        replica = on;
        update();
    }

    void setLinkUp(boolean up) {
        if (linkUp != up) {
            linkUp = up;
        }
    }

    void setLags(Downlinks downlinks) {
        lagSeconds = downlinks.all().stream()
                .filter(Downlink::isOnline)
                .mapToLong(Downlink::lagSeconds)
                .sorted()
                .toArray();
    }

    boolean needsReplicas() {
        return config.get(Settings.REPLICATION.minReplicas) > 0
                && config.get(Settings.REPLICATION.minReplicasMaxLag) > 0;
    }

    int goodReplicas() {
        long[] lags = lagSeconds;
        int good = 0;
        while (good < lags.length && lags[good] <= config.get(Settings.REPLICATION.minReplicasMaxLag)) {
            good++;
        }
        return good;
    }

    private synchronized void update() {
        put(Stage.READ_ONLY, replica, this::refuseWrite);
        put(Stage.STALE, replica, this::refuseWhileStale);
        put(Stage.TOO_FEW_REPLICAS, !replica && needsReplicas(), this::refuseWithTooFewReplicas);
    }

    private void put(Stage stage, boolean wanted, Admission.Gate gate) {
        if (wanted) {
            admission.set(stage, gate);
        } else {
            admission.clear(stage);
        }
    }

    private @Nullable String refuseWrite(Intent intent) {
        return intent.anyHas(CommandFlag.WRITE) && config.get(Settings.REPLICATION.readOnly) ? READ_ONLY : null;
    }

    private @Nullable String refuseWhileStale(Intent intent) {
        if (linkUp || intent.allHave(CommandFlag.STALE) || config.get(Settings.REPLICATION.serveStaleData)) {
            return null;
        }
        return intent.origin() == Intent.Origin.CLIENT ? STALE : STALE_IN_SCRIPT;
    }

    /** A script that has written is not left half done. */
    private @Nullable String refuseWithTooFewReplicas(Intent intent) {
        return intent.anyHas(CommandFlag.WRITE)
                        && intent.origin() != Intent.Origin.SCRIPT_THAT_WROTE
                        && goodReplicas() < config.get(Settings.REPLICATION.minReplicas)
                ? TOO_FEW_REPLICAS
                : null;
    }
}
