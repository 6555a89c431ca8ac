package dev.cinnabar.structures.stream;

/** A reusable description of one trim: down to a length, or up to an ID. */
public final class Trim {
    private static final long BY_ID = -1;

    private final StreamId minId = new StreamId();

    private long maxLength;
    private boolean approximate;
    private long limit;

    public Trim toLength(long maxLength) {
        this.maxLength = maxLength;
        approximate = false;
        limit = Long.MAX_VALUE;
        return this;
    }

    public Trim toId(StreamId minId) {
        this.minId.set(minId);
        return toLength(BY_ID);
    }

    /** Allows stopping early: before a block that cannot go whole, or that could take the count past the limit. */
    public Trim approximately(long limit) {
        this.limit = limit;
        approximate = true;
        return this;
    }

    boolean isApproximate() {
        return approximate;
    }

    long limit() {
        return limit;
    }

    boolean isById() {
        return maxLength == BY_ID;
    }

    /** Never true of a trim by ID. */
    boolean allowsLength(long length) {
        return length <= maxLength;
    }

    boolean allowsId(StreamId id) {
        return isById() && !id.isBefore(minId);
    }
}
