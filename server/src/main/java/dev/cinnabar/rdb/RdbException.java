package dev.cinnabar.rdb;

import java.io.IOException;

/** Input that is damaged, or that holds what we cannot. */
public class RdbException extends IOException {
    private static final long serialVersionUID = 1;

    public RdbException(String problem) {
        super(problem);
    }

    public RdbException(String problem, Throwable cause) {
        super(problem, cause);
    }

    public static void require(boolean sound, String problem) throws RdbException {
        if (!sound) {
            throw new RdbException(problem);
        }
    }
}
