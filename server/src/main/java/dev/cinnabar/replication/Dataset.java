package dev.cinnabar.replication;

import dev.cinnabar.net.Address;
import dev.cinnabar.net.Wire;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** What the state machines need of the data. Those methods that say so are called only {@link Host#exclusively}. */
interface Dataset {
    /** Work in the background. Its listener is called as the {@link Host} calls tasks, even after this. */
    interface Job {
        void cancel();
    }

    interface SaveListener {
        /** The snapshot holds this instant. Called exclusively. */
        void cut();

        void saved();

        void failed(String reason);
    }

    interface LoadListener {
        /** Asks whether the present data may be dropped now. Called exclusively. */
        boolean mayReplace();

        /** The database is the one that the stream has selected at the snapshot's offset. */
        void loaded(int database);

        /** The data is as it was before, or empty if it was being replaced. */
        void failed(String reason);
    }

    /** Runs a primary's commands. */
    interface Applier {
        /** There is more to read. Called on the home thread. */
        void wake();

        /** No further command runs. */
        void close();
    }

    /** Whether it may call a primary: it is not loading, and no write of its own can still join its stream. */
    boolean isReady();

    /** Exclusively: with a primary, it refuses writes and deletes nothing by itself. */
    void setPrimary(@Nullable Address primary);

    /** Exclusively: whether this server's own writes go to {@link History#record}, starting with a SELECT. */
    void setRecording(boolean on);

    /** Exclusively: writes wait while this is on. */
    void holdWrites(boolean on);

    /** Whether writes wait, for any reason. */
    boolean isPaused();

    /** Adds a command to the recorded stream, after the writes so far. */
    void emit(String... words);

    /** Writes a snapshot into the payload, and finishes that. */
    Job save(Payload payload, SaveListener listener);

    /**
     * Replaces the data with the snapshot, which is about to arrive. Loads follow one another, even if one is cancelled.
     *
     * @param related whether the snapshot comes from the same history as the data
     */
    Job load(Payload payload, boolean related, LoadListener listener);

    /** The wire is only for showing where the commands come from. */
    Applier apply(Attempt attempt, Inflow inflow, Wire wire);

    /** On a replica, the offset up to which the append-only file is synced. */
    OptionalLong syncedOffset();

    /** A replica has gone, or has confirmed something. */
    void replicasChanged();
}
