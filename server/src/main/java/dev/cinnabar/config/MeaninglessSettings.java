package dev.cinnabar.config;

import static dev.cinnabar.config.Setting.Mark.HIDDEN;
import static dev.cinnabar.config.Setting.Mark.IMMUTABLE;
import static dev.cinnabar.config.Types.TEXT;
import static dev.cinnabar.config.Types.YES_NO;
import static dev.cinnabar.config.Types.clamped;
import static dev.cinnabar.config.Types.integer;
import static dev.cinnabar.config.Types.longInteger;
import static dev.cinnabar.config.Types.oneOf;
import static dev.cinnabar.config.Types.size;

/** Redis's settings that steer machinery which Cinnabar does not have. Any valid value is accepted and remembered. */
final class MeaninglessSettings {
    private MeaninglessSettings() {}

    static void declare(Catalog catalog) {
        declareMemory(catalog);
        declareScheduling(catalog);
        declareProcess(catalog);
        declareValkey(catalog);
    }

    /** Those that Valkey's stock file sets. */
    private static void declareValkey(Catalog catalog) {
        catalog.meaningless("Valkey's own. Cinnabar replicates, reads snapshots and logs commands as Redis does.")
                .add("dual-channel-replication-enabled", YES_NO, false, HIDDEN)
                .add("rdb-version-check", oneOf("strict", "relaxed"), "strict", HIDDEN)
                .add("commandlog-request-larger-than", longInteger(-1), 1L << 20, HIDDEN)
                .add("commandlog-large-request-max-len", longInteger(0), 128L, HIDDEN)
                .add("commandlog-reply-larger-than", longInteger(-1), 1L << 20, HIDDEN)
                .add("commandlog-large-reply-max-len", longInteger(0), 128L, HIDDEN);
    }

    private static void declareMemory(Catalog catalog) {
        catalog.meaningless("Cinnabar has its own allocator, not jemalloc.").add("jemalloc-bg-thread", YES_NO, true);
        catalog.meaningless("Compaction is always on, and sets its own pace.")
                .add("activedefrag", YES_NO, false)
                .add("active-defrag-cycle-min", integer(1, 99), 1)
                .add("active-defrag-cycle-max", integer(1, 99), 25)
                .add("active-defrag-ignore-bytes", size(1), 100L << 20)
                .add("active-defrag-max-scan-fields", longInteger(1), 1000L)
                .add("active-defrag-threshold-lower", integer(0, 1000), 10)
                .add("active-defrag-threshold-upper", integer(0, 1000), 100);
        catalog.meaningless("Cinnabar never forks.")
                .add("disable-thp", YES_NO, true, IMMUTABLE)
                .add("aof-rewrite-cpulist aof_rewrite_cpulist", TEXT, "", IMMUTABLE)
                .add("bgsave-cpulist bgsave_cpulist", TEXT, "", IMMUTABLE)
                .add("ignore-warnings", TEXT, "");
        catalog.meaningless("The server decides by itself when to free a value in the background.")
                .add("lazyfree-lazy-eviction", YES_NO, false)
                .add("lazyfree-lazy-expire", YES_NO, false)
                .add("lazyfree-lazy-user-del", YES_NO, false)
                .add("lazyfree-lazy-user-flush", YES_NO, false);
        catalog.meaningless("Tables grow and shrink one small segment at a time, so no rehashing is left for later.")
                .add("activerehashing", YES_NO, true);
        catalog.meaningless("Lists are stored packed but never compressed; no reply depends on it.")
                .add("list-compress-depth", integer(0), 0);
    }

    private static void declareScheduling(Catalog catalog) {
        catalog.meaningless("Background work keeps its own pace, and keys expire on time instead of by sampling.")
                .add("hz", clamped(1, 500), 10)
                .add("dynamic-hz", YES_NO, true)
                .add("active-expire-effort", integer(1, 10), 1);
        catalog.meaningless("The event loops size their own batches.")
                .add("lookahead", integer(1), 16)
                .add("prefetch-batch-max-size", integer(0, 128), 16, HIDDEN)
                .add("max-new-connections-per-cycle", integer(1, 1000), 10)
                .add("max-new-tls-connections-per-cycle", integer(1, 1000), 1);
        catalog.meaningless("The JVM does not pin threads; pin the whole process with `taskset`.")
                .add("server-cpulist server_cpulist", TEXT, "", IMMUTABLE)
                .add("bio-cpulist bio_cpulist", TEXT, "", IMMUTABLE);
    }

    private static void declareProcess(Catalog catalog) {
        catalog.meaningless("A JVM cannot change its process title.")
                .add("set-proc-title", YES_NO, true, IMMUTABLE)
                .add("proc-title-template", TEXT, "{title} {listen-addr} {server-mode}");
        catalog.meaningless("Every payload and snapshot is checked in full.")
                .add("sanitize-dump-payload", oneOf("no", "yes", "clients"), "no");
        catalog.meaningless("There is no logo.").add("always-show-logo", YES_NO, false, IMMUTABLE);
        catalog.meaningless("A fault is logged as a Java stack trace, with no dump of memory or of arguments.")
                .add("crash-log-enabled", YES_NO, true)
                .add("crash-memcheck-enabled", YES_NO, true)
                .add("hide-user-data-from-log", YES_NO, false)
                .add("use-exit-on-panic", YES_NO, false, HIDDEN)
                .add("watchdog-period", integer(0), 0, HIDDEN);
        catalog.meaningless("Cinnabar does not load Redis's modules, which include vector sets.")
                .add("enable-module-command", oneOf(Access.values()), Access.NO, IMMUTABLE)
                .add("vset-force-single-threaded-execution", YES_NO, false);
    }
}
