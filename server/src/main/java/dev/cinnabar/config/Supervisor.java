package dev.cinnabar.config;

/** Who is told when the server is ready. */
public enum Supervisor {
    UPSTART,
    SYSTEMD,
    AUTO,
    NO
}
