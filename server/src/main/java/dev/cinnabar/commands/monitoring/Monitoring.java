package dev.cinnabar.commands.monitoring;

import dev.cinnabar.commands.Declarations;

/** The commands of this package. */
public final class Monitoring {
    private Monitoring() {}

    public static void declare(Declarations all) {
        SlowlogCommands.declare(all);
        LatencyCommands.declare(all);
        Monitors.declare(all);
        MemoryCommands.declare(all);
        HotkeysCommands.declare(all);
    }
}
