package dev.cinnabar.net;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Puts one-line replies together from bytes that are cut anywhere. Text has one character for each byte. */
public final class LineReader {
    private static final int LONGEST_LINE = 4096;

    private final StringBuilder line = new StringBuilder();

    /** The next line without its ending, and cut short if it is very long. Null once the data is used up. */
    public @Nullable String next(ByteBuffer data) {
        while (data.hasRemaining()) {
            char next = (char) Byte.toUnsignedInt(data.get());
            if (next == '\n') {
                String whole = line.toString();
                line.setLength(0);
                return whole;
            } else if (next != '\r' && line.length() < LONGEST_LINE) {
                line.append(next);
            }
        }
        return null;
    }
}
