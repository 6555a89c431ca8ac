package dev.cinnabar.persistence.loading;

import java.io.IOException;

/** A snapshot's data has used up the memory, on the Java heap or off it. */
public final class NoRoomException extends IOException {
    private static final long serialVersionUID = 1;

    public NoRoomException(Throwable cause) {
        super("the data does not fit in memory: " + cause.getMessage(), cause);
    }
}
