package dev.cinnabar.persistence.aof;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import dev.cinnabar.commands.Server;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.config.Settings;
import dev.cinnabar.disk.Disk;
import dev.cinnabar.disk.DiskFile;
import dev.cinnabar.log.Feed;
import dev.cinnabar.persistence.Waiting;
import dev.cinnabar.persistence.aof.Manifest.Part;
import dev.cinnabar.persistence.snapshots.Snapshot;
import dev.cinnabar.persistence.snapshots.Snapshots;
import dev.cinnabar.stats.Counter;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One attempt to replace all files by a new base and, if the log is on, a new increment. Any thread may cancel it. */
final class Rewrite {
    static final long NOT_CUT = -1;

    private final Server server;
    private final Disk disk;
    private final Folder folder;
    private final Appender appender;
    private final Timeline timeline;
    private final boolean asSnapshot;
    private final Part base;
    private final @Nullable Part increment;
    private final Path snapshotFile;
    private final Snapshot snapshot;
    private volatile @Nullable Segment draft;
    private volatile @Nullable Position position;
    private volatile long cutMillis = NOT_CUT;
    private volatile boolean cancelled;

    Rewrite(Server server, Folder folder, Appender appender, Timeline timeline, boolean logging) {
        this.server = server;
        this.folder = folder;
        this.appender = appender;
        this.timeline = timeline;
        disk = server.disk();
        asSnapshot = server.config().get(Settings.AOF.rdbPreamble);
        base = folder.nextBase(asSnapshot);
        increment = logging ? folder.nextIncrement() : null;
        snapshotFile = asSnapshot ? temporary(base) : Layout.temporary(temporary(base));
        snapshot = new Snapshot(snapshotFile).atCut(this::cut).syncedEarlyIf(Settings.AOF.incrementalSync);
    }

    long cutMillis() {
        return cutMillis;
    }

    /** Once it returns, the log will not be turned on for this rewrite. */
    void cancel() {
        synchronized (this) {
            cancelled = true;
        }
        snapshot.cancel();
    }

    /** Throws {@link CancellationException} if it was cancelled in time. */
    void run() throws IOException {
        try {
            if (increment != null) {
                disk.create(temporary(increment)).close();
                draft = new Segment(disk, folder.layout().file(increment), disk.openToAppend(temporary(increment)));
            }
            Snapshots.of(server).take(snapshot);
            Waiting.until(server, snapshot.result());
            if (!asSnapshot) {
                writeCommands();
            }
            synchronized (folder) {
                install();
            }
        } finally {
            cancel();
            discardLeftovers();
        }
    }

    private synchronized void cut(Workspace workspace, Map<String, String> fields) {
        fields.put("aof-base", "1");
        if (draft != null && !cancelled) {
            Feed feed = server.writeLog().file();
            feed.open(appender, feed.position());
            timeline.follow(appender::streamBytes);
            appender.beginDraft(draft);
        }
        position = timeline.now();
        cutMillis = server.store().clock().millis();
        workspace.counters().increment(Counter.AOF_REWRITES);
    }

    private void writeCommands() throws IOException {
        try (DiskFile source = disk.openToRead(snapshotFile);
                DiskFile target = disk.create(temporary(base))) {
            String head = (server.config().get(Settings.AOF.timestamps) ? Appender.timestamp(cutMillis / 1000) : "")
                    + "#" + Position.FIELD + ":" + requireNonNull(position).text() + "\r\n";
            target.writeFully(head.getBytes(US_ASCII), 0, head.length());
            CommandBase.convert(source, target::writeFully, this::stopIfCancelled);
            target.sync();
        }
    }

    private void install() throws IOException {
        stopIfCancelled();
        long baseBytes = FileBytes.size(disk, List.of(temporary(base)));
        Manifest next = folder.manifest().rewritten(base, increment);
        Segment segment = draft;
        long synced = 0;
        try {
            folder.propose(next, next.parts());
            if (segment != null) {
                segment.sync(); // The long one, which no reply waits for.
                synced = appender.countOnDraft();
                segment.sync();
            }
            stopIfCancelled();
        } catch (IOException | CancellationException problem) {
            appender.dropDraft();
            folder.withdraw(next);
            throw problem;
        }
        try {
            folder.commit(next);
        } catch (IOException problem) {
            appender.giveUpIfCountingOnDraft(problem);
            throw problem;
        }
        if (segment != null) {
            draft = appender.promote(segment, baseBytes, synced);
        }
    }

    private void stopIfCancelled() {
        if (cancelled || server.lifetime().isOver()) {
            throw new CancellationException("the rewrite was cancelled");
        }
    }

    private void discardLeftovers() {
        appender.dropDraft();
        if (draft != null) {
            draft.close();
        }
        Stream<Path> parts =
                Stream.concat(Stream.of(base), Stream.ofNullable(increment)).map(this::temporary);
        for (Path file : Stream.concat(parts, Stream.of(snapshotFile))
                .filter(disk::exists)
                .toList()) {
            try {
                disk.delete(file);
            } catch (IOException ignored) {
                // The next start sweeps it up.
            }
        }
    }

    private Path temporary(Part part) {
        return Layout.temporary(folder.layout().file(part));
    }
}
