package dev.cinnabar.persistence.snapshots;

import dev.cinnabar.disk.Disk;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The files of snapshots that are not whole yet. Servers may share a directory, from one JVM or from several containers, so
 * a process's id tells nothing. A draft has a random number instead, and a lock beside it that ends with its writer.
 */
public final class Drafts {
    private static final String LOCK = ".lock";
    private static final long NUMBERS = 1_000_000_000_000L;

    private Drafts() {}

    static Path of(Path file) {
        return file.resolveSibling("temp-" + ThreadLocalRandom.current().nextLong(NUMBERS) + "-" + file.getFileName());
    }

    /** Keeps sweeps away until the result is closed. Where nothing can be locked, saving works and sweeping does not. */
    static @Nullable Closeable protect(Disk disk, Path draft) {
        try {
            return tryLock(disk, draft);
        } catch (IOException unlockable) {
            return () -> release(disk, draft, () -> {});
        }
    }

    /** Deletes what crashes have left of this file, and of copies whose names end like it. */
    public static void sweep(Disk disk, Path file) throws IOException {
        Pattern names = Pattern.compile("(temp-\\d+-(.*-)?%s)(%s)?"
                .formatted(Pattern.quote(String.valueOf(file.getFileName())), Pattern.quote(LOCK)));
        for (Path path : disk.list(file.resolveSibling(".").normalize())) {
            Matcher name = names.matcher(String.valueOf(path.getFileName()));
            if (name.matches()) {
                Path draft = path.resolveSibling(name.group(1));
                try (Closeable lock = tryLock(disk, draft)) {
                    if (lock != null) {
                        disk.delete(draft);
                    }
                }
            }
        }
    }

    private static @Nullable Closeable tryLock(Disk disk, Path draft) throws IOException {
        Closeable lock = disk.tryLock(lockOf(draft), false);
        return lock == null ? null : () -> release(disk, draft, lock);
    }

    private static void release(Disk disk, Path draft, Closeable lock) {
        try (lock) {
            disk.delete(lockOf(draft));
        } catch (IOException ignored) {
            // It is empty, and the next start sweeps it up.
        }
    }

    private static Path lockOf(Path draft) {
        return draft.resolveSibling(draft.getFileName() + LOCK);
    }
}
