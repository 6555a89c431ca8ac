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
            at = reply.afterLine(at);
        }
        return at < size && reply.byteAt(at) == '-'
                ? new String(
                        reply.array(), at + 1, Math.max(0, reply.afterLine(at) - at - "-\r\n".length()), ISO_8859_1)
                : null;
    }
}
