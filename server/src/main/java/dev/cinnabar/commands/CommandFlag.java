package dev.cinnabar.commands;

/** A command's flags. COMMAND prints them in lower case, in this order. */
public enum CommandFlag {
    WRITE,
    READONLY,
    DENYOOM,
    ADMIN,
    PUBSUB,
    NOSCRIPT,
    BLOCKING,
    LOADING,
    STALE,
    SKIP_MONITOR,
    SKIP_SLOWLOG,
    ASKING,
    FAST,
    NO_AUTH,
    /** Not printed: a command without WRITE that may write or publish all the same. */
    MAY_REPLICATE,
    NO_MANDATORY_KEYS,
    NO_ASYNC_LOADING,
    NO_MULTI,
    MOVABLEKEYS,
    ALLOW_BUSY;

    @SuppressWarnings("EnumOrdinal") // The bits never leave the process.
    public int bit() {
        return 1 << ordinal();
    }
}
