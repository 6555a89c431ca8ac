package dev.cinnabar.cluster.bus;

/** The kinds of packet on the bus. */
public enum PacketType {
    PING(0, "ping"),
    PONG(1, "pong"),
    MEET(2, "meet"),
    FAIL(3, "fail"),
    PUBLISH(4, "publish"),
    VOTE_REQUEST(5, "auth-req"),
    VOTE(6, "auth-ack"),
    UPDATE(7, "update"),
    PAUSE_REQUEST(8, "mfstart"),
    MODULE(9, "module"),
    SHARD_PUBLISH(10, "publishshard");

    public final int code;

    /** Its name in CLUSTER INFO. */
    public final String label;

    PacketType(int code, String label) {
        this.code = code;
        this.label = label;
    }
}
