package dev.cinnabar.persistence.snapshots;

import dev.cinnabar.disk.Disk;
import java.io.IOException;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The names that snapshots have until they are whole. Each has its process's id, as processes may share a directory. */
public final class Drafts {
    private Drafts() {}

    static Path of(Path file) {
        return file.resolveSibling("temp-" + ProcessHandle.current().pid() + "-" + file.getFileName());
    }

    /** Deletes what crashes have left of this file, and of copies whose names end like it. Call it before any save. */
    public static void sweep(Disk disk, Path file) throws IOException {
        Pattern draft = Pattern.compile("temp-(\\d{1,18})-(.*-)?" + Pattern.quote(String.valueOf(file.getFileName())));
        for (Path path : disk.list(file.resolveSibling(".").normalize())) {
            Matcher name = draft.matcher(String.valueOf(path.getFileName()));
            if (name.matches() && isAbandoned(Long.parseLong(name.group(1)))) {
                disk.delete(path);
            }
        }
    }

    /** In a container, each start has the same id. */
    private static boolean isAbandoned(long pid) {
        return pid == ProcessHandle.current().pid() || ProcessHandle.of(pid).isEmpty();
    }
}
