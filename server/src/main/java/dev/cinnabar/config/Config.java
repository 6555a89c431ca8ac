package dev.cinnabar.config;

import dev.cinnabar.bytes.Glob;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.config.Setting.Mark;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One server's values of all {@link Settings}.
 *
 * <p>The values are an array that is replaced, never changed, so any thread reads without a lock and a change of several
 * settings appears at once. Changes take this object's monitor.
 */
public final class Config {
    /**
     * A {@code rename-command} directive. An empty new name removes the command.
     *
     * @param origin the file and line, for an error message
     */
    public record Rename(String from, String to, String origin) {}

    private record Listener(List<Setting<?>> settings, boolean evenIfUnchanged, Runnable apply) {}

    private static final int SENTINEL_PORT = 26_379;

    private final List<Listener> listeners = new ArrayList<>();
    private final List<Listener> followers = new ArrayList<>();
    private final List<Rename> renames = new ArrayList<>();
    private final List<UserLine> userLines = new ArrayList<>();
    private final List<SentinelLine> sentinelLines = new ArrayList<>();
    private final Set<Setting<?>> given = new HashSet<>();
    private final @Nullable Path sourceFile;
    private final boolean sentinel;
    private UserLine.@Nullable Source users;

    private volatile boolean keepsFiles;
    private volatile Object[] values =
            Settings.ALL.stream().map(Setting::defaultValue).toArray();

    Config(@Nullable Path sourceFile, boolean sentinel) {
        this.sourceFile = sourceFile;
        this.sentinel = sentinel;
        if (sentinel) { // As for Redis, since sentinels on other machines must reach it.
            put(Settings.PORT, SENTINEL_PORT)
                    .put(Settings.PROTECTED_MODE, false)
                    .put(Settings.IO_THREADS, 1);
        }
    }

    public static Config defaults() {
        return new Config(null, false);
    }

    /** For a sentinel without a file, which remembers nothing past its end. */
    public static Config sentinelDefaults() {
        return new Config(null, true);
    }

    /** Whether the server is a sentinel, which holds no data. */
    public boolean isSentinel() {
        return sentinel;
    }

    /** The {@code sentinel} directives that were loaded, in their order. */
    public synchronized List<SentinelLine> sentinelLines() {
        return List.copyOf(sentinelLines);
    }

    @SuppressWarnings("unchecked") // Only a setting's own type puts a value at its index.
    public <T> T get(Setting<T> setting) {
        return (T) values[setting.index()];
    }

    /** The file that a setting names, starting from {@code dir}, or null if the setting is empty. */
    public @Nullable Path file(Setting<String> setting) {
        String name = get(setting);
        return name.isEmpty() ? null : ByteText.resolve(get(Settings.DIR), name);
    }

    /** The port that a replica or a sentinel tells others to reach it on. */
    public int replicationPort() {
        int secure = get(Settings.TLS.port);
        return secure != 0 && get(Settings.TLS.replication) ? secure : get(Settings.PORT);
    }

    /** Whether the server may touch data files: a program does, an embedded one only if it was given a directory. */
    public boolean keepsFiles() {
        return keepsFiles;
    }

    /** Where files go that lose their names at once. */
    public Path scratchDirectory() {
        return keepsFiles
                ? get(Settings.DIR)
                : Path.of(System.getProperty("java.io.tmpdir")).toAbsolutePath();
    }

    void keepFiles() {
        keepsFiles = true;
    }

    /** Whether the configuration that the server started with names the setting. */
    public synchronized boolean isGiven(Setting<?> setting) {
        return given.contains(setting);
    }

    synchronized void noteGiven(Setting<?> setting) {
        given.add(setting);
    }

    /** The configuration file that the server was started with. */
    public @Nullable Path sourceFile() {
        return sourceFile;
    }

    /** In the order in which to apply them. */
    public synchronized List<Rename> renames() {
        return List.copyOf(renames);
    }

    /** The {@code user} directives as they were loaded. */
    public synchronized List<UserLine> userLines() {
        return List.copyOf(userLines);
    }

    /** Until this is called, {@link #rewrite} leaves the {@code user} directives alone. */
    public synchronized void takeUsersFrom(UserLine.Source source) {
        users = source;
    }

    /**
     * Has {@link #change} call the listener, on the changing thread, once all the new values are readable. If a listener
     * throws {@link ConfigException}, the old values return and each listener called so far is called again.
     */
    public synchronized <T> void onChange(Setting<T> setting, Consumer<T> listener) {
        listeners.add(new Listener(List.of(setting), false, () -> listener.accept(get(setting))));
    }

    /** Like {@link #onChange}, for what cannot be undone: it runs only when the whole change stands, and cannot refuse it. */
    public synchronized void afterChange(Setting<?> setting, Runnable follower) {
        followers.add(new Listener(List.of(setting), false, follower));
    }

    /** Like {@link #onChange}, once for a change that names any of the settings, even with the value that it has. */
    public synchronized void onAssignment(List<Setting<?>> settings, Runnable listener) {
        listeners.add(new Listener(settings, true, listener));
    }

    /** Sets any setting, even an immutable one, and calls no listener: for the server's own use and before its start. */
    public synchronized <T> Config put(Setting<T> setting, T value) {
        Object[] next = values.clone();
        next[setting.index()] = value;
        values = next;
        return this;
    }

    /** Like {@link #put}, from ordinary Java strings, as {@code --name value} does. */
    public Config set(String name, String value) {
        new ConfigLoader(this).applyOption(name, value);
        return this;
    }

