package dev.cinnabar.app.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.function.Consumer;

/** Lines from earlier sessions. They are appended one by one, so that sessions can share the file. */
final class HistoryFile {
    static final int KEPT_LINES = 1000;

    private final Path file;
    private final Consumer<String> complaints;
    private boolean hasFailed;

    HistoryFile(Path file, Consumer<String> complaints) {
        this.file = file;
        this.complaints = complaints;
    }

    static Path usualPlace() {
        String home = System.getenv().getOrDefault("HOME", System.getProperty("user.home"));
        String chosen = System.getenv().getOrDefault("REDISCLI_HISTFILE", "");
        return chosen.isEmpty() ? Path.of(home, ".cinnabar_history") : Path.of(chosen);
    }

    /** Creates the file, for its owner alone, or shortens it if it has grown to twice what is kept. */
    List<String> load() {
        try {
            if (Files.notExists(file)) {
                Files.createFile(
                        file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
            }
            List<String> lines =
                    new String(Files.readAllBytes(file), UTF_8).lines().toList();
            List<String> kept = lines.subList(Math.max(0, lines.size() - KEPT_LINES), lines.size());
            if (lines.size() > 2 * KEPT_LINES) {
                Files.write(file, kept);
            }
            return kept;
        } catch (IOException | UnsupportedOperationException e) {
            giveUp(e);
            return List.of();
        }
    }

    void add(String line) {
        try {
            if (!hasFailed) {
                Files.writeString(file, line + "\n", APPEND);
            }
        } catch (IOException e) {
            giveUp(e);
        }
    }

    private void giveUp(Exception cause) {
        hasFailed = true;
        complaints.accept("the history is not saved: " + cause);
    }
}
