package dev.cinnabar.stats;

/** Counts kept for each command. */
public enum CommandCounter {
    CALLS,
    NANOS,
    REJECTED_CALLS,
    FAILED_CALLS
}
