package dev.cinnabar.persistence.aof;

import java.io.IOException;

/** Files that cannot be loaded as they are. The message is fit to show to the user. */
public final class AofException extends IOException {
    private static final long serialVersionUID = 1;

    AofException(String problem) {
        super(problem);
    }

    AofException(String problem, Throwable cause) {
        super(problem, cause);
    }
}
