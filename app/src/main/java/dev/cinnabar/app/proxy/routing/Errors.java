package dev.cinnabar.app.proxy.routing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.cinnabar.app.proxy.core.Buffer;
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
        Buffer reply = request.reply();
        int size = reply.size();
        int at = 0;
        while (request.replies() > 1 && at < size && reply.byteAt(at) == '+') {
            at = lineEnd(reply, at) + 2;
        }
        return at < size && reply.byteAt(at) == '-'
                ? new String(reply.array(), at + 1, lineEnd(reply, at) - at - 1, ISO_8859_1)
                : null;
    }

    private static int lineEnd(Buffer reply, int from) {
        int at = from;
        while (at < reply.size() && reply.byteAt(at) != '\r') {
            at++;
        }
        return at;
    }
}
