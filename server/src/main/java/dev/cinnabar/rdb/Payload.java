package dev.cinnabar.rdb;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import dev.cinnabar.bytes.Slice;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** What DUMP and FUNCTION DUMP give: RDB content, then the version in two bytes, then the CRC-64 of both. */
public final class Payload {
    @FunctionalInterface
    public interface Content {
        void writeTo(RdbWriter writer) throws IOException;
    }

    private static final int FOOTER_BYTES = Short.BYTES + Long.BYTES;

    private Payload() {}

    public static byte[] seal(int version, Content content) {
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        try {
            content.writeTo(new RdbWriter(output));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        byte[] bytes = Arrays.copyOf(output.toByteArray(), output.size() + FOOTER_BYTES);
        ByteBuffer footer = ByteBuffer.wrap(bytes, output.size(), FOOTER_BYTES).order(LITTLE_ENDIAN);
        footer.putShort((short) version);
        footer.putLong(Crc64.of(bytes, 0, footer.position()));
        return bytes;
    }

    /** A reader of the content, or null if the version is unknown or the checksum wrong. */
    public static @Nullable RdbReader open(Slice payload) {
        int length = payload.length() - FOOTER_BYTES;
        if (length < 0) {
            return null;
        }
        ByteBuffer footer = ByteBuffer.wrap(payload.array(), payload.offset() + length, FOOTER_BYTES)
                .order(LITTLE_ENDIAN);
        boolean intact = Rdb.isReadable(Short.toUnsignedInt(footer.getShort()))
                && footer.getLong() == Crc64.of(payload.array(), payload.offset(), length + Short.BYTES);
        return intact ? new RdbReader(new ByteArrayInputStream(payload.array(), payload.offset(), length)) : null;
    }
}
