package dev.cinnabar.commands;

import dev.cinnabar.config.Config;
import dev.cinnabar.config.Settings;
import dev.cinnabar.disk.Disk;
import dev.cinnabar.keyspace.Store;
import dev.cinnabar.log.Log;
import dev.cinnabar.resp.CommandException;
import dev.cinnabar.stats.LatencyEvents;
import dev.cinnabar.stats.Statistics;
import dev.cinnabar.tls.Tls;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What the loops of one server share. It only holds the parts; each part says how it may be used. */
public final class Server {
    private final Config config;
    private final CommandTable commands;
    private final Store store;
    private final Disk disk;
    private final System.Logger log;
    private final Statistics statistics;
    private final LatencyEvents latency;
    private final Waiters waiters;
    private final Pause pause;
    private final Post post;
    private final Log writeLog = new Log();
    private final Admission admission = new Admission();
    private final Tls tls;
    private final User defaultUser = new User(User.DEFAULT_NAME);
    private final Clients clients = new Clients();
    private final Lifetime lifetime = new Lifetime();
    private final List<Workspace> workspaces = new CopyOnWriteArrayList<>();
    private final long startedAtMillis;
    private final Map<Class<?>, Object> features = new ConcurrentHashMap<>();

    private volatile @Nullable String busyError;
    private volatile boolean scriptTimed;

    public Server(Config config, CommandTable commands, Store store, Disk disk, System.Logger log) {
        this.config = config;
        this.commands = commands;
        this.store = store;
        this.disk = disk;
        this.log = log;
        statistics = new Statistics(commands.all().size());
        latency = new LatencyEvents(config, store.clock());
        waiters = new Waiters(store.stripes());
        post = new Post(config);
        tls = new Tls(config, log);
        pause = new Pause(store);
        startedAtMillis = store.clock().millis();
    }

    public Config config() {
        return config;
    }

    public CommandTable commands() {
        return commands;
    }

    public Store store() {
        return store;
    }

    public Disk disk() {
        return disk;
    }

    /** Redis's notice level is INFO, its verbose DEBUG, and its debug TRACE. */
    public System.Logger log() {
        return log;
    }

    public boolean isCluster() {
        return config.get(Settings.CLUSTER.enabled);
    }

    public void refuseInCluster(String error) {
        if (isCluster()) {
            throw new CommandException(error);
        }
    }

    /** Throws Redis's error unless there is a database of this number. */
    public int requireDatabase(long index) {
        if (index < 0 || index >= store.databaseCount()) {
            throw new CommandException("ERR DB index is out of range");
        }
        return (int) index;
    }

    /** As HELLO and INFO name it. */
    public String mode() {
        return config.isSentinel() ? "sentinel" : isCluster() ? "cluster" : "standalone";
    }

    public Log writeLog() {
        return writeLog;
    }

    public Admission admission() {
        return admission;
    }

    public Statistics statistics() {
        return statistics;
    }

    public LatencyEvents latency() {
        return latency;
    }

    public Waiters waiters() {
        return waiters;
    }

    public Pause pause() {
        return pause;
    }

    public Post post() {
        return post;
    }

    public Tls tls() {
        return tls;
    }

    public Clients clients() {
        return clients;
    }

    /** One for each loop, by its index. Another thread may only give tasks to their loops. */
    public List<Workspace> workspaces() {
        return workspaces;
    }

    /** Runs the task on the first loop, as if it were a roaming command. Any thread may call it. */
    public void roam(Consumer<Workspace> task) {
        Workspace first = workspaces.getFirst();
        first.loop().execute(() -> first.loop().roam(() -> task.accept(first)));
    }

    public Lifetime lifetime() {
        return lifetime;
    }

    /** Stops the server even if the fault cannot be logged, as when the Java heap is full. */
    public void fail(String message, Throwable fault) {
        try {
            log.log(System.Logger.Level.ERROR, message, fault);
        } finally {
            lifetime.fail(fault);
        }
    }

    public long startedAtMillis() {
        return startedAtMillis;
    }

    /** While a script runs long, the answer to every command without the ALLOW_BUSY flag. Otherwise null. */
    public @Nullable String busyError() {
        return busyError;
    }

    public void setBusyError(@Nullable String error) {
        busyError = error;
    }

    /** Whether a script is running that was not over in an instant, and so may make the server busy. */
    public boolean isScriptTimed() {
        return scriptTimed;
    }

    public void setScriptTimed(boolean timed) {
        scriptTimed = timed;
    }

    /** The user that a connection starts as. */
    public User defaultUser() {
        return defaultUser;
    }

    /** Whether a new connection must log in. */
    public boolean needsPassword() {
        return !defaultUser.isOpen();
    }

    /** The server's one instance of a feature's shared state, made on first use. Only that takes a lock. */
    public <T> T feature(Class<T> type, Function<Server, T> constructor) {
        Object made = features.get(type);
        return made == null ? make(type, constructor) : type.cast(made);
    }

    /** A constructor may ask for other features, which the map's own way to fill a gap forbids. */
    private synchronized <T> T make(Class<T> type, Function<Server, T> constructor) {
        if (!features.containsKey(type)) {
            features.put(type, constructor.apply(this));
        }
        return type.cast(features.get(type));
    }
}
