package dev.cinnabar.disk;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;

/** An open file of a {@link Disk}. One thread may sync it while another writes. */
public interface DiskFile extends SeekableByteChannel {
    /** Reads without using or moving the position, so that many threads can. */
    int read(ByteBuffer target, long position) throws IOException;

    /**
     * Makes all that was written so far outlive a power cut. After a failure the system may have dropped those bytes, and
     * a later success says nothing about them.
     */
    void sync() throws IOException;

    /** After a failure, some of the bytes may be in the file. */
    default void writeFully(byte[] bytes, int offset, int length) throws IOException {
        ByteBuffer source = ByteBuffer.wrap(bytes, offset, length);
        while (source.hasRemaining()) {
            write(source);
        }
    }
}
