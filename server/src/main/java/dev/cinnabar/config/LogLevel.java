package dev.cinnabar.config;

/** How much is logged, from most to least. */
public enum LogLevel {
    DEBUG,
    VERBOSE,
    NOTICE,
    WARNING,
    NOTHING
}
