package dev.cinnabar.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import dev.cinnabar.config.Config;
import dev.cinnabar.config.ConfigException;
import dev.cinnabar.config.Settings;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.text.MessageFormat;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.ResourceBundle;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A log in Redis's format, {@code pid:role date mark message}, that follows {@code loglevel}. A log file is opened for each
 * line, so it can be rotated at any time.
 */
final class ServerLog implements System.Logger {
    private final Config config;
    private final Supplier<Character> role;
    private final @Nullable Path file;
    private final @Nullable Syslog syslog;
    private final DateTimeFormatter dateFormat = DateTimeFormatter.ofPattern("dd MMM yyyy HH:mm:ss.SSS", Locale.US);

    ServerLog(Config config) {
        this(config, () -> roleOfServer(config));
    }

    /** Throws {@link ConfigException} if the log file cannot be written. */
    ServerLog(Config config, Supplier<Character> role) {
        this.role = role;
        this.config = config;
        file = config.file(Settings.LOGFILE);
        syslog = config.get(Settings.SYSLOG_ENABLED) ? new Syslog(config) : null;
        try {
            write("");
        } catch (IOException e) {
            throw new ConfigException("Can't open the log file " + file, e);
        }
    }

    /** Text from a client must not start a line of its own, or steer a terminal. */
    static String oneLine(String text) {
        StringBuilder line = new StringBuilder();
        text.chars().forEach(letter -> line.append(Character.isISOControl(letter) ? ' ' : (char) letter));
        return line.toString();
    }

    boolean isFile() {
        return file != null;
    }

    @Override
    public String getName() {
        return "dev.cinnabar";
    }

    @Override
    public boolean isLoggable(Level level) {
        return config.get(Settings.LOGLEVEL).admits(level);
    }

    @Override
    public void log(Level level, @Nullable ResourceBundle bundle, String format, Object @Nullable ... parameters) {
        String message =
                parameters == null || parameters.length == 0 ? format : MessageFormat.format(format, parameters);
        log(level, bundle, message, (Throwable) null);
    }

    @Override
    public void log(Level level, @Nullable ResourceBundle bundle, String message, @Nullable Throwable thrown) {
        if (!isLoggable(level)) {
            return;
        }
        ZonedDateTime now = ZonedDateTime.now(ZoneId.systemDefault());
        if (syslog != null) {
            syslog.send(level, now, oneLine(thrown == null ? message : message + ": " + thrown));
        }
        StringWriter text = new StringWriter();
        text.write(ProcessHandle.current().pid() + ":" + role.get() + " " + dateFormat.format(now) + " " + mark(level)
                + " " + oneLine(message) + "\n");
        if (thrown != null) {
            thrown.printStackTrace(new PrintWriter(text));
        }
        try {
            write(text.toString());
        } catch (IOException e) {
            System.err.print(text); // A full disk is no reason to stop serving, or to lose the line.
        }
    }

    private static char roleOfServer(Config config) {
        if (config.isSentinel()) {
            return 'X';
        }
        return config.get(Settings.REPLICATION.replicaof).isEmpty() ? 'M' : 'S';
    }

    private static char mark(Level level) {
        return switch (level) {
            case ALL, TRACE -> '.';
            case DEBUG -> '-';
            case INFO -> '*';
            case WARNING, ERROR, OFF -> '#';
        };
    }

    private synchronized void write(String text) throws IOException {
        if (file == null) {
            System.out.print(text);
        } else {
            Files.write(file, text.getBytes(UTF_8), CREATE, APPEND);
        }
    }
}
