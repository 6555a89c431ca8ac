package dev.cinnabar.persistence.aof;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import dev.cinnabar.disk.Disk;
import dev.cinnabar.disk.DiskFile;
import dev.cinnabar.persistence.aof.Manifest.Part;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/**
 * The files of an append-only file, locked for one server, and every change to their set. Thread-safe.
 *
 * <p>Renaming the manifest is the one step that changes what a start would load. A new manifest is first {@linkplain
 * #propose proposed} under a temporary name, before the new files take theirs, so that after a crash it tells which files
 * never came to count. No file is deleted unless a manifest says so.
 */
final class Folder implements Closeable {
    interface Reader {
        void read(List<Path> parts) throws IOException;
    }

    private final Layout layout;
    private final Disk disk;
    private final Closeable lock;
    private Manifest manifest = Manifest.EMPTY;

    /** After a failed commit, a start may still find the manifest before, and so need what this one calls history. */
    private boolean inDoubt;

    private Folder(Layout layout, Closeable lock) {
        this.layout = layout;
        this.lock = lock;
        disk = layout.disk();
    }

    static Folder claim(Layout layout) throws IOException {
        layout.disk().createDirectory(layout.directory());
        Closeable lock = layout.disk().tryLock(layout.lockFile(), false);
        if (lock == null) {
            throw new AofException("Another server is using the append only file in " + layout.directory()
                    + ". Give each server its own dir");
        }
        Folder folder = new Folder(layout, lock);
        try {
            folder.manifest = layout.readManifest();
            return folder;
        } catch (IOException problem) {
            lock.close();
            throw problem;
        }
    }

    Layout layout() {
        return layout;
    }

    synchronized Manifest manifest() {
        return manifest;
    }

    /** No rewrite replaces the parts meanwhile. */
    synchronized void whileUnchanged(Reader reader) throws IOException {
        reader.read(layout.locate(manifest));
    }

    /** Without their manifest they would count for nothing, and the server would start as if they were not there. */
    synchronized void refuseOrphans() throws IOException {
        List<Path> parts = layout.listParts();
        if (!disk.exists(layout.manifestFile()) && !disk.exists(proposal()) && !parts.isEmpty()) {
            throw new AofException(layout.manifestFile() + " is missing, but there is " + parts.getFirst()
                    + ". Restore the manifest, or move the directory away");
        }
    }

    /** Deletes what a crash left of a rewrite. */
    synchronized void sweep() throws IOException {
        for (Path file : layout.listTemporaries()) {
            disk.delete(file);
        }
        if (disk.exists(proposal())) {
            try {
                withdraw(layout.readManifest(proposal()));
            } catch (AofException unfinished) {
                disk.delete(proposal());
            }
        }
    }

    /** After a load: upgrades a single file, and opens the last increment, which it makes if there is none. */
    synchronized Segment openLastIncrement() throws IOException {
        if (layout.awaitsUpgrade(manifest)) {
            replaceManifest(manifest);
            disk.renameDurably(layout.singleFile(), layout.file(requireNonNull(manifest.base())));
            syncParent();
        }
        if (manifest.increments().isEmpty()) {
            Part part = nextIncrement();
            Manifest next = manifest.withIncrement(part);
            disk.create(Layout.temporary(layout.file(part))).close();
            propose(next, List.of(part));
            commit(next);
        }
        // The process before may have died between renaming the manifest and syncing its name.
        disk.syncDirectory(layout.directory());
        Path last = layout.file(manifest.increments().getLast());
        return new Segment(disk, last, disk.openToAppend(last));
    }

    synchronized Part nextBase(boolean asSnapshot) {
        Part base = manifest.base();
        return layout.unusedBase(base == null ? 1 : base.sequence() + 1, asSnapshot);
    }

    synchronized Part nextIncrement() {
        List<Part> increments = manifest.increments();
        return layout.unusedIncrement(
                increments.isEmpty() ? 1 : increments.getLast().sequence() + 1);
    }

    /** Does all that needs space. The new parts are under their temporary names. */
    synchronized void propose(Manifest next, List<Part> newParts) throws IOException {
        byte[] text = next.text().getBytes(ISO_8859_1);
        try (DiskFile file = disk.create(proposal())) {
            file.writeFully(text, 0, text.length);
            file.sync();
        }
        if (!disk.exists(layout.manifestFile())) {
            syncParent();
            disk.syncDirectory(layout.directory());
        }
        for (Part part : newParts) {
            disk.rename(Layout.temporary(layout.file(part)), layout.file(part));
        }
        if (!newParts.isEmpty()) {
            disk.syncDirectory(layout.directory());
        }
    }

    /** Undoes a proposal that was not committed. */
    synchronized void withdraw(Manifest proposed) throws IOException {
        for (Part part : proposed.parts()) {
            if (!manifest.parts().contains(part)) {
                disk.delete(layout.file(part));
            }
        }
        disk.syncDirectory(layout.directory());
        if (!inDoubt) {
            disk.delete(proposal());
        }
    }

    /** If this fails, a start may find either manifest. */
    synchronized void commit(Manifest proposed) throws IOException {
        manifest = proposed;
        inDoubt = true;
        disk.renameDurably(proposal(), layout.manifestFile());
        inDoubt = false;
    }

    synchronized void deleteHistory() throws IOException {
        if (!inDoubt && !manifest.history().isEmpty()) {
            for (Part part : manifest.history()) {
                if (manifest.parts().stream().noneMatch(live -> live.name().equals(part.name()))) {
                    disk.delete(layout.file(part));
                }
            }
            replaceManifest(manifest.withoutHistory());
        }
    }

    @Override
    public void close() throws IOException {
        lock.close();
    }

    private void replaceManifest(Manifest next) throws IOException {
        propose(next, List.of());
        commit(next);
    }

    private Path proposal() {
        return Layout.temporary(layout.manifestFile());
    }

    private void syncParent() throws IOException {
        disk.syncDirectory(requireNonNull(layout.directory().getParent()));
    }
}
