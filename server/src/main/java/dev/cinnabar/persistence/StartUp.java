package dev.cinnabar.persistence;

import static java.lang.System.Logger.Level.INFO;

import dev.cinnabar.commands.Server;
import dev.cinnabar.config.Settings;
import dev.cinnabar.persistence.loading.DeadKeys;
import dev.cinnabar.persistence.loading.Loading;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;

/** Brings a new server's data in from its files. */
public final class StartUp {
    private StartUp() {}

    /** Call it before the server listens. It answers LOADING until the result is there, and stops if that is a failure. */
    public static CompletableFuture<?> begin(Server server) {
        Saves saves = Saves.of(server);
        if (!server.config().keepsFiles()) {
            server.config().put(Settings.SNAPSHOTS.save, List.of());
        } else if (server.disk().exists(saves.file())) {
            return Loading.of(server).startUp(0, () -> {
                long start = System.nanoTime();
                saves.load(DeadKeys.DROP);
                double seconds = (double) (System.nanoTime() - start) / 1e9;
                server.log().log(INFO, String.format(Locale.ROOT, "DB loaded from disk: %.3f seconds", seconds));
            });
        }
        return CompletableFuture.completedFuture(null);
    }
}