    /** Like {@link #set}, for lines as a configuration file has them. */
    public Config apply(String lines) {
        new ConfigLoader(this).applyLines(lines);
        return this;
    }

    /**
     * Does CONFIG SET: all of the changes or none.
     *
     * @param localClient whether the request came from this machine, which protected settings may depend on
     * @throws ConfigException with the text of Redis's error reply after {@code ERR}, as {@link ByteText}
     */
    public synchronized void change(List<String> namesAndValues, boolean localClient) {
        List<Setting<?>> settings = new ArrayList<>();
        Set<String> seen = new HashSet<>();
        for (int i = 0; i < namesAndValues.size(); i += 2) {
            String name = namesAndValues.get(i);
            settings.add(changeable(name, localClient));
            if (!seen.add(Types.lowerCase(name))) {
                throw changeFailed(name, "duplicate parameter");
            }
        }
        Object[] next = values.clone();
        for (int i = 0; i < settings.size(); i++) {
            try {
                next[settings.get(i).index()] = parse(settings.get(i), namesAndValues.get(2 * i + 1));
                Settings.ARRAYS.checkOrder(settings.get(i), next);
            } catch (ConfigException e) {
                throw changeFailed(Types.lowerCase(namesAndValues.get(2 * i)), e.getMessage());
            }
        }
        publish(next, settings);
    }

    /** Does CONFIG GET: names and values, as {@link ByteText}. A name that is no pattern is echoed as it was spelt. */
    public Map<String, String> matching(List<String> patterns) {
        Map<String, String> found = new LinkedHashMap<>();
        Set<String> seen = new HashSet<>();
        for (String pattern : patterns) {
            Setting<?> named = Settings.find(pattern);
            if (named != null && seen.add(Types.lowerCase(pattern))) {
                found.put(pattern, format(named));
            } else if (isPattern(pattern)) {
                Slice glob = Slice.of(pattern);
                for (Setting<?> setting : Settings.ALL) {
                    for (String name : setting.names()) {
                        if (!setting.is(Mark.HIDDEN) && Glob.matches(glob, Slice.of(name), true) && seen.add(name)) {
                            found.put(name, format(setting));
                        }
                    }
                }
            }
        }
        return found;
    }

    /** Does CONFIG REWRITE: makes the {@link #sourceFile} give the present values. */
    public void rewrite() {
        rewrite(List.of());
    }

    /** Also makes these the file's {@code sentinel} directives. Each is given without that word. */
    public synchronized void rewrite(List<List<String>> sentinelDirectives) {
        if (sourceFile == null) {
            throw new ConfigException("The server is running without a config file");
        }
        new ConfigRewriter(this, sourceFile).rewrite(sentinelDirectives);
    }

    static boolean isPattern(String text) {
        return text.chars().anyMatch(c -> c == '*' || c == '?' || c == '[');
    }

    synchronized UserLine.@Nullable Source userSource() {
        return users;
    }

    synchronized void addUserLine(UserLine line) {
        userLines.add(line);
    }

    synchronized void addSentinelLine(SentinelLine line) {
        if (!sentinel) {
            throw new ConfigException("sentinel directive while not in sentinel mode; use 'cinnabar sentinel'");
        }
        if (!line.words().isEmpty()) { // Alone, it is the option that chose the mode.
            sentinelLines.add(line);
        }
    }

    synchronized void addRename(Rename rename) {
        renames.add(rename);
    }

    <T> String format(Setting<T> setting) {
        return setting.type().format(get(setting));
    }

    private Setting<?> changeable(String name, boolean localClient) {
        Setting<?> setting = Settings.find(name);
        if (setting == null) {
            throw new ConfigException("Unknown option or number of arguments for CONFIG SET - '" + name + "'");
        }
        if (setting.is(Mark.IMMUTABLE)) {
            throw changeFailed(name, "can't set immutable config");
        }
        if (setting.is(Mark.PROTECTED)
                && !get(Settings.ENABLE_PROTECTED_CONFIGS).allows(localClient)) {
            throw changeFailed(name, "can't set protected config");
        }
        return setting;
    }

    private <T> T parse(Setting<T> setting, String text) {
        T value = setting.type().parse(text, get(setting));
        setting.checkSupported(value);
        return value;
    }

    private void publish(Object[] next, List<Setting<?>> assigned) {
        Object[] previous = values;
        values = next;
        List<Listener> called = new ArrayList<>();
        Setting<?> suspect = assigned.getFirst();
        try {
            for (Listener listener :
                    Stream.concat(listeners.stream(), followers.stream()).toList()) {
                List<Setting<?>> causes = assigned.stream()
                        .filter(listener.settings::contains)
                        .filter(s -> listener.evenIfUnchanged || !next[s.index()].equals(previous[s.index()]))
                        .toList();
                if (!causes.isEmpty()) {
                    suspect = causes.getFirst();
                    called.add(listener);
                    listener.apply.run();
                }
            }
        } catch (ConfigException refusal) {
            values = previous;
            ConfigException failure = changeFailed(suspect.name(), refusal.getMessage());
            for (Listener listener : called) {
                try {
                    listener.apply.run();
                } catch (ConfigException alsoFailed) { // The other listeners must still get their old values back.
                    failure.addSuppressed(alsoFailed);
                }
            }
            throw failure;
        }
    }

    private static ConfigException changeFailed(String name, @Nullable String cause) {
        return new ConfigException("CONFIG SET failed (possibly related to argument '" + name + "') - " + cause);
    }
}
