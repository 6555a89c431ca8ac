package dev.cinnabar;

import org.jspecify.annotations.Nullable;

/**
 * A server's error reply, or the reason why a server cannot start. For a reply the message is Redis's own text, which starts
 * with a code such as {@code ERR} or {@code WRONGTYPE}.
 */
public final class CinnabarException extends RuntimeException {
    private static final long serialVersionUID = 1;

    CinnabarException(String message) {
        super(message);
    }

    CinnabarException(@Nullable String message, Throwable cause) {
        super(message, cause);
    }
}
