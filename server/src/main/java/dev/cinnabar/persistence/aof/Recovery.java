package dev.cinnabar.persistence.aof;

import static java.lang.System.Logger.Level.INFO;
import static java.lang.System.Logger.Level.WARNING;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.cinnabar.commands.Server;
import dev.cinnabar.config.Config;
import dev.cinnabar.config.ConfigException;
import dev.cinnabar.config.Settings;
import dev.cinnabar.disk.Disk;
import dev.cinnabar.persistence.Saves;
import dev.cinnabar.persistence.loading.DeadKeys;
import dev.cinnabar.persistence.loading.Loading;
import dev.cinnabar.persistence.snapshots.Drafts;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Brings a new server's data in from its files: the append-only file if it is on and there, and otherwise the snapshot. It
 * stops the start where going on would leave later writes behind, and changes no data file before it knows that it won't.
 */
public final class Recovery {
    private static final long QUICK_LOAD_MILLIS = 300;

    private final Server server;
    private final Config config;
    private final Disk disk;
    private final Saves saves;
    private final AppendOnly appendOnly;
    private final Layout layout;

    public Recovery(Server server) {
        this.server = server;
        config = server.config();
        disk = server.disk();
        saves = Saves.of(server);
        appendOnly = AppendOnly.of(server);
        layout = Layout.of(disk, config);
    }

    /** The result is that of {@link Loading#startUp}. */
    public CompletableFuture<?> start() {
        boolean logging = config.get(Settings.AOF.on);
        if (!config.keepsFiles() && !logging) {
            return CompletableFuture.completedFuture(null);
        }
        boolean fresh = !disk.exists(saves.file()) && !disk.exists(layout.mainFile());
        appendOnly.setStarting(true);
        CompletableFuture<?> done = Loading.of(server).startUp(() -> recover(logging));
        // No client should meet LOADING if there is nothing to load, or next to nothing.
        CompletableFuture<Boolean> over = done.handle((_, _) -> true);
        (fresh ? over : over.completeOnTimeout(false, QUICK_LOAD_MILLIS, MILLISECONDS)).join();
        return done;
    }

    private void recover(boolean logging) throws IOException {
        try {
            if (logging) {
                startWithLog();
            } else {
                startWithoutLog();
            }
        } catch (FileSystemException problem) {
            throw new IOException(problem.getFile() + ": " + ConfigException.reason(problem), problem);
        }
        sweep(logging);
        saves.forgetChanges();
        appendOnly.setStarting(false);
    }

    /** Deletes the temporary files of a crash. A start with the log has done so in its folder. */
    private void sweep(boolean logging) {
        try {
            Drafts.sweep(disk, saves.file());
            if (!logging
                    && disk.exists(layout.directory())
                    && !layout.listTemporaries().isEmpty()) {
                try (Folder folder = Folder.claim(layout)) {
                    folder.sweep();
                }
            }
        } catch (IOException problem) {
            server.log().log(WARNING, "Cannot delete old temporary files: " + ConfigException.reason(problem));
        }
    }

    private void startWithLog() throws IOException {
        Folder folder = appendOnly.claim();
        lockSnapshot(true);
        folder.refuseOrphans();
        Manifest manifest = folder.manifest();
        if (manifest.parts().isEmpty()) {
            loadSnapshot();
            folder.sweep();
            appendOnly.create();
            return;
        }
        List<Path> paths = layout.locate(manifest);
        AofLoader loader = new AofLoader(server, paths, null);
        Loading.of(server).begin(FileBytes.size(disk, paths));
        loader.load();
        server.statistics().reset(); // No client sent those commands.
        Standing log = Standing.ofLog(layout, manifest, paths);
        refuseToIgnoreSnapshot(new Standing(log.file(), log.position().plus(-loader.tailBytes()), log.blank()));
        folder.sweep();
        loader.setTailAside();
        appendOnly.resume(folder);
    }

