package dev.cinnabar.cluster.bus;

/**
 * The layout of a packet. Numbers are big-endian, and texts are padded with zeros.
 *
 * <pre>
 * header     "RCmb", length 4, version 2, port 2, type 2, rumours 2, current epoch 8, config epoch 8, offset 8, ID 40,
 *            slots 2048, primary's ID 40, IP 46, extensions 2, unused 30, other port 2, bus port 2, flags 2, down 1, marks 3
 * rumour     ID 40, ping 4, pong 4, IP 46, port 2, bus port 2, flags 2, other port 2, unused 2
 * extension  length 4, type 2, unused 2, content padded to a multiple of 8
 * FAIL       ID 40
 * UPDATE     config epoch 8, ID 40, slots 2048
 * PUBLISH    channel's length 4, message's length 4, channel, message
 * </pre>
 */
final class Format {
    static final int SIGNATURE = 0x52436d62;
    static final int VERSION = 1;
    static final int PREFIX_BYTES = 8;
    static final int BYTES_BEFORE_SLOTS = 80;
    static final int HEADER_BYTES = 2256;
    static final int RUMOUR_BYTES = 104;
    static final int IP_BYTES = 46;
    static final int UNUSED_HEADER_BYTES = 30;
    static final int EXTENSION_HEADER_BYTES = 8;

    /** A channel and a message of 512 MB each. */
    static final int MOST_BYTES = (1 << 30) + HEADER_BYTES + 2 * Integer.BYTES;

    // A node's flags.
    static final int PRIMARY = 1;
    static final int REPLICA = 2;
    static final int SUSPECTED = 4;
    static final int FAILED = 8;
    static final int MYSELF = 16;
    static final int NO_ADDRESS = 64;
    static final int NO_FAILOVER = 512;

    // A packet's marks.
    static final int PAUSED = 1;
    static final int FORCED = 2;
    static final int KNOWS_EXTENSIONS = 4;

    // The types of extension.
    static final int HOSTNAME = 0;
    static final int HUMAN_NAME = 1;
    static final int FORGOTTEN = 2;
    static final int SHARD_ID = 3;
    static final int SECRET = 4;

    private Format() {}
}
