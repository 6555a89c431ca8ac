package dev.cinnabar.commands;

/** What tests can change with DEBUG in other features. Thread-safe. */
public final class DebugSwitches {
    /** Stops all work that runs on a timer: expiry, idle timeouts, sampling and giving memory back. */
    public volatile boolean ticksPaused;

    /** A list element of this many bytes gets a block to itself, whatever the settings say; 0 for no such size. */
    public volatile int loneListElementBytes;

    /** Whether scripts may call commands that have the NOSCRIPT flag. */
    public volatile boolean scriptsMayCallAnything;

    private DebugSwitches() {}

    public static DebugSwitches of(Server server) {
        return server.feature(DebugSwitches.class, _ -> new DebugSwitches());
    }
}
