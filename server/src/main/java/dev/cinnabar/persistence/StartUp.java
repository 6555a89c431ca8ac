package dev.cinnabar.persistence;

import dev.cinnabar.commands.Server;
import dev.cinnabar.config.Config;
import dev.cinnabar.config.Settings;
import dev.cinnabar.persistence.aof.Recovery;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Brings a new server's data in from its files. */
public final class StartUp {
    private StartUp() {}

    /** Call it before clients are served. It answers LOADING until the result is there, and stops if that is a failure. */
    public static CompletableFuture<?> begin(Server server) {
        Config config = server.config();
        if (!config.keepsFiles()) {
            config.put(Settings.SNAPSHOTS.save, List.of());
        }
        if (!config.isGiven(Settings.AOF.on)) {
            config.put(Settings.AOF.on, !config.get(Settings.SNAPSHOTS.save).isEmpty());
        }
        return new Recovery(server).start();
    }
}
