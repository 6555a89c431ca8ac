package dev.cinnabar.rdb;

import dev.cinnabar.bytes.LittleEndian;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.resp.CommandException;

/** What DUMP and FUNCTION DUMP give: RDB content, then the version in two bytes, then the CRC-64 of both. */
public record Dump(int version, RdbReader content) {
    private static final int FOOTER_BYTES = Short.BYTES + Long.BYTES;

    /** Adds the footer to what has been written, and returns the whole. */
    public static Slice seal(RdbWriter content, int version) {
        return seal(content, version, new Crc64());
    }

    /** The same for the last piece of the content. The checksum has seen the others. */
    public static Slice seal(RdbWriter content, int version, Crc64 checksum) {
        content.writeLittleEndian(version, Short.BYTES);
        checksum.update(content.contents());
        content.writeLittleEndian(checksum.getValue(), Long.BYTES);
        return content.contents();
    }

    /** Throws Redis's error if the version is unknown or the checksum wrong. */
    public static Dump open(Slice payload) {
        int length = payload.length() - FOOTER_BYTES;
        if (length >= 0) {
            int version = LittleEndian.getInt(payload.array(), payload.offset() + length) & 0xffff;
            long checksum = LittleEndian.getLong(payload.array(), payload.offset() + length + Short.BYTES);
            Slice covered = new Slice().wrap(payload.array(), payload.offset(), length + Short.BYTES);
            if (Rdb.isReadable(version) && (checksum == Rdb.NO_CHECKSUM || checksum == Crc64.of(covered))) {
                return new Dump(version, new RdbReader(covered.wrap(payload.array(), payload.offset(), length)));
            }
        }
        throw new CommandException("ERR DUMP payload version or checksum are wrong");
    }
}
