package dev.cinnabar.app;

import static java.lang.System.Logger.Level.WARNING;

import dev.cinnabar.commands.Server;
import dev.cinnabar.commands.Surroundings;
import dev.cinnabar.config.Config;
import dev.cinnabar.config.ConfigException;
import dev.cinnabar.config.Settings;
import dev.cinnabar.config.Supervisor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** What the process tells whoever started it: the pid file, systemd's notifications, and a daemon's parting. */
final class Service {
    private static final Path DAEMON_PID_FILE = Path.of("/var/run/redis.pid");

    private final Config config;
    private final System.Logger log;
    private final @Nullable String systemdSocket;
    private @Nullable Path writtenPidFile;

    /** Throws {@link ConfigException} for a supervisor that it cannot talk to. */
    Service(Config config, System.Logger log) {
        this.config = config;
        this.log = log;
        Supervisor supervisor = config.get(Settings.SUPERVISED);
        if (supervisor == Supervisor.UPSTART) {
            throw new ConfigException("'supervised upstart' is not supported; use systemd, auto or no");
        }
        systemdSocket = supervisor == Supervisor.NO ? null : System.getenv("NOTIFY_SOCKET");
    }

    /** As in Redis, a supervised server stays in the foreground whatever {@code daemonize} says. */
    boolean needsDaemon() {
        return config.get(Settings.DAEMONIZE) && systemdSocket == null && !Daemon.isThisProcess();
    }

    void listening(Server server) {
        appear(Daemon.isThisProcess() ? DAEMON_PID_FILE : null);
        if (systemdSocket != null) {
            Surroundings.of(server).supervisor = "systemd";
        } else if (config.get(Settings.SUPERVISED) == Supervisor.SYSTEMD) {
            log.log(WARNING, "supervised is systemd, but NOTIFY_SOCKET is not set: the unit needs Type=notify");
        }
    }

    /** Once it listens. The file is for the process id, unless the settings name one. */
    void appear(@Nullable Path usualPidFile) {
        Path named = config.file(Settings.PIDFILE);
        writePidFile(named == null ? usualPidFile : named);
        if (Daemon.isThisProcess()) {
            Daemon.detach();
        }
    }

    /** The data has been loaded. */
    void ready() {
        notifySystemd("STATUS=Ready to accept connections\nREADY=1\n");
    }

    void stopping() {
        notifySystemd("STOPPING=1\n");
    }

    void stopped() {
        try {
            if (writtenPidFile != null) {
                Files.deleteIfExists(writtenPidFile);
            }
        } catch (IOException e) {
            log.log(WARNING, new ConfigException("Failed to remove PID file " + writtenPidFile, e).getMessage());
        }
    }

    /** As for Redis, a failure does not stop the start: stock files name a folder that only root may write to. */
    private void writePidFile(@Nullable Path file) {
        try {
            if (file != null) {
                writtenPidFile = Files.writeString(file, ProcessHandle.current().pid() + "\n");
            }
        } catch (IOException e) {
            log.log(WARNING, new ConfigException("Failed to write PID file " + file, e).getMessage());
        }
    }

    private void notifySystemd(String state) {
        if (systemdSocket != null && !Libc.sendDatagram(systemdSocket, state)) {
            log.log(WARNING, "Could not notify systemd at " + systemdSocket);
        }
    }
}
