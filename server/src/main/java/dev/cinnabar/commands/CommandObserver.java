package dev.cinnabar.commands;

/**
 * Hears of every client's commands, also those in transactions and scripts, on whichever loop runs them and under their
 * locks. A blocking command is heard each time it is tried. See {@link Timing#add}.
 */
public interface CommandObserver {
    default void starting(Command command, Call call) {}

    void ended(Command command, Call call, long nanos, long replyBytes);
}
