package dev.cinnabar.app.proxy.placement;

/** How a key's hash chooses a server. */
public enum Distribution {
    /** A ring, on which a change of servers moves few keys. */
    KETAMA,
    /** The remainder by the sum of the weights. */
    MODULA,
    /** Any server, whatever the key and the weights. */
    RANDOM
}
