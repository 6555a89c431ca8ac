package dev.cinnabar.persistence.aof;

import static java.lang.System.Logger.Level.WARNING;
import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.cinnabar.commands.Server;
import dev.cinnabar.config.Settings;
import dev.cinnabar.log.Feed;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Writes the log to the file, on whichever loop drains it. Its monitor guards it and its {@link Progress}.
 *
 * <p>The <em>current</em> increment is the manifest's last. From a rewrite's cut on, each byte also goes to the
 * <em>draft</em>, the increment that will follow the new base. So the old files stay complete until the new manifest
 * replaces them, no client waits for a change of files, and a failed rewrite leaves nothing behind.
 *
 * <p>Bytes that the current increment does not take wait in a {@link Backlog}, which is retried. After any other failure the
 * increment cannot be trusted and is given up, and only a rewrite recovers.
 */
final class Appender implements Feed.Sink {

    /** The increments that a sync must cover before the position counts as synced. */
    private record Sync(List<Segment> segments, long position) {}

    private final Server server;
    private final Progress progress;
    private final Object syncTurn = new Object();
    private @Nullable Segment current;
    private @Nullable Segment draft;
    private @Nullable IOException draftFailure;

    /** Whether a start may already find the draft in the manifest. */
    private boolean draftCounts;

    private @Nullable Backlog backlog;
    private boolean betweenUnits = true;
    private long stampedSecond;
    private long received;
    private long streamBytes;

    /** The sizes of the manifest's other files. */
    private long earlierBytes;

    Appender(Server server, Progress progress) {
        this.server = server;
        this.progress = progress;
        server.writeLog().durability().hastenWith(this::syncIfAwaited);
    }

    @Override
    public synchronized void accept(byte[] bytes, int length) {
        if (betweenUnits && server.config().get(Settings.AOF.timestamps)) {
            stamp();
        }
        betweenUnits = false;
        write(bytes, length);
    }

    @Override
    public synchronized void caughtUp(long position) {
        betweenUnits = true;
        received = position;
        if (draft != null) {
            draft.markWhole();
        }
        if (current == null) {
            progress.skipped(position);
        } else if (backlog == null) {
            current.markWhole();
            progress.written(position);
        }
    }

    static String timestamp(long second) {
        return "#TS:" + second + "\r\n";
    }

    /** All bytes so far, with annotations, whether a file took them or not. */
    synchronized long streamBytes() {
        return streamBytes;
    }

    synchronized boolean hasFile() {
        return current != null;
    }

    synchronized boolean isInUse() {
        return current != null || draft != null || progress.awaitsFile();
    }

    synchronized long fileBytes() {
        return earlierBytes + (current == null ? 0 : current.size());
    }

    /** The size of all files but the current increment. */
    synchronized long earlierBytes() {
        return earlierBytes;
    }

    synchronized int backlogBytes() {
        return backlog == null ? 0 : backlog.size();
    }

    /** Goes on with the files that were loaded, which have so many bytes in all. */
    synchronized void resume(Segment last, long totalBytes) {
        current = last;
        earlierBytes = totalBytes - last.size();
        progress.opened(received, received);
    }

    /** If there is no file, writers wait for one from now on. Returns whether they do. */
    synchronized boolean awaitFile() {
        if (current == null) {
            progress.awaitFile();
        }
        return current == null;
    }

    /** At a cut. */
    synchronized void beginDraft(Segment next) {
        draft = next;
        draftFailure = null;
        stampedSecond = 0;
    }

    /** From now on a write is only as safe as it is in the draft too. Returns the position that the draft has reached. */
    synchronized long countOnDraft() throws IOException {
        if (draft == null) {
            throw draftFailure == null ? new IOException("the file was given up meanwhile") : draftFailure;
        }
        draftCounts = true;
        return received;
    }

    /** Makes the draft current, unless it has been dropped. Returns the increment that is no longer needed. */
    synchronized @Nullable Segment promote(Segment next, long baseBytes, long syncedPosition) {
        if (!next.equals(draft)) {
            return next;
        }
        Segment old = current;
        current = next;
        earlierBytes = baseBytes;
        backlog = null;
        dropDraft();
        progress.opened(received, syncedPosition);
        return old;
    }

    /** The rewrite closes it. */
    synchronized void dropDraft() {
        draft = null;
        draftCounts = false;
    }

    /** Refuses writes until a rewrite has succeeded. */
    synchronized void giveUp(IOException cause) {
        forgetFiles();
        draftFailure = cause;
        progress.failed(cause);
    }

