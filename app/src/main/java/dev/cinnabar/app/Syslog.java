package dev.cinnabar.app;

import dev.cinnabar.config.ByteText;
import dev.cinnabar.config.Config;
import dev.cinnabar.config.ConfigException;
import dev.cinnabar.config.Settings;
import java.lang.System.Logger.Level;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/** Sends lines to the local syslog in the format of RFC 3164. One that syslog does not take at once is lost there. */
final class Syslog {
    private static final int USER = 1;
    private static final int LOCAL0 = 16;
    private static final int SEVERITIES = 8;

    private final DateTimeFormatter dateFormat = DateTimeFormatter.ofPattern("MMM ppd HH:mm:ss", Locale.US);
    private final String socket;
    private final String tag;
    private final int facility;

    Syslog(Config config) {
        if (!"Linux".equals(System.getProperty("os.name"))) {
            throw new ConfigException("syslog-enabled works only on Linux");
        }
        socket = String.valueOf(config.file(Settings.SYSLOG_SOCKET));
        tag = ServerLog.oneLine(ByteText.decode(config.get(Settings.SYSLOG_IDENT))) + "["
                + ProcessHandle.current().pid() + "]";
        String name = config.get(Settings.SYSLOG_FACILITY);
        facility = name.equals("user") ? USER : LOCAL0 + Integer.parseInt(name.substring("local".length()));
    }

    void send(Level level, ZonedDateTime time, String line) {
        int severity = switch (level) {
            case ALL, TRACE -> 7;
            case DEBUG -> 6;
            case INFO -> 5;
            case WARNING, ERROR, OFF -> 4;
        };
        Libc.sendDatagram(
                socket,
                "<" + (facility * SEVERITIES + severity) + ">" + dateFormat.format(time) + " " + tag + ": " + line);
    }
}