    private void startWithoutLog() throws IOException {
        lockSnapshot(false);
        Standing log = readIgnored(layout.mainFile(), () -> {
            Manifest manifest = layout.readManifest();
            return Standing.ofLog(layout, manifest, layout.locate(manifest));
        });
        Standing snapshot = loadSnapshot();
        if (log != null && (snapshot == null ? !log.blank() : isAhead(log, snapshot))) {
            throw new AofException(log.file() + " holds later writes than " + saves.file()
                    + (snapshot == null ? ", which does not exist," : ",") + " but appendonly is no. To keep them,"
                    + " start with appendonly yes, and SAVE before you turn it off. To drop them, move "
                    + (log.file().equals(layout.manifestFile()) ? layout.directory() : log.file()) + " away");
        }
    }

    private void refuseToIgnoreSnapshot(Standing log) throws IOException {
        Standing snapshot = readIgnored(saves.file(), () -> Standing.ofSnapshot(disk, saves.file()));
        if (snapshot != null && snapshot.position().equals(log.position())) {
            saves.noteLoaded(Standing.fieldsOf(disk, saves.file())); // It describes the very data that was loaded.
        }
        if (snapshot == null || snapshot.blank()) {
            return;
        }
        String remedy = " To load the snapshot, move " + layout.directory() + " away. To load the append only file, ";
        if (isAhead(snapshot, log)) {
            throw new AofException(snapshot.file() + " holds later writes than " + log.file()
                    + ", which appendonly yes would load." + remedy + "move the snapshot away");
        }
        if (!snapshot.isComparableTo(log) && !config.isGiven(Settings.AOF.on)) {
            // Redis, with the same configuration, would load the snapshot.
            throw new AofException("Nothing shows whether " + snapshot.file() + " or " + log.file()
                    + " holds the later writes, and appendonly is not set." + remedy + "set appendonly yes");
        }
    }

    /** Whether the first is known to hold writes that the second lacks. */
    private boolean isAhead(Standing ignored, Standing loaded) {
        if (ignored.isComparableTo(loaded)) {
            return ignored.position().writes() > loaded.position().writes();
        }
        if (!ignored.blank()) {
            server.log().log(
                    WARNING, ignored.file() + " is ignored. It has no position in common with " + loaded.file());
        }
        return loaded.blank() && !ignored.blank();
    }

    private interface Reading {
        Standing read() throws IOException;
    }

    private @Nullable Standing readIgnored(Path file, Reading reading) {
        try {
            return disk.exists(file) ? reading.read() : null;
        } catch (IOException problem) {
            server.log().log(WARNING, file + " is ignored, and cannot be read: " + ConfigException.reason(problem));
            return null;
        }
    }

    private @Nullable Standing loadSnapshot() throws IOException {
        long start = System.nanoTime();
        if (saves.load(DeadKeys.DROP) == null) {
            return null;
        }
        double seconds = (System.nanoTime() - start) / 1e9;
        server.log().log(INFO, String.format(Locale.ROOT, "DB loaded from disk: %.3f seconds", seconds));
        Standing snapshot = Standing.ofSnapshot(disk, saves.file());
        appendOnly.timeline().moveTo(snapshot.position());
        return snapshot;
    }

    /** Servers with append-only files of their own may share a snapshot, since neither depends on it. */
    private void lockSnapshot(boolean shared) throws IOException {
        if (!saves.hasSavePoints()) {
            return;
        }
        Closeable lock;
        try {
            lock = disk.tryLock(saves.file().resolveSibling(saves.file().getFileName() + ".lock"), shared);
        } catch (IOException problem) {
            server.log().log(WARNING, "Cannot lock " + saves.file() + ": " + ConfigException.reason(problem));
            return;
        }
        if (lock == null) {
            throw new AofException("Another server is using " + saves.file() + ". Give each server its own dir");
        }
        server.lifetime().closeAtEnd(lock);
    }
}
