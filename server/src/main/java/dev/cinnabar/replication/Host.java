package dev.cinnabar.replication;

import dev.cinnabar.config.Config;
import dev.cinnabar.net.Address;
import dev.cinnabar.net.Wire;
import dev.cinnabar.stats.Counter;

/**
 * What the state machines need of their surroundings, which are a server or a simulation.
 *
 * <p>The machines do no I/O and take no lock. The host calls them one at a time, and so are the tasks and listeners that
 * they give it. Wires are used only on the home thread, which is that of ticks, listeners and tasks.
 */
interface Host {
    Config config();

    /** From any origin, and never backwards. */
    long nowMillis();

    /** Forty random hexadecimal digits. */
    String newId();

    /** The port that clients reach this server on. */
    int port();

    Wire dial(Address address, Wire.Listener listener);

    Spool newSpool(long start);

    void notice(String message);

    void warn(String message);

    void count(Counter counter, long amount);

    /** Runs the task later, on the home thread. */
    void execute(Runnable task);

    /** {@link #execute}, while no command runs and with every write so far in the {@link History}. */
    void exclusively(Runnable task);
}
