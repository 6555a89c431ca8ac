package dev.cinnabar.sentinel;

import dev.cinnabar.net.Dialer;
import java.lang.System.Logger.Level;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.random.RandomGenerator;

/** All that a {@link Sentinel} knows of the world. It is called, and calls back later, on the sentinel's one thread. */
interface Environment {
    /** A script that runs. */
    record Child(long pid, Runnable kill) {}

    Dialer dialer();

    /** The system's time, which may jump. */
    long millis();

    RandomGenerator random();

    /** The port on which other sentinels reach this one. */
    int port();

    /** The password of this sentinel's default user, or an empty string. */
    String password();

    void log(Level level, String message);

    void publish(String channel, String message);

    /** Replaces the file's {@code sentinel} directives. Returns true only once they would outlive a power cut. */
    boolean save(List<List<String>> directives);

    boolean isExecutable(String path);

    /** Starts a program with these arguments. One that a signal ends has the status 128 plus the signal. */
    Child launch(List<String> command, IntConsumer whenEnded);

    /** Ends the process, for SENTINEL SIMULATE-FAILURE. */
    void crash();
}
