package dev.cinnabar;

import dev.cinnabar.config.Config;
import dev.cinnabar.config.Settings;
import java.util.ResourceBundle;
import org.jspecify.annotations.Nullable;

/** Passes what {@code loglevel} lets through to the host program's logging, which a silent server never has to start. */
final class HostLog implements System.Logger {
    private static final String NAME = "dev.cinnabar";

    private final Config config;

    HostLog(Config config) {
        this.config = config;
    }

    @Override
    public String getName() {
        return NAME;
    }

    @Override
    public boolean isLoggable(Level level) {
        return config.get(Settings.LOGLEVEL).admits(forHost(level));
    }

    @Override
    public void log(Level level, @Nullable ResourceBundle bundle, String message, @Nullable Throwable thrown) {
        if (isLoggable(level)) {
            System.getLogger(NAME).log(forHost(level), bundle, message, thrown);
        }
    }

    @Override
    public void log(Level level, @Nullable ResourceBundle bundle, String format, Object @Nullable ... parameters) {
        if (isLoggable(level)) {
            System.getLogger(NAME).log(forHost(level), bundle, format, parameters);
        }
    }

    /** A sentinel reports its ordinary events as warnings, even that it has begun to watch. */
    private Level forHost(Level level) {
        return config.isSentinel() && level == Level.WARNING ? Level.INFO : level;
    }
}
