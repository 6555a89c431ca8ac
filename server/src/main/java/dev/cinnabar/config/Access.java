package dev.cinnabar.config;

/** Who may use a dangerous feature. */
public enum Access {
    NO,
    YES,
    LOCAL;

    /** Whether a client may; a local one comes from a loopback address or a Unix socket. */
    public boolean allows(boolean localClient) {
        return this == YES || (this == LOCAL && localClient);
    }
}
