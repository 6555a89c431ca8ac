package dev.cinnabar.app.proxy.core;

import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** One client's requests that are under way, in their order. A reply waits here until all before it have left. */
final class Window {
    private static final int MOST_REQUESTS = 256;
    private static final long MOST_REQUEST_BYTES = 4L << 20;

    private final Deque<Request> requests = new ArrayDeque<>();
    private long requestBytes;
    private long replyBytes;

    boolean isEmpty() {
        return requests.isEmpty();
    }

    boolean isFull() {
        return requests.size() >= MOST_REQUESTS || requestBytes >= MOST_REQUEST_BYTES;
    }

    /** Whether there is enough for a batch, so that a full window does not move on one request at a time. */
    boolean hasRoom() {
        return requests.size() <= MOST_REQUESTS / 2 && requestBytes < MOST_REQUEST_BYTES;
    }

    /** Whether the oldest is one that may wait at its server for ever. */
    boolean isBlocked() {
        return !isEmpty() && requests.getFirst().path() == Request.Path.BLOCKING;
    }

    boolean isLast(Request request) {
        return request.equals(requests.peekLast());
    }

    /** Of the requests and parts that have finished. */
    long replyBytes() {
        return replyBytes;
    }

    void countReplyBytes(int change) {
        replyBytes += change;
    }

    void add(Request request) {
        requests.add(request);
    }

    /** Counts input that the newest request stands for. There must be one. */
    void charge(int bytes) {
        requests.getLast().chargedBytes += bytes;
        requestBytes += bytes;
    }

    /** Marks the newest request as the last of those that came together. */
    void endBatch() {
        if (!isEmpty()) {
            requests.getLast().endsBatch = true;
        }
    }

    /** Takes out the oldest, if that has finished. */
    @Nullable
    Request pollFinished() {
        Request oldest = requests.peek();
        if (oldest == null || !oldest.finished) {
            return null;
        }
        requestBytes -= oldest.chargedBytes;
        return requests.remove();
    }

    /** For a client that has left. */
    void dropReplies() {
        requests.stream()
                .filter(request -> request.finished)
                .forEach(request -> request.reply().clear());
    }
}
