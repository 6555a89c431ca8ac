package dev.cinnabar.rdb;

import java.io.IOException;

/** Input that is damaged, or that holds what we cannot. */
public class RdbException extends IOException {
    private static final long serialVersionUID = 1;

    private boolean placed;

    public RdbException(String problem) {
        super(problem);
    }

    public RdbException(String problem, Throwable cause) {
        super(problem, cause);
    }

    /** The same problem, said of a key, unless its place is known already. */
    public RdbException about(SavedKey key) {
        return placed ? this : new RdbException(key.describe() + ": " + getMessage(), this);
    }

    /** The same problem with its place in a file, unless that is known already. */
    public RdbException at(long offset) {
        RdbException located = placed ? this : new RdbException("at offset " + offset + ": " + getMessage(), this);
        located.placed = true;
        return located;
    }
}
