package dev.cinnabar.app.proxy.memcached;

import dev.cinnabar.app.proxy.core.Buffer;
import dev.cinnabar.app.proxy.core.Request;
import dev.cinnabar.app.proxy.core.Router;
import dev.cinnabar.bytes.Slice;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/**
 * Splits a retrieval by server, and merges the values in the order of its keys. If a part fails, its error is the whole
 * reply, as a miss would be a wrong answer. It keeps nothing between calls, so one serves all of a client's requests.
 */
final class MultiGet {
    private final Line keys = new Line();
    private final Line header = new Line();
    private final Consumer<Request> merger = this::merge;

    /** For each part, how much of its reply has been merged. */
    private int[] merged = {};

    /** The whole request keeps the keys, for the merging. */
    void split(Request request, byte[] bytes, RequestParser parsed) {
        Router router = request.lane().router();
        request.bytes().add(bytes, parsed.keyStart(), parsed.lineEnd() - parsed.keyStart());
        int commandBytes = parsed.keyStart() - parsed.start();
        while (bytes[parsed.start() + commandBytes - 1] == ' ') {
            commandBytes--;
        }
        for (keys.open(bytes, parsed.keyStart(), parsed.lineEnd()); keys.next(); ) {
            Request part = request.parts().forKey(router.shardOf(keys.word()));
            if (part.keyCount() == 1) {
                part.bytes().add(bytes, parsed.start(), commandBytes);
            }
            part.bytes().add(' ').add(keys.word());
        }
        keys.close();
        List<Request> parts = request.parts();
        for (int index = 0; index < parts.size(); index++) {
            parts.get(index).bytes().endLine();
        }
        request.then(merger).parts().dispatch();
    }

    private void merge(Request request) {
        List<Request> parts = request.parts();
        if (merged.length < parts.size()) {
            merged = new int[parts.size()];
        }
        Arrays.fill(merged, 0, parts.size(), 0);
        keys.open(request.bytes().array(), 0, request.bytes().size());
        for (int index = 0; keys.next(); index++) {
            int part = request.parts().indexOfKey(index);
            Buffer values = parts.get(part).reply();
            Slice key = keys.word();
            if (ReplyFramer.isValueOf(
                    key.array(), key.offset(), keys.wordEnd(), values.array(), merged[part], values.size())) {
                merged[part] = copyValue(values, merged[part], request.reply());
            }
        }
        keys.close();
        conclude(parts, request.reply());
    }

    /** Values are left over only if a server gave them in another order than it was asked. */
    private void conclude(List<Request> parts, Buffer reply) {
        for (int part = 0; part < parts.size(); part++) {
            Buffer values = parts.get(part).reply();
            int at = merged[part];
            while (ReplyFramer.startsValue(values.array(), at)) {
                at = copyValue(values, at, reply);
            }
            boolean failed = !ReplyFramer.startsEnd(values.array(), at);
            if (failed || part == parts.size() - 1) {
                (failed ? reply.clear() : reply).add(values.array(), at, values.size() - at);
                return;
            }
        }
    }

    /** Returns where the value ends. */
    private int copyValue(Buffer values, int at, Buffer reply) {
        int lineEnd = Line.endOf(values.array(), at, values.size());
        int end = lineEnd + (int) ReplyFramer.dataLength(header, values.array(), at, lineEnd) + 2;
        reply.add(values.array(), at, end - at);
        return end;
    }
}
