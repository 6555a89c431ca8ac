package dev.cinnabar.persistence.snapshots;

import static java.util.concurrent.TimeUnit.MICROSECONDS;

import dev.cinnabar.commands.Server;
import dev.cinnabar.config.Config;
import dev.cinnabar.config.Settings;
import dev.cinnabar.disk.Disk;
import dev.cinnabar.disk.DiskFile;
import dev.cinnabar.keyspace.Guard;
import dev.cinnabar.persistence.snapshots.Spool.Piece;
import dev.cinnabar.rdb.Rdb;
import dev.cinnabar.rdb.SnapshotWriter;
import io.netty.buffer.ByteBuf;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Empties a {@link Spool} into a snapshot's file, on a thread of its own. Nothing else of a snapshot waits for the disk. */
final class Scribe {
    private static final long LONGEST_SLEEP_NANOS = 50_000_000;

    private final Server server;
    private final Disk disk;
    private final Snapshot snapshot;
    private final Spool spool;
    private final List<Snapshots.Step> beforeRename;
    private final Path temporary;
    private final boolean checksummed;
    private final boolean syncsEarly;
    private final Set<Aside> asides = new HashSet<>();
    private final AtomicLong asidesMade = new AtomicLong();
    private final AtomicInteger version = new AtomicInteger(Rdb.OLDEST_WRITTEN_VERSION);
    private final AtomicLong keysWritten = new AtomicLong();

    Scribe(Server server, Snapshot snapshot, Spool spool, List<Snapshots.Step> beforeRename) {
        this.server = server;
        this.snapshot = snapshot;
        this.spool = spool;
        this.beforeRename = beforeRename;
        disk = server.disk();
        temporary = Drafts.of(snapshot.file);
        Config config = server.config();
        checksummed = config.get(Settings.SNAPSHOTS.checksum);
        syncsEarly = config.get(snapshot.earlySync);
    }

    /** Any thread may call it. */
    Aside newAside() {
        return new Aside(disk, Path.of(temporary + "." + asidesMade.incrementAndGet()), spool);
    }

    /** Any thread may call it, before the spool closes. */
    void needVersion(int needed) {
        version.accumulateAndGet(needed, Math::max);
    }

    long keysWritten() {
        return keysWritten.get();
    }

    /** Returns the file's size once the spool has closed. */
    long write() throws IOException {
        if (snapshot.stream != null) {
            return writeTo(snapshot.stream, null);
        }
        long[] size = {0};
        try (Closeable _ = Drafts.protect(disk, temporary)) {
            disk.replace(snapshot.file, temporary, file -> size[0] = writeDraft(file));
        }
        return size[0];
    }

    private long writeDraft(DiskFile file) throws IOException {
        long size;
        try (EarlySync sync = new EarlySync(server, temporary, file)) {
            size = writeTo(file, syncsEarly ? sync : null);
        }
        for (Snapshots.Step step : beforeRename) {
            step.run();
        }
        spool.check();
        return size;
    }

    private long writeTo(WritableByteChannel file, @Nullable EarlySync sync) throws IOException {
        try {
            SnapshotWriter output = new SnapshotWriter(file, checksummed);
            for (Piece piece; (piece = spool.take()) != null; ) {
                write(piece, output);
                if (sync != null) {
                    sync.reached(output.size());
                }
                count(piece.keys());
                Guard.yieldCore(); // A loop that shares this core would otherwise wait for a whole time slice.
            }
            output.finish(snapshot.isStreamed() ? Rdb.OLDEST_WRITTEN_VERSION : version.get());
            return output.size();
        } finally {
            for (Aside aside : asides) {
                aside.discard();
            }
        }
    }

    private void write(Piece piece, SnapshotWriter output) throws IOException {
        Aside aside = piece.aside();
        if (aside == null) {
            try {
                for (ByteBuf block : piece.blocks()) {
                    output.append(block.nioBuffer());
                }
            } finally {
                spool.recycle(piece.blocks());
            }
            return;
        }
        asides.add(aside);
        aside.add(piece.blocks());
        if (piece.keys() > 0) {
            aside.copyTo(output);
            asides.remove(aside);
            aside.discard();
        }
    }

    private void count(int keys) throws IOException {
        keysWritten.addAndGet(keys);
        for (long start = System.nanoTime(), left; (left = keys * delayNanos() - (System.nanoTime() - start)) > 0; ) {
            spool.sleep(Math.min(left, LONGEST_SLEEP_NANOS));
        }
    }

    /** There is no child process to kill, so a change of the setting is the way to hurry a slowed snapshot. */
    private long delayNanos() {
        return MICROSECONDS.toNanos(server.config().get(Settings.SNAPSHOTS.keySaveDelay));
    }
}
