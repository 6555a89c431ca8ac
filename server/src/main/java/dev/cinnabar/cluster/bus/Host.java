package dev.cinnabar.cluster.bus;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.net.Dialer;
import java.util.random.RandomGenerator;

/** All that a {@link ClusterNode} knows of the world: a real server, or a simulated one. It never calls back at once. */
public interface Host {
    /** Unix time in milliseconds. */
    long now();

    RandomGenerator random();

    BusOptions options();

    Dialer dialer();

    void after(long millis, Runnable task);

    void log(String message);

    /** For what a large cluster says too often to log by default. */
    default void logDetail(String message) {}

    /** Returns once the topology is on disk. */
    void save(Topology topology);

    /** A role, an owner, an address or the cluster's state may have changed. The server must bring itself in line. */
    void changed();

    long replicationOffset();

    /** For a replica: how long its link to its primary has been silent or down. Very long if it has never had its data. */
    long millisSincePrimarySpoke();

    /** Holds back clients' writes, and runs the task once none is under way. */
    void pauseWrites(Runnable paused);

    /** Takes effect only after all changes so far, so that a paused write meets the new role. */
    void resumeWrites();

    /** Another node's client has published. The bytes are the server's to keep. */
    void published(Slice channel, Slice message, boolean toShard);
}
