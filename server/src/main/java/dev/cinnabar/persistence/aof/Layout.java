package dev.cinnabar.persistence.aof;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.cinnabar.config.ByteText;
import dev.cinnabar.config.Config;
import dev.cinnabar.config.Settings;
import dev.cinnabar.disk.Disk;
import dev.cinnabar.disk.DiskFile;
import dev.cinnabar.persistence.aof.Manifest.Part;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Where the files of one append-only file are. It only reads.
 *
 * @param name what their names start with, one character for each byte
 */
record Layout(Disk disk, Path directory, String name) {
    static final String TEMPORARY = "temp-";
    static final String MANIFEST = ".manifest";

    private static final String SNAPSHOT = ".rdb";
    private static final int LARGEST_MANIFEST = 16 << 20;

    static Layout of(Disk disk, Config config) {
        Path directory = config.get(Settings.DIR).resolve(ByteText.decode(config.get(Settings.AOF.directoryName)));
        return new Layout(disk, directory, config.get(Settings.AOF.fileName));
    }

    Path manifestFile() {
        return file(name + MANIFEST);
    }

    Path lockFile() {
        return file(name + ".lock");
    }

    /** Where Redis before 7.0 kept it all. */
    Path singleFile() {
        return directory.resolveSibling(ByteText.decode(name));
    }

    Path file(Part part) {
        return file(part.name());
    }

    static Path temporary(Path file) {
        return file.resolveSibling(TEMPORARY + file.getFileName());
    }

    /** The manifest file, or the single file if there is only that. */
    Path mainFile() {
        return disk.exists(manifestFile()) || !disk.exists(singleFile()) ? manifestFile() : singleFile();
    }

    /** A single file counts as a base. With no files at all, it is {@link Manifest#EMPTY}. */
    Manifest readManifest() throws IOException {
        if (disk.exists(manifestFile())) {
            return readManifest(manifestFile());
        }
        return disk.exists(singleFile()) ? new Manifest(new Part(name, 1), List.of(), List.of()) : Manifest.EMPTY;
    }

    Manifest readManifest(Path path) throws IOException {
        try (DiskFile file = disk.openToRead(path)) {
            if (file.size() > LARGEST_MANIFEST) {
                throw new AofException("it has more than 16 MB");
            }
            Manifest manifest = Manifest.parse(new String(FileBytes.head(file, LARGEST_MANIFEST), ISO_8859_1));
            manifest.parts().forEach(this::file);
            manifest.history().forEach(this::file);
            return manifest;
        } catch (AofException | InvalidPathException problem) {
            throw new AofException(path + ": " + problem.getMessage(), problem);
        }
    }

    /** Whether the manifest's base is the single file, which has yet to move into the directory. */
    boolean awaitsUpgrade(Manifest manifest) {
        Part base = manifest.base();
        return base != null
                && base.name().equals(name)
                && manifest.increments().isEmpty()
                && !disk.exists(file(base))
                && disk.exists(singleFile());
    }

    /** The files to load, in order. They all exist. */
    List<Path> locate(Manifest manifest) throws AofException {
        if (awaitsUpgrade(manifest)) {
            return List.of(singleFile());
        }
        List<Path> paths = new ArrayList<>();
        for (Part part : manifest.parts()) {
            if (!disk.exists(file(part))) {
                throw new AofException(file(part) + " is in the manifest, but: No such file or directory");
            }
            paths.add(file(part));
        }
        return paths;
    }

    /** Whether the name is that of a base with no commands after its snapshot. */
    static boolean isSnapshotOnly(Path part) {
        return part.toString().endsWith(SNAPSHOT);
    }

    Part unusedBase(long sequence, boolean asSnapshot) {
        return unusedPart(sequence, asSnapshot ? "base" + SNAPSHOT : "base.aof");
    }

    Part unusedIncrement(long sequence) {
        return unusedPart(sequence, "incr.aof");
    }

    /** The first name from this number on that no file has. */
    private Part unusedPart(long sequence, String kind) {
        Part part = new Part(name + "." + sequence + "." + kind, sequence);
        while (disk.exists(file(part))) {
            part = new Part(name + "." + (part.sequence() + 1) + "." + kind, part.sequence() + 1);
        }
        return part;
    }

    /** The files that are named as bases or increments are. */
    List<Path> listParts() throws IOException {
        return list("", "(rdb|aof)");
    }

    /** What a rewrite or a repair was working on. */
    List<Path> listTemporaries() throws IOException {
        return list("(" + TEMPORARY + "(\\d+-)?)+", ".*");
    }

    private List<Path> list(String prefix, String suffix) throws IOException {
        Pattern pattern =
                Pattern.compile(prefix + Pattern.quote(ByteText.decode(name)) + "\\.\\d+\\.(base|incr)\\." + suffix);
        return disk.list(directory).stream()
                .filter(path ->
                        pattern.matcher(String.valueOf(path.getFileName())).matches())
                .toList();
    }

    private Path file(String fileName) {
        return directory.resolve(ByteText.decode(fileName));
    }
}
