package dev.cinnabar.sentinel;

import java.util.List;

/**
 * A RESP2 reply from a server or another sentinel.
 *
 * @param marker its first byte
 * @param text one character for each byte; empty for an array or a null
 */
record Reply(char marker, String text, List<Reply> items) {
    boolean isError() {
        return marker == '-';
    }
}
