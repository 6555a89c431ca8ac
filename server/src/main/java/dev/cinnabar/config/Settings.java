package dev.cinnabar.config;

import static dev.cinnabar.config.Setting.Mark.HIDDEN;
import static dev.cinnabar.config.Setting.Mark.IMMUTABLE;
import static dev.cinnabar.config.Setting.Mark.PROTECTED;
import static dev.cinnabar.config.Setting.Mark.SENSITIVE;
import static dev.cinnabar.config.Types.DIRECTORY;
import static dev.cinnabar.config.Types.PERMISSIONS;
import static dev.cinnabar.config.Types.TEXT;
import static dev.cinnabar.config.Types.YES_NO;
import static dev.cinnabar.config.Types.integer;
import static dev.cinnabar.config.Types.longInteger;
import static dev.cinnabar.config.Types.oneOf;
import static dev.cinnabar.config.Types.size;
import static dev.cinnabar.config.Types.words;

import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The settings that work. The rest of Redis's are in {@link MeaninglessSettings} and {@link UnbuiltSettings}. String
 * values are {@link ByteText}; {@link Config#file} turns one into a path.
 */
public final class Settings {
    private static final Catalog CATALOG = new Catalog();
    private static final int MAX_IO_THREADS = 128;
    private static final int MAX_ADDRESSES = 16;

    // Connections

    public static final Setting<List<String>> BIND = CATALOG.working(
            "bind",
            words("up to 16 addresses", Settings::checkAddresses),
            List.of("*", "-::*"),
            "The addresses to listen on. One that starts with `-` may be missing from the machine.");
    public static final Setting<String> BIND_SOURCE_ADDR = CATALOG.working(
            "bind-source-addr", TEXT, "", "The address that connections to other servers come from; empty for any.");
    public static final Setting<Integer> PORT =
            CATALOG.working("port", integer(0, 65535), 6379, "The TCP port; 0 turns TCP off.");
    public static final Setting<String> UNIXSOCKET =
            CATALOG.working("unixsocket", TEXT, "", "The path of a Unix socket to listen on.", IMMUTABLE);
    public static final Setting<Integer> UNIXSOCKETPERM = CATALOG.working(
            "unixsocketperm", PERMISSIONS, 0, "The socket file's permissions; 0 leaves them to the umask.", IMMUTABLE);
    public static final Setting<Integer> TCP_BACKLOG =
            CATALOG.working("tcp-backlog", integer(0), 511, "How many connections may wait to be accepted.", IMMUTABLE);
    public static final Setting<Integer> TCP_KEEPALIVE = CATALOG.working(
            "tcp-keepalive", integer(0), 300, "Seconds of silence before a peer is probed; 0 sends no probes.");
    public static final Setting<Integer> TIMEOUT =
            CATALOG.working("timeout", integer(0), 0, "Seconds after which an idle client is closed; 0 means never.");
    public static final Setting<Long> MAXCLIENTS =
            CATALOG.working("maxclients", longInteger(1, 0xFFFF_FFFFL), 10_000L, "The most clients connected at once.");
    public static final Setting<Long> PROTO_MAX_BULK_LEN = CATALOG.working(
            "proto-max-bulk-len",
            size(1 << 20),
            512L << 20,
            "The longest argument of a request, and the longest string value.");
    public static final Setting<Long> CLIENT_QUERY_BUFFER_LIMIT = CATALOG.working(
            "client-query-buffer-limit",
            size(1 << 20),
            1L << 30,
            "A client with more unprocessed input than this is closed.");
    public static final Setting<OutputLimits> CLIENT_OUTPUT_BUFFER_LIMIT = CATALOG.working(
            "client-output-buffer-limit",
            OutputLimits.TYPE,
            OutputLimits.DEFAULT,
            "A client with more unsent output than its class allows is closed.");

    // Memory

    public static final Setting<Long> MAXMEMORY =
            CATALOG.working("maxmemory", size(0), 0L, "The most memory for data and clients' buffers; 0 for no limit.");
    public static final Setting<EvictionPolicy> MAXMEMORY_POLICY = CATALOG.working(
            "maxmemory-policy",
            oneOf(EvictionPolicy.values()),
            EvictionPolicy.NOEVICTION,
            "Which keys are evicted at the limit. Once none can be, writes that add data are refused.");
    public static final Setting<Integer> MAXMEMORY_SAMPLES =
            CATALOG.working("maxmemory-samples", integer(1, 64), 5, "How many keys are compared for each one evicted.");
    public static final Setting<Integer> MAXMEMORY_EVICTION_TENACITY = CATALOG.working(
            "maxmemory-eviction-tenacity",
            integer(0, 100),
            10,
            "How long a command may evict before the rest is left to the background: 10 is 0.5 ms, 100 without end.");
    public static final Setting<Integer> LFU_LOG_FACTOR = CATALOG.working(
            "lfu-log-factor", integer(0), 10, "The higher, the more uses it takes to raise a key's frequency.");
    public static final Setting<Integer> LFU_DECAY_TIME = CATALOG.working(
            "lfu-decay-time", integer(0), 1, "Idle minutes for which a key's frequency falls by one; 0 for never.");
    public static final Setting<Boolean> REPLICA_IGNORE_MAXMEMORY = CATALOG.working(
            "replica-ignore-maxmemory slave-ignore-maxmemory",
            YES_NO,
            true,
            "Whether a replica leaves eviction to its primary.");
    public static final Setting<SizeOrShare> MAXMEMORY_CLIENTS = CATALOG.working(
            "maxmemory-clients",
            SizeOrShare.TYPE,
            SizeOrShare.NOTHING,
            "The most memory for all clients together, or its share of `maxmemory`; 0 for no limit.");

    // Safety

    public static final Setting<String> REQUIREPASS =
            CATALOG.working("requirepass", TEXT, "", "The password of the default user; empty for none.", SENSITIVE);
    public static final Setting<String> ACLFILE =
            CATALOG.working("aclfile", TEXT, "", "The file of users, in place of `user` directives.", IMMUTABLE);
    public static final Setting<Long> ACLLOG_MAX_LEN =
            CATALOG.working("acllog-max-len", longInteger(0), 128L, "The most entries in the ACL log.");
    public static final Setting<String> ACL_PUBSUB_DEFAULT = CATALOG.working(
            "acl-pubsub-default",
            oneOf("allchannels", "resetchannels"),
            "resetchannels",
            "Whether a new user or selector starts with all channels or none.");
    public static final Setting<Boolean> PROTECTED_MODE = CATALOG.working(
            "protected-mode", YES_NO, true, "Without a password, serve only loopback and Unix socket clients.");
    public static final Setting<Access> ENABLE_PROTECTED_CONFIGS = CATALOG.working(
            "enable-protected-configs",
            oneOf(Access.values()),
            Access.NO,
            "Who may change protected settings with CONFIG SET.",
            IMMUTABLE);
    public static final Setting<Access> ENABLE_DEBUG_COMMAND =
            CATALOG.working("enable-debug-command", oneOf(Access.values()), Access.NO, "Who may use DEBUG.", IMMUTABLE);

    public static final TlsSettings TLS = new TlsSettings(CATALOG);
    public static final ClusterSettings CLUSTER = new ClusterSettings(CATALOG);

    // The process

    public static final Setting<Integer> IO_THREADS = CATALOG.working(
            "io-threads",
            integer(1, MAX_IO_THREADS),
            Math.min(Runtime.getRuntime().availableProcessors(), MAX_IO_THREADS),
            "The number of event loops. Each reads, runs and answers its own clients' commands.",
            IMMUTABLE);
    public static final Setting<Integer> DATABASES =
            CATALOG.working("databases", integer(1), 16, "The number of databases.", IMMUTABLE);
    public static final Setting<Path> DIR = CATALOG.working(
            "dir", DIRECTORY, Path.of("").toAbsolutePath(), "Where relative file names start from.", PROTECTED);
    public static final Setting<LogLevel> LOGLEVEL = CATALOG.working(
            "loglevel", oneOf(LogLevel.values()), LogLevel.NOTICE, "The least important messages that are logged.");
    public static final Setting<String> LOGFILE =
            CATALOG.working("logfile", TEXT, "", "The file to log to; empty for standard output.", IMMUTABLE);
    public static final Setting<String> PIDFILE =
            CATALOG.working("pidfile", TEXT, "", "A file that holds the process id while the server runs.", IMMUTABLE);

    public static final Setting<Boolean> DAEMONIZE = CATALOG.working(
            "daemonize", YES_NO, false, "Whether the server goes on in the background once it listens.", IMMUTABLE);
    public static final Setting<Supervisor> SUPERVISED = CATALOG.working(
            "supervised",
            oneOf(Supervisor.values()),
            Supervisor.NO,
            "With `systemd` or `auto`, systemd is told when the server is ready. `upstart` stops the start.",
            IMMUTABLE);
    public static final Setting<Boolean> SYSLOG_ENABLED =
            CATALOG.working("syslog-enabled", YES_NO, false, "Whether the log also goes to syslog.", IMMUTABLE);
    public static final Setting<String> SYSLOG_IDENT =
            CATALOG.working("syslog-ident", TEXT, "redis", "The program's name in syslog.", IMMUTABLE);
    public static final Setting<String> SYSLOG_FACILITY = CATALOG.working(
            "syslog-facility",
            oneOf("user", "local0", "local1", "local2", "local3", "local4", "local5", "local6", "local7"),
            "local0",
            "The facility in syslog.",
            IMMUTABLE);
    public static final Setting<String> SYSLOG_SOCKET = CATALOG.working(
            "syslog-socket", TEXT, "/dev/log", "Where syslog listens. Redis has no such setting.", IMMUTABLE, HIDDEN);

    // Monitoring

    public static final Setting<Long> SLOWLOG_LOG_SLOWER_THAN = CATALOG.working(
            "slowlog-log-slower-than",
            longInteger(-1),
            10_000L,
            "Microseconds from which a command enters the slow log; 0 for all, -1 for none.");
    public static final Setting<Long> SLOWLOG_MAX_LEN =
            CATALOG.working("slowlog-max-len", longInteger(0), 128L, "The most entries in the slow log.");
    public static final Setting<Integer> SLOWLOG_ENTRY_MAX_ARGC =
            CATALOG.working("slowlog-entry-max-argc", integer(2), 32, "The most words in an entry of the slow log.");
    public static final Setting<Long> SLOWLOG_ENTRY_MAX_STRING_LEN = CATALOG.working(
            "slowlog-entry-max-string-len", longInteger(1), 128L, "The most bytes of each word in the slow log.");
    public static final Setting<Boolean> LATENCY_TRACKING = CATALOG.working(
            "latency-tracking", YES_NO, true, "Whether a histogram of each command's durations is kept.");
    public static final Setting<List<String>> LATENCY_TRACKING_INFO_PERCENTILES = CATALOG.working(
            "latency-tracking-info-percentiles",
            Percentiles.TYPE,
            List.of("50", "99", "99.9"),
            "The percentiles in `INFO latencystats`.");
    public static final Setting<Boolean> KEY_MEMORY_HISTOGRAMS = CATALOG.working(
            "key-memory-histograms", YES_NO, false, "Whether `INFO keysizes` also counts collections by their memory.");
    public static final Setting<Integer> METRICS_PORT = CATALOG.working(
            "metrics-port",
            integer(0, 65535),
            0,
            "The port of the Prometheus endpoint; 0 turns it off. Redis has no such setting.",
            PROTECTED);
    public static final Setting<String> METRICS_BIND = CATALOG.working(
            "metrics-bind",
            TEXT,
            "127.0.0.1",
            "The address of the Prometheus endpoint, which asks for no password. Redis has no such setting.",
            PROTECTED);

    public static final Setting<Long> LATENCY_MONITOR_THRESHOLD = CATALOG.working(
            "latency-monitor-threshold",
            longInteger(0),
            0L,
            "Milliseconds from which a delay is recorded for LATENCY; 0 records none.");

    // Forms of values

    public static final Setting<Long> HASH_MAX_LISTPACK_ENTRIES = CATALOG.working(
            "hash-max-listpack-entries hash-max-ziplist-entries",
            longInteger(0),
            512L,
            "The most fields in a packed hash.");
    public static final Setting<Long> HASH_MAX_LISTPACK_VALUE = CATALOG.working(
            "hash-max-listpack-value hash-max-ziplist-value",
            size(0),
            64L,
            "The longest field or value in a packed hash.");
    public static final Setting<Integer> LIST_MAX_LISTPACK_SIZE = CATALOG.working(
            "list-max-listpack-size list-max-ziplist-size",
            integer(Integer.MIN_VALUE),
            -2,
            "The most elements in one block of a list; -1 to -5 limit it to 4, 8, 16, 32 or 64 KB instead.");
    public static final ArraySettings ARRAYS = new ArraySettings(CATALOG);
    public static final Setting<Long> SET_MAX_INTSET_ENTRIES = CATALOG.working(
            "set-max-intset-entries", longInteger(0), 512L, "The most members in a packed set of integers.");
    public static final Setting<Long> SET_MAX_LISTPACK_ENTRIES = CATALOG.working(
            "set-max-listpack-entries", longInteger(0), 128L, "The most members in any other packed set.");
    public static final Setting<Long> SET_MAX_LISTPACK_VALUE =
            CATALOG.working("set-max-listpack-value", longInteger(0), 64L, "The longest member in a packed set.");
    public static final Setting<Long> ZSET_MAX_LISTPACK_ENTRIES = CATALOG.working(
            "zset-max-listpack-entries zset-max-ziplist-entries",
            longInteger(0),
            128L,
            "The most members in a packed sorted set.");
    public static final Setting<Long> ZSET_MAX_LISTPACK_VALUE = CATALOG.working(
            "zset-max-listpack-value zset-max-ziplist-value",
            size(0),
            64L,
            "The longest member in a packed sorted set.");
    public static final Setting<Long> HLL_SPARSE_MAX_BYTES =
            CATALOG.working("hll-sparse-max-bytes", size(0), 3000L, "The size at which a HyperLogLog turns dense.");
    public static final Setting<Long> STREAM_NODE_MAX_BYTES = CATALOG.working(
            "stream-node-max-bytes", size(0), 4096L, "The size of one block of a stream; 0 for no limit.");
    public static final Setting<Long> STREAM_NODE_MAX_ENTRIES = CATALOG.working(
            "stream-node-max-entries",
            longInteger(0),
            100L,
            "The most entries in one block of a stream; 0 for no limit.");
    public static final Setting<Integer> STREAM_IDMP_DURATION = CATALOG.working(
            "stream-idmp-duration",
            integer(1, 86_400),
            100,
            "Seconds for which a new stream remembers a producer's idempotent ids.");
    public static final Setting<Integer> STREAM_IDMP_MAXSIZE = CATALOG.working(
            "stream-idmp-maxsize",
            integer(1, 10_000),
            100,
            "How many idempotent ids a new stream remembers for each producer.");

    // Persistence

    public static final Setting<Boolean> RDBCOMPRESSION =
            CATALOG.working("rdbcompression", YES_NO, true, "Whether DUMP and snapshots compress strings with LZF.");

    public static final SnapshotSettings SNAPSHOTS = new SnapshotSettings(CATALOG);
    public static final AofSettings AOF = new AofSettings(CATALOG);

    // Events and scripts

    public static final Setting<KeyspaceEvents> NOTIFY_KEYSPACE_EVENTS = CATALOG.working(
            "notify-keyspace-events",
            KeyspaceEvents.TYPE,
            KeyspaceEvents.NONE,
            "Which changes to keys are published, and on which channels.");
    public static final Setting<Long> TRACKING_TABLE_MAX_KEYS = CATALOG.working(
            "tracking-table-max-keys",
            longInteger(0),
            1_000_000L,
            "The most keys remembered for clients' caches; 0 for no limit.");
    public static final Setting<Long> BUSY_REPLY_THRESHOLD = CATALOG.working(
            "busy-reply-threshold lua-time-limit",
            longInteger(0),
            5000L,
            "Milliseconds that a script runs before other clients are answered with BUSY; 0 for never.");
    public static final Setting<Long> SCRIPT_MAX_MEMORY = CATALOG.working(
            "script-max-memory",
            size(1 << 20),
            2L << 30,
            "How far one run of a script may grow the Java heap. Redis has no such setting.");

    public static final ReplicationSettings REPLICATION = new ReplicationSettings(CATALOG);

    static {
        // Valkey's stock file and its CONFIG REWRITE use these names.
        CATALOG.alsoKnownAs(REPLICATION.masterauth, "primaryauth");
        CATALOG.alsoKnownAs(REPLICATION.masteruser, "primaryuser");
        CATALOG.alsoKnownAs(SLOWLOG_LOG_SLOWER_THAN, "commandlog-execution-slower-than");
        CATALOG.alsoKnownAs(SLOWLOG_MAX_LEN, "commandlog-slow-execution-max-len");
        MeaninglessSettings.declare(CATALOG);
        UnbuiltSettings.declare(CATALOG);
    }

    /** Each setting is at its own index. */
    static final List<Setting<?>> ALL = CATALOG.all();

    private Settings() {}

    /** Whether this names a setting whose value must stay out of logs. */
    public static boolean isSecret(String name) {
        Setting<?> setting = find(name);
        return setting != null && setting.is(SENSITIVE);
    }

    /** The setting with this name or alias, in any letter case. */
    static @Nullable Setting<?> find(String name) {
        return CATALOG.find(name);
    }

    private static List<String> checkAddresses(List<String> addresses) {
        if (addresses.size() > MAX_ADDRESSES) {
            throw new ConfigException("Too many bind addresses specified.");
        }
        if (!addresses.stream().allMatch(address -> address.matches("[^\\s\"']+"))) {
            throw new ConfigException("Invalid bind address: it is empty, or holds a blank or a quote.");
        }
        return List.copyOf(addresses);
    }
}
