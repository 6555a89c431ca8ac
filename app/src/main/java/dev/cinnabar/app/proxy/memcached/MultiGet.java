package dev.cinnabar.app.proxy.memcached;

import dev.cinnabar.app.proxy.core.Buffer;
import dev.cinnabar.app.proxy.core.Request;
import dev.cinnabar.app.proxy.core.Router;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.engine.ArrayPool;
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
    private final Buffer line;
    private final Consumer<Request> merger = this::merge;

    /** For each part, how much of its reply has been merged. */
    private int[] merged = {};

    MultiGet(ArrayPool arrays) {
        line = new Buffer(arrays);
    }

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
            readLine(values, merged[part]);
            if (ReplyFramer.isValueOf(key.array(), key.offset(), keys.wordEnd(), line.array(), 0, line.size())) {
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
            while (ReplyFramer.startsValue(readLine(values, at), 0)) {
                at = copyValue(values, at, reply);
            }
            boolean failed = !ReplyFramer.startsEnd(line.array(), 0);
            if (failed || part == parts.size() - 1) {
                (failed ? reply.clear() : reply).add(values, at, values.size() - at);
                return;
            }
        }
    }

    /** Copies out only the line, so that long values can stay where they arrived. */
    private byte[] readLine(Buffer values, int at) {
        return line.clear().add(values, at, values.afterLine(at) - at).array();
    }

    /** For the line that was read last. Returns where the value ends. */
    private int copyValue(Buffer values, int at, Buffer reply) {
        int length = line.size() + (int) ReplyFramer.dataLength(header, line.array(), 0, line.size()) + 2;
        reply.add(values, at, length);
        return at + length;
    }
}
