package dev.cinnabar.app.client;

import dev.cinnabar.bytes.Integers;
import java.io.IOException;
import java.io.OutputStream;

/** Encodes requests into a buffer, which is sent when it is full or flushed. It allocates nothing. */
final class RequestWriter {
    private static final int BUFFER_BYTES = 1 << 15;

    /** A header, and the two ends of lines that a word has. */
    private static final int MOST_FRAMING_BYTES = 16;

    private final OutputStream output;
    private final byte[] buffer = new byte[BUFFER_BYTES];
    private int length;

    RequestWriter(OutputStream output) {
        this.output = output;
    }

    void begin(int words) throws IOException {
        makeRoom(0);
        header('*', words);
    }

    void word(byte[] bytes, int count) throws IOException {
        makeRoom(count);
        header('$', count);
        if (count > BUFFER_BYTES - MOST_FRAMING_BYTES) {
            encoded(bytes, count);
        } else {
            System.arraycopy(bytes, 0, buffer, length, count);
            length += count;
        }
        endLine();
    }

    /** Sends bytes as they are, at once. */
    void encoded(byte[] bytes, int count) throws IOException {
        flush();
        output.write(bytes, 0, count);
    }

    void flush() throws IOException {
        if (length > 0) {
            output.write(buffer, 0, length);
            length = 0;
        }
    }

    private void makeRoom(int count) throws IOException {
        if (count > BUFFER_BYTES - MOST_FRAMING_BYTES - length) {
            flush();
        }
    }

    private void header(char type, int count) {
        buffer[length++] = (byte) type;
        length = Integers.write(count, buffer, length);
        endLine();
    }

    private void endLine() {
        buffer[length++] = '\r';
        buffer[length++] = '\n';
    }
}
