package dev.cinnabar.app.proxy.core;

/** One link's share of a server's queue in the statistics. */
final class QueueLevel {
    private final Tally<Backend.Count> counts;
    private final Backend.Count requestCount;
    private final Backend.Count byteCount;
    private int requests;
    private long bytes;

    QueueLevel(Tally<Backend.Count> counts, Backend.Count requestCount, Backend.Count byteCount) {
        this.counts = counts;
        this.requestCount = requestCount;
        this.byteCount = byteCount;
    }

    int requests() {
        return requests;
    }

    void set(int newRequests, long newBytes) {
        if (newRequests != requests || newBytes != bytes) {
            counts.add(requestCount, newRequests - requests);
            counts.add(byteCount, newBytes - bytes);
            requests = newRequests;
            bytes = newBytes;
        }
    }
}
