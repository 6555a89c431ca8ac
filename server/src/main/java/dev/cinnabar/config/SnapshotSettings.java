package dev.cinnabar.config;

import static dev.cinnabar.config.Setting.Mark.HIDDEN;
import static dev.cinnabar.config.Setting.Mark.IMMUTABLE;
import static dev.cinnabar.config.Setting.Mark.PROTECTED;
import static dev.cinnabar.config.Types.YES_NO;
import static dev.cinnabar.config.Types.fileName;
import static dev.cinnabar.config.Types.integer;
import static dev.cinnabar.config.Types.words;

import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The settings of snapshots, and of saving on the way out. */
public final class SnapshotSettings {
    private static final List<String> SHUTDOWN_OPTIONS = List.of("default", "save", "nosave", "now", "force");

    public final Setting<List<String>> save;
    public final Setting<String> fileName;
    public final Setting<Boolean> checksum;
    public final Setting<Boolean> incrementalSync;
    public final Setting<Boolean> stopWritesOnError;
    public final Setting<List<String>> shutdownOnSigint;
    public final Setting<List<String>> shutdownOnSigterm;
    public final Setting<Integer> keySaveDelay;
    public final Setting<Integer> keyLoadDelay;

    SnapshotSettings(Catalog catalog) {
        save = catalog.working(
                "save",
                words("pairs of seconds and changes", SnapshotSettings::checkSavePoints),
                List.of("3600", "1", "300", "100", "60", "10000"),
                "A snapshot is saved once so many seconds and changes of any pair have passed since the last.");
        fileName = catalog.working(
                "dbfilename", fileName("dbfilename"), "dump.rdb", "The snapshot's file in `dir`.", PROTECTED);
        checksum = catalog.working(
                "rdbchecksum", YES_NO, true, "Whether a snapshot's checksum is written and verified.", IMMUTABLE);
        incrementalSync = catalog.working(
                "rdb-save-incremental-fsync", YES_NO, true, "Whether a snapshot is also synced while it grows.");
        stopWritesOnError = catalog.working(
                "stop-writes-on-bgsave-error",
                YES_NO,
                true,
                "Whether writes are refused while there are save points and the last background save has failed.");
        var options = words(String.join(", ", SHUTDOWN_OPTIONS), SnapshotSettings::checkShutdownOptions);
        shutdownOnSigint = catalog.working(
                "shutdown-on-sigint", options, List.of("default"), "The options of SHUTDOWN that SIGINT stands for.");
        shutdownOnSigterm = catalog.working(
                "shutdown-on-sigterm", options, List.of("default"), "The options of SHUTDOWN that SIGTERM stands for.");
        var micros = integer(Integer.MIN_VALUE);
        keySaveDelay = catalog.working(
                "rdb-key-save-delay", micros, 0, "For tests: microseconds that a snapshot waits for each key.", HIDDEN);
        keyLoadDelay = catalog.working(
                "key-load-delay", micros, 0, "For tests: microseconds that loading waits for each key.", HIDDEN);
        catalog.meaningless("Clients are answered throughout a load.")
                .add("loading-process-events-interval-bytes", integer(1024), 512 << 10, HIDDEN);
        catalog.meaningless("The files of a full sync are always removed.").add("rdb-del-sync-files", YES_NO, false);
    }

    private static List<String> checkSavePoints(List<String> words) {
        for (int i = 0; i < words.size(); i += 2) {
            if (i + 1 == words.size()
                    || !words.get(i).matches("0*[1-9]\\d{0,17}")
                    || !words.get(i + 1).matches("\\d{1,18}")) {
                throw new ConfigException("Invalid save parameters");
            }
        }
        return List.copyOf(words);
    }

    private static List<String> checkShutdownOptions(List<String> words) {
        if (words.isEmpty()) {
            throw Types.noneOf(SHUTDOWN_OPTIONS);
        }
        Set<String> chosen = new HashSet<>();
        words.forEach(word -> chosen.add(SHUTDOWN_OPTIONS.get(Types.indexIn(SHUTDOWN_OPTIONS, word))));
        if (chosen.contains("save") && chosen.contains("nosave")) {
            throw new ConfigException("shutdown options SAVE and NOSAVE can't be used simultaneously");
        }
        if (chosen.size() > 1) {
            chosen.remove("default");
        }
        return SHUTDOWN_OPTIONS.stream().filter(chosen::contains).toList();
    }
}
