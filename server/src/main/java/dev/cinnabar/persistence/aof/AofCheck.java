package dev.cinnabar.persistence.aof;

import static java.util.Objects.requireNonNull;

import dev.cinnabar.commands.CommandTable;
import dev.cinnabar.config.ByteText;
import dev.cinnabar.disk.Disk;
import dev.cinnabar.disk.DiskFile;
import dev.cinnabar.persistence.SnapshotCheck;
import dev.cinnabar.rdb.RdbException;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;

/** Verifies an append-only file without a server, describes it, and cuts damage off its end. */
public final class AofCheck {
    private final Disk disk;
    private final Vocabulary vocabulary;
    private final Consumer<String> report;

    /** It reports line by line. */
    public AofCheck(Disk disk, CommandTable commands, Consumer<String> report) {
        this.disk = disk;
        this.report = report;
        vocabulary = new Vocabulary(commands);
    }

    /** Whether the path is to be checked here, and not as a snapshot. */
    public boolean recognises(Path path) throws IOException {
        if (Files.isDirectory(path) || path.toString().endsWith(".aof") || isManifest(path)) {
            return true;
        }
        try (DiskFile file = disk.openToRead(path)) {
            byte[] first = FileBytes.head(file, 1);
            return first.length == 1 && (first[0] == '*' || first[0] == '#');
        }
    }

    /**
     * Throws {@link AofException} if it is damaged, unless that is fixed.
     *
     * @param target a manifest, the directory of one, or a single file
     */
    public void run(Path target, boolean fixing) throws IOException {
        Path path = Files.isDirectory(target) ? manifestIn(target) : target;
        Layout layout = layoutOf(path);
        boolean listed = isManifest(path) || disk.exists(layout.manifestFile());
        List<Path> whole = listed ? layout.locate(layout.readManifest()) : List.of(path);
        try (Closeable _ = fixing && listed ? lock(layout) : () -> {}) {
            for (Path part : isManifest(path) ? whole : List.of(path)) {
                check(part, fixing, part.equals(whole.getLast()) || !whole.contains(part));
            }
        }
        report.accept("Sound");
    }

    private void check(Path path, boolean fixing, boolean last) throws IOException {
        Verdict verdict;
        try (DiskFile file = disk.openToRead(path)) {
            report.accept(path.getFileName() + ", " + file.size() + " bytes");
            long from = Standing.startsWithSnapshot(file) ? checkSnapshot(path) : 0;
            verdict = Verifier.verify(file, from, vocabulary);
        }
        report.accept("  Commands: " + verdict.commands());
        if (verdict.isSound()) {
            return;
        }
        String loss = "the last " + verdict.unsoundBytes() + " bytes, from offset " + verdict.soundBytes();
        if (!last) {
            throw new AofException(verdict.describe(path) + ". Later files build on it, so it cannot be cut");
        }
        if (!fixing) {
            throw new AofException(verdict.describe(path) + ". --fix would cut off " + loss);
        }
        report.accept("  " + verdict.describe(path));
        Path copy = FileBytes.cut(disk, path, verdict.soundBytes(), 0, ".damaged");
        report.accept("  Cut off " + loss + ". The file as it was is in " + copy);
    }

    private long checkSnapshot(Path path) throws IOException {
        try {
            return SnapshotCheck.ofPreamble(path, line -> report.accept("  " + line));
        } catch (RdbException problem) {
            throw new AofException(path + ": " + problem.getMessage(), problem);
        }
    }

    private Closeable lock(Layout layout) throws IOException {
        Closeable lock = disk.tryLock(layout.lockFile(), false);
        if (lock == null) {
            throw new AofException("A server is using the files in " + layout.directory() + "; stop it first");
        }
        return lock;
    }

    private Path manifestIn(Path directory) throws IOException {
        List<Path> manifests = disk.list(directory).stream()
                .filter(path ->
                        isManifest(path) && !String.valueOf(path.getFileName()).startsWith(Layout.TEMPORARY))
                .toList();
        if (manifests.size() != 1) {
            throw new AofException(directory + " has " + manifests.size() + " manifests; name the file to check");
        }
        return manifests.getFirst();
    }

    private Layout layoutOf(Path path) {
        String name = String.valueOf(path.getFileName()).replaceFirst("\\.(manifest|\\d+\\.(base|incr)\\.aof)\\z", "");
        return new Layout(disk, requireNonNull(path.getParent()), ByteText.encode(name));
    }

    private static boolean isManifest(Path path) {
        return path.toString().endsWith(Layout.MANIFEST);
    }
}
