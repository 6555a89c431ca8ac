package dev.cinnabar;

import dev.cinnabar.catalog.Catalog;
import dev.cinnabar.commands.DebugSwitches;
import dev.cinnabar.config.Config;
import dev.cinnabar.config.Settings;
import dev.cinnabar.engine.Engine;
import dev.cinnabar.engine.Platform;
import dev.cinnabar.persistence.Shutdown;
import dev.cinnabar.persistence.StartUp;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * A Redis server inside this JVM.
 *
 * {@snippet :
 * try (var redis = Cinnabar.embedded().start()) {
 *     connectTo("127.0.0.1", redis.port());
 * }
 * }
 *
 * <p>It logs through the {@link System.Logger} named {@code dev.cinnabar}.
 */
public final class Cinnabar implements AutoCloseable {
    private final Engine engine;

    private Cinnabar(Engine engine) {
        this.engine = engine;
    }

    /** By default it listens on a free port of 127.0.0.1 and touches no file. */
    public static Builder embedded() {
        return new Builder();
    }

    public int port() {
        return engine.server().config().get(Settings.PORT);
    }

    /** Saves a snapshot if there are save points, disconnects all clients, ends the threads and frees the memory. */
    @Override
    public void close() {
        if (engine.server().config().keepsFiles()) {
            DebugSwitches.of(engine.server()).ticksPaused = false; // Or the request would wait for ever.
            Shutdown.of(engine.server()).request(List.of("force"));
        }
        engine.close();
    }

    /** Describes a server. One builder can start any number of them. */
    public static final class Builder {
        private final List<Consumer<Config>> settings = new ArrayList<>();

        private Builder() {}

        /** The default, 0, picks a free one. */
        public Builder port(int port) {
            return set("port", Integer.toString(port));
        }

        /** The directory that the server loads its data from and saves it to. */
        public Builder directory(Path directory) {
            return set("dir", directory.toString());
        }

        /** Any setting of {@code redis.conf}, as CONFIG SET takes it. */
        public Builder set(String name, String value) {
            settings.add(config -> config.set(name, value));
            return this;
        }

        /**
         * Returns once the data is loaded and clients can connect. Throws an unchecked exception that names the cause if a
         * setting is wrong, a file is damaged or the port is taken.
         */
        public Cinnabar start() {
            Config config =
                    Config.defaults().put(Settings.BIND, List.of("127.0.0.1")).put(Settings.PORT, 0);
            settings.forEach(setting -> setting.accept(config));
            Engine engine = new Engine(config, Catalog.commands(), Platform.portable(System.getLogger("dev.cinnabar")));
            try {
                StartUp.begin(engine.server()).join();
                if (config.get(Settings.PORT) == 0) {
                    engine.listenOnFreePort();
                } else {
                    engine.listen();
                }
            } catch (RuntimeException e) {
                engine.close();
                throw e;
            }
            return new Cinnabar(engine);
        }
    }
}
