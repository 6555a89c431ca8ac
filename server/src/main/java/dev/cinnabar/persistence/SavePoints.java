package dev.cinnabar.persistence;

import static java.lang.System.Logger.Level.INFO;

import dev.cinnabar.commands.Admission;
import dev.cinnabar.commands.Intent;
import dev.cinnabar.commands.Server;
import dev.cinnabar.config.Config;
import dev.cinnabar.config.Settings;
import java.util.List;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** How far the last snapshot lies back, and so when the next is due and whether writes are refused. {@link Saves} guards it. */
final class SavePoints {
    private static final long RETRY_MILLIS = 5000;
    private static final String REFUSAL = "MISCONF Redis is configured to save RDB snapshots, but it's currently unable"
            + " to persist to disk. Commands that may modify the data set are disabled, because this instance is"
            + " configured to report errors during writes if RDB snapshotting fails (stop-writes-on-bgsave-error"
            + " option). Please check the Redis logs for details about the RDB error.";

    private final Server server;
    private final Config config;
    private final LongSupplier changesEver;
    private boolean failing;
    private long savedMillis;
    private long savedChanges;
    private long failedMillis;

    SavePoints(Server server, LongSupplier changesEver) {
        this.server = server;
        this.changesEver = changesEver;
        config = server.config();
        savedMillis = now();
    }

    /** Any thread may ask. */
    boolean exist() {
        return config.keepsFiles() && !config.get(Settings.SNAPSHOTS.save).isEmpty();
    }

    boolean isFailing() {
        return failing;
    }

    long savedSeconds() {
        return savedMillis / 1000;
    }

    long unsavedChanges() {
        return changesEver.getAsLong() - savedChanges;
    }

    void forgetChanges() {
        savedChanges = changesEver.getAsLong();
    }

    boolean isDue() {
        if (failing) { // While writes are refused, the next save point may never come.
            return Math.abs(now() - failedMillis) >= RETRY_MILLIS;
        }
        List<String> points = config.get(Settings.SNAPSHOTS.save);
        for (int i = 0; i < points.size(); i += 2) {
            if ((now() - savedMillis) / 1000 >= Long.parseLong(points.get(i))
                    && unsavedChanges() >= Long.parseLong(points.get(i + 1))) {
                server.log().log(INFO, points.get(i + 1) + " changes in " + points.get(i) + " seconds. Saving...");
                return true;
            }
        }
        return false;
    }

    void saved(long changesAtCut) {
        savedMillis = now();
        savedChanges = Math.max(savedChanges, changesAtCut);
        failing = false;
        server.admission().clear(Admission.Stage.SNAPSHOT_FAILURE);
    }

    void failed() {
        failedMillis = now();
        failing = true;
        server.admission().set(Admission.Stage.SNAPSHOT_FAILURE, this::refusal);
    }

    private @Nullable String refusal(Intent intent) {
        return exist() && config.get(Settings.SNAPSHOTS.stopWritesOnError) && intent.needsDisk() ? REFUSAL : null;
    }

    private long now() {
        return server.store().clock().millis();
    }
}
