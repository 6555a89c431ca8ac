package dev.cinnabar.config;

import java.lang.System.Logger.Level;

/** How much is logged, from most to least. */
public enum LogLevel {
    DEBUG,
    VERBOSE,
    NOTICE,
    WARNING,
    NOTHING;

    public boolean admits(Level level) {
        Level least = switch (this) {
            case DEBUG -> Level.TRACE;
            case VERBOSE -> Level.DEBUG;
            case NOTICE -> Level.INFO;
            case WARNING -> Level.WARNING;
            case NOTHING -> Level.OFF;
        };
        return level.getSeverity() >= least.getSeverity();
    }
}
