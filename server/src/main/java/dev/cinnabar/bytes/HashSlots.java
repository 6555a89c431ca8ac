package dev.cinnabar.bytes;

/** The slot of a key in a cluster: the CRC-16/XMODEM of its hash tag, or of all of it if it has none. */
public final class HashSlots {
    public static final int COUNT = 16_384;

    private static final int POLYNOMIAL = 0x1021;

    /** Row n has each byte's remainder when n zeros follow it. That lets eight bytes be looked up side by side. */
    private static final char[] REMAINDERS = remainders();

    private HashSlots() {}

    public static int of(Slice key) {
        byte[] bytes = key.array();
        int end = key.offset() + key.length();
        int open = ByteSearch.indexOf((byte) '{', bytes, key.offset(), end);
        int close = open == end ? end : ByteSearch.indexOf((byte) '}', bytes, open + 1, end);
        boolean tagged = close < end && close > open + 1;
        return (tagged ? crc16(bytes, open + 1, close) : crc16(bytes, key.offset(), end)) & (COUNT - 1);
    }

    public static int crc16(byte[] bytes, int from, int to) {
        int crc = 0;
        int at = from;
        for (; to - at >= Long.BYTES; at += Long.BYTES) {
            long word = LittleEndian.getLong(bytes, at) ^ Character.reverseBytes((char) crc);
            crc = 0;
            for (int place = 0; place < Long.BYTES; place++) {
                crc ^= REMAINDERS[((7 - place) << 8) | ((int) (word >>> (place * Byte.SIZE)) & 0xff)];
            }
        }
        for (; at < to; at++) {
            crc = ((crc << 8) & 0xffff) ^ REMAINDERS[((crc >>> 8) ^ bytes[at]) & 0xff];
        }
        return crc;
    }

    private static char[] remainders() {
        char[] table = new char[Long.BYTES << 8];
        for (int index = 0; index < table.length; index++) {
            int remainder = index < 256 ? index << 8 : table[index - 256];
            for (int bit = 0; bit < Byte.SIZE; bit++) {
                remainder = (remainder << 1) ^ ((remainder & 0x8000) == 0 ? 0 : POLYNOMIAL);
            }
            table[index] = (char) remainder;
        }
        return table;
    }
}