    synchronized void failIfAwaitingFile(IOException cause) {
        if (progress.awaitsFile()) {
            progress.failed(cause);
        }
    }

    synchronized void giveUpIfCountingOnDraft(IOException cause) {
        if (draftCounts) {
            giveUp(cause);
        }
    }

    /** Syncs and closes. What still arrives is dropped. */
    synchronized void stop() {
        try {
            for (Segment segment : pendingSync().segments) {
                segment.sync();
            }
        } catch (IOException problem) {
            server.log().log(WARNING, "Cannot sync the append only file: " + problem.getMessage());
        }
        forgetFiles();
    }

    /** Lets go of all who wait, as nothing is promised any more. */
    synchronized void turnOff() {
        stop();
        progress.closed(received);
    }

    private synchronized Sync pendingSync() {
        List<Segment> segments = new ArrayList<>(2);
        if (current != null) {
            segments.add(current);
        }
        if (draft != null && draftCounts) {
            segments.add(draft);
        }
        return new Sync(segments, progress.startSync());
    }

    /** Any thread may call it, and waits for the disk without the monitor. */
    void sync() {
        conclude(syncFiles());
    }

    /** Under {@code always} a loop syncs for itself, as all its replies wait anyway. One sync covers every loop's writes. */
    private void syncIfAwaited(long position) {
        synchronized (syncTurn) {
            if (progress.needsSyncNow(position)) {
                long start = System.nanoTime();
                sync();
                server.latency().report("aof-fsync-always", System.nanoTime() - start);
            }
        }
    }

    private Sync syncFiles() {
        Sync sync = pendingSync();
        for (Segment segment : sync.segments) {
            try {
                segment.sync();
            } catch (IOException problem) {
                syncFailed(segment, problem);
            }
        }
        return sync;
    }

    /** An increment whose sync failed is no longer current. */
    private synchronized void conclude(Sync sync) {
        if (current != null && sync.segments.contains(current)) {
            progress.synced(sync.position);
        }
    }

    synchronized void retryBacklog() {
        if (current != null && backlog != null && betweenUnits) {
            try {
                backlog.writeTo(current);
                backlog = null;
                current.markWhole();
                progress.recovered(received);
            } catch (IOException stillFull) {
                dropPartial(current);
            }
        }
    }

    private synchronized void syncFailed(Segment segment, IOException problem) {
        if (segment.equals(current) || segment.equals(draft)) {
            giveUp(problem);
        }
    }

    private void stamp() {
        long second = server.store().clock().millis() / 1000;
        if (second > stampedSecond) {
            stampedSecond = second;
            byte[] annotation = timestamp(second).getBytes(US_ASCII);
            write(annotation, annotation.length);
        }
    }

    private void write(byte[] bytes, int length) {
        streamBytes += length;
        long start = System.nanoTime();
        if (draft != null) {
            writeDraft(draft, ByteBuffer.wrap(bytes, 0, length));
        }
        if (backlog != null) {
            if (!backlog.add(bytes, length)) {
                giveUp(progress.failure());
            }
        } else if (current != null) {
            writeCurrent(current, ByteBuffer.wrap(bytes, 0, length));
        }
        server.latency().report("aof-write", System.nanoTime() - start);
    }

    private void writeDraft(Segment segment, ByteBuffer bytes) {
        try {
            segment.write(bytes);
        } catch (IOException problem) {
            giveUpIfCountingOnDraft(problem);
            draftFailure = problem;
            dropDraft();
        }
    }

    private void writeCurrent(Segment segment, ByteBuffer bytes) {
        try {
            segment.write(bytes);
        } catch (IOException problem) {
            progress.failed(problem);
            // If an interrupt has closed the file, nobody knows how much of the write it took.
            backlog = problem instanceof ClosedChannelException ? null : Backlog.of(segment, bytes);
            if (backlog == null) {
                giveUp(problem);
            } else {
                dropPartial(segment);
            }
        }
    }

    private void dropPartial(Segment segment) {
        try {
            segment.dropPartial();
        } catch (IOException problem) {
            giveUp(problem);
        }
    }

    private void forgetFiles() {
        if (current != null) {
            try {
                current.dropPartial();
            } catch (IOException ignored) {
                // The next start sets that tail aside.
            }
            earlierBytes += current.size();
            current.close();
        }
        current = null;
        backlog = null;
        dropDraft();
    }
}
