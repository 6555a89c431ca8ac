package dev.cinnabar.commands;

/** Hears of all one client's commands, also those in transactions and scripts, on whichever loop runs them. */
public interface CommandListener {
    void starting(Command command, Call call);

    /** The command still holds its locks. */
    void ended(Command command, Call call);

    /** A request was answered with an error without being run. */
    void refused();
}
