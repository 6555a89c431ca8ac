package dev.cinnabar.cluster.bus;

/** Counts one node's packets. */
public final class Traffic {
    private final long[] sent = new long[PacketType.values().length];
    private final long[] received = new long[sent.length];
    private long sentBytes;
    long linksOverLimit;

    public long sent(PacketType type) {
        return sent[type.code];
    }

    public long received(PacketType type) {
        return received[type.code];
    }

    public long sentBytes() {
        return sentBytes;
    }

    public long linksOverLimit() {
        return linksOverLimit;
    }

    void countSent(PacketType type, long bytes) {
        sent[type.code]++;
        sentBytes += bytes;
    }

    void countReceived(PacketType type) {
        received[type.code]++;
    }
}
