package dev.cinnabar.app.proxy.core;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Requests that wait on one link, and their share of the server's queue in the statistics. */
final class RequestQueue {
    private final Queue<Request> requests = new ArrayDeque<>();
    private final Tally<Backend.Count> counts;
    private final Backend.Count requestCount;
    private final Backend.Count byteCount;
    private long bytes;
    private int reportedSize;
    private long reportedBytes;

    RequestQueue(Tally<Backend.Count> counts, Backend.Count requestCount, Backend.Count byteCount) {
        this.counts = counts;
        this.requestCount = requestCount;
        this.byteCount = byteCount;
    }

    boolean isEmpty() {
        return requests.isEmpty();
    }

    int size() {
        return requests.size();
    }

    long bytes() {
        return bytes;
    }

    Stream<Request> stream() {
        return requests.stream();
    }

    void add(Request request) {
        requests.add(request);
        bytes += request.bytes().size();
    }

    @Nullable
    Request peek() {
        return requests.peek();
    }

    Request remove() {
        Request oldest = requests.remove();
        bytes -= oldest.bytes().size();
        return oldest;
    }

    void failAll(String cause) {
        while (!isEmpty()) {
            remove().returnUnanswered(cause);
        }
    }

    /** Brings the statistics up to date, and returns by how many requests it has grown since the last time. */
    int report() {
        int growth = size() - reportedSize;
        if (growth != 0 || bytes != reportedBytes) {
            counts.add(requestCount, growth);
            counts.add(byteCount, bytes - reportedBytes);
            reportedSize = size();
            reportedBytes = bytes;
        }
        return growth;
    }
}
