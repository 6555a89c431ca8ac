package dev.cinnabar.app.proxy.routing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.cinnabar.app.proxy.core.Request;
import org.jspecify.annotations.Nullable;

/** Finds what a router must know of a reply, without parsing it. */
final class Errors {
    private Errors() {}

    /**
     * The error with which the request was refused or failed, or null. For a transaction it is one that came before any
     * command ran, so that none has.
     */
    static @Nullable String of(Request request) {
        byte[] reply = request.reply().array();
        int size = request.reply().size();
        int at = 0;
        while (request.replies() > 1 && at < size && reply[at] == '+') {
            at = lineEnd(reply, at, size) + 2;
        }
        return at < size && reply[at] == '-'
                ? new String(reply, at + 1, lineEnd(reply, at, size) - at - 1, ISO_8859_1)
                : null;
    }

    private static int lineEnd(byte[] bytes, int from, int to) {
        int at = from;
        while (at < to && bytes[at] != '\r') {
            at++;
        }
        return at;
    }
}
