package dev.cinnabar.persistence.snapshots;

import dev.cinnabar.commands.Workspace;
import dev.cinnabar.config.Setting;
import dev.cinnabar.config.Settings;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** One order for {@link Snapshots}, and its outcome. It is described before it is handed in. */
public final class Snapshot {
    /** Runs at the instant that a snapshot holds: on a loop, between commands, with the token and every stripe. */
    public interface Cut {
        /** It may add fields to the file's head. */
        void made(Workspace workspace, Map<String, String> fields);
    }

    final Path file;
    Cut atCut = (_, _) -> {};
    IntPredicate stripes = _ -> true;
    Setting<Boolean> earlySync = Settings.SNAPSHOTS.incrementalSync;

    @Nullable
    WritableByteChannel stream;

    private final CompletableFuture<Long> result = new CompletableFuture<>();
    private @Nullable Spool spool;
    private boolean cancelled;

    /** Unless it is {@link #streamedTo} a channel, the file appears whole and synced, or not at all. */
    public Snapshot(Path file) {
        this.file = file;
    }

    /** Leaves out the keys of other stripes, which in a cluster are slots. */
    public Snapshot onlyStripes(IntPredicate wanted) {
        stripes = wanted;
        return this;
    }

    public Snapshot atCut(Cut action) {
        atCut = action;
        return this;
    }

    /**
     * Has it written to the channel instead, which may wait for a disk but not for a socket. No byte changes once written, so
     * its header states the oldest version, whatever it turns out to hold. The file's name is then only for temporary ones.
     */
    public Snapshot streamedTo(WritableByteChannel channel) {
        stream = channel;
        return this;
    }

    /** Names the setting that says whether the file is also synced while it grows. */
    public Snapshot syncedEarlyIf(Setting<Boolean> setting) {
        earlySync = setting;
        return this;
    }

    public boolean isStreamed() {
        return stream != null;
    }

    /** The file's size, or why there is none. What depends on it runs on any thread, so it must not wait. */
    public CompletableFuture<Long> result() {
        return result;
    }

    /** Any thread may call it. If the file is all but done, the snapshot may still succeed. */
    public void cancel() {
        Spool running;
        synchronized (this) {
            cancelled = true;
            running = spool;
        }
        if (running == null) {
            result.cancel(false);
        } else {
            running.abort(new CancellationException("the snapshot was cancelled"));
        }
    }

    /** Returns false if it has been cancelled. */
    synchronized boolean start(Spool output) {
        spool = cancelled ? null : output;
        return !cancelled;
    }

    synchronized boolean isWanted() {
        return !cancelled && !result.isDone();
    }
}
