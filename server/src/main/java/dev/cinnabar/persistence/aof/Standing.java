package dev.cinnabar.persistence.aof;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.disk.Disk;
import dev.cinnabar.disk.DiskFile;
import dev.cinnabar.rdb.Crc64;
import dev.cinnabar.rdb.RdbReader;
import dev.cinnabar.rdb.SavedKey;
import dev.cinnabar.rdb.SnapshotReader;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the head of a snapshot or an append-only file tells about it. A file that records no position, as Redis's do not,
 * starts a history that is named after its first bytes.
 *
 * @param blank whether it holds no data and no write
 */
record Standing(Path file, Position position, boolean blank) {
    private static final int HEAD_BYTES = 512;

    static Standing ofSnapshot(Disk disk, Path path) throws IOException {
        try (DiskFile file = disk.openToRead(path)) {
            Head head = new Head(file);
            return of(path, file, Position.parse(head.fields.getOrDefault(Position.FIELD, "")), head.hasData);
        }
    }

    static Map<String, String> fieldsOf(Disk disk, Path snapshot) throws IOException {
        try (DiskFile file = disk.openToRead(snapshot)) {
            return new Head(file).fields;
        }
    }

    /** The paths are those of the manifest's parts. */
    static Standing ofLog(Layout layout, Manifest manifest, List<Path> paths) throws IOException {
        Standing start = manifest.base() == null
                ? new Standing(layout.mainFile(), new Position(0, 0), true)
                : ofBase(layout.disk(), paths.getFirst());
        long bytes = FileBytes.size(layout.disk(), paths.subList(manifest.base() == null ? 0 : 1, paths.size()));
        return new Standing(layout.mainFile(), start.position.plus(bytes), start.blank && bytes == 0);
    }

    static boolean startsWithSnapshot(DiskFile file) throws IOException {
        return new String(FileBytes.head(file, "VALKEY".length()), ISO_8859_1).matches("(?s)REDIS.*|VALKEY");
    }

    boolean isComparableTo(Standing other) {
        return position.history() == other.position.history();
    }

    private static Standing ofBase(Disk disk, Path path) throws IOException {
        try (DiskFile file = disk.openToRead(path)) {
            if (startsWithSnapshot(file)) {
                return ofSnapshot(disk, path);
            }
            String prefix = "#" + Position.FIELD + ":";
            Position position = null;
            for (String line : new String(FileBytes.head(file, HEAD_BYTES), ISO_8859_1)
                    .lines()
                    .toList()) {
                if (!line.startsWith("#")) {
                    return of(path, file, position, true);
                }
                position = line.startsWith(prefix) ? Position.parse(line.substring(prefix.length())) : position;
            }
            return of(path, file, position, file.size() > HEAD_BYTES);
        }
    }

    private static Standing of(Path path, DiskFile file, @Nullable Position recorded, boolean hasData)
            throws IOException {
        Position position =
                recorded != null ? recorded : new Position(Crc64.of(Slice.of(FileBytes.head(file, HEAD_BYTES))), 0);
        return new Standing(path, position, !hasData && position.writes() == 0);
    }

    /** Reading stops at the first key or library. */
    private static final class Head implements SnapshotReader.Visitor {
        final Map<String, String> fields = new HashMap<>();
        boolean hasData;

        Head(DiskFile file) throws IOException {
            SnapshotReader reader = new SnapshotReader(Channels.newInputStream(file), file.size(), false);
            boolean more = true;
            while (more && !hasData) {
                more = reader.next(this);
            }
            hasData |= reader.offset() < file.size();
        }

        @Override
        public void field(Slice name, Slice value) {
            fields.put(name.toString(), value.toString());
        }

        @Override
        public void library(Slice source) {
            hasData = true;
        }

        @Override
        public void key(SavedKey key, RdbReader value) {
            hasData = true;
        }
    }
}
