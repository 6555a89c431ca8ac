package dev.cinnabar.config;

import static dev.cinnabar.config.Setting.Mark.HIDDEN;
import static dev.cinnabar.config.Setting.Mark.IMMUTABLE;
import static dev.cinnabar.config.Types.YES_NO;
import static dev.cinnabar.config.Types.fileName;
import static dev.cinnabar.config.Types.integer;
import static dev.cinnabar.config.Types.longInteger;
import static dev.cinnabar.config.Types.oneOf;
import static dev.cinnabar.config.Types.size;

/** The settings of the append-only file. */
public final class AofSettings {
    /** When the file is synced. */
    public enum Fsync {
        EVERYSEC,
        ALWAYS,
        NO
    }

    public final Setting<Boolean> on;
    public final Setting<Fsync> fsync;
    public final Setting<String> fileName;
    public final Setting<String> directoryName;
    public final Setting<Boolean> noSyncOnRewrite;
    public final Setting<Integer> rewritePercentage;
    public final Setting<Long> rewriteMinSize;
    public final Setting<Boolean> keepHistory;
    public final Setting<Long> corruptTailMaxSize;
    public final Setting<Boolean> loadTruncated;
    public final Setting<Boolean> incrementalSync;
    public final Setting<Boolean> timestamps;
    public final Setting<Boolean> rdbPreamble;

    AofSettings(Catalog catalog) {
        on = catalog.working(
                "appendonly",
                YES_NO,
                true,
                "Whether every write goes to the append-only file. Unset, it is `no` if `save` is empty.");
        fsync = catalog.working(
                "appendfsync",
                oneOf(Fsync.values()),
                Fsync.EVERYSEC,
                "When the file is synced: each second, before each reply, or when the system chooses.");
        fileName = catalog.working(
                "appendfilename",
                fileName("appendfilename"),
                "appendonly.aof",
                "How its files' names start.",
                IMMUTABLE);
        directoryName = catalog.working(
                "appenddirname", fileName("appenddirname"), "appendonlydir", "Their directory, in `dir`.", IMMUTABLE);
        noSyncOnRewrite = catalog.working(
                "no-appendfsync-on-rewrite", YES_NO, false, "Whether `appendfsync` counts as `no` during a rewrite.");
        rewritePercentage = catalog.working(
                "auto-aof-rewrite-percentage",
                integer(0),
                100,
                "The growth since the last rewrite that starts the next; 0 for never.");
        rewriteMinSize = catalog.working(
                "auto-aof-rewrite-min-size", size(0), 64L << 20, "The size up to which growth starts no rewrite.");
        keepHistory = catalog.working(
                "aof-disable-auto-gc", YES_NO, false, "Whether the files that a rewrite replaces are kept.", HIDDEN);
        corruptTailMaxSize = catalog.working(
                "aof-load-corrupt-tail-max-size",
                longInteger(0),
                0L,
                "Damage within so many bytes of the end is set aside, and does not stop the start.");
        loadTruncated = catalog.working(
                "aof-load-truncated", YES_NO, true, "Whether a cut tail is set aside, and does not stop the start.");
        incrementalSync = catalog.working(
                "aof-rewrite-incremental-fsync", YES_NO, true, "Whether a new base is also synced while it grows.");
        timestamps = catalog.working(
                "aof-timestamp-enabled",
                YES_NO,
                false,
                "Whether the file notes each second in which there were writes.");
        rdbPreamble = catalog.working(
                "aof-use-rdb-preamble", YES_NO, true, "Whether a rewrite writes a snapshot, and not commands.");
    }
}
