package dev.cinnabar.commands.tracking;

/**
 * How a client wants to be told of changes.
 *
 * @param redirect the id of the client that gets its invalidations, or {@link #NO_REDIRECT}
 * @param noLoop whether its own changes are left out
 */
record Options(Mode mode, long redirect, boolean noLoop) {
    static final long NO_REDIRECT = 0;

    enum Mode {
        /** Every key that it reads is tracked. */
        DEFAULT,
        /** Only the keys of a command that follows CLIENT CACHING YES. */
        OPTIN,
        /** All but the keys of a command that follows CLIENT CACHING NO. */
        OPTOUT,
        /** Every key with one of its prefixes, whether it read it or not. */
        BCAST
    }
}
