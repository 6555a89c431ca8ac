package dev.cinnabar.replication;

import static java.util.Objects.requireNonNull;

import io.netty.buffer.ByteBuf;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * The part of a {@link Spool} that is on disk: a nameless file of equal slots, which is open only while one is in use. Any
 * thread may reserve and free slots. Only the disk thread touches the file.
 */
final class SpillFile {
    interface Opener {
        /** An empty file that goes when it is closed. */
        SeekableByteChannel open() throws IOException;

        void report(IOException problem);
    }

    private final @Nullable Opener opener;
    private final int slotBytes;
    private final BitSet used = new BitSet();
    private @Nullable SeekableByteChannel channel;
    private volatile boolean failed;

    SpillFile(@Nullable Opener opener, int slotBytes) {
        this.opener = opener;
        this.slotBytes = slotBytes;
    }

    boolean isUsable() {
        return opener != null && !failed;
    }

    /** After a failed write, nothing more is written until this is called. */
    void allowRetry() {
        failed = false;
    }

    synchronized int reserve() {
        int slot = used.nextClearBit(0);
        used.set(slot);
        return slot;
    }

    /** Returns whether it was the last in use. */
    synchronized boolean free(int slot) {
        used.clear(slot);
        return used.isEmpty();
    }

    /** Returns whether it worked. */
    boolean write(int slot, ByteBuf bytes) {
        try {
            if (channel == null) {
                channel = requireNonNull(opener).open();
            }
            channel.position((long) slot * slotBytes);
            for (ByteBuffer source = bytes.nioBuffer(); source.hasRemaining(); ) {
                channel.write(source);
            }
            return true;
        } catch (IOException problem) {
            failed = true;
            requireNonNull(opener).report(problem);
            return false;
        }
    }

    void read(int slot, ByteBuffer target) throws IOException {
        requireNonNull(channel).position((long) slot * slotBytes);
        while (target.hasRemaining()) {
            if (channel.read(target) < 0) {
                throw new EOFException("a spill file is shorter than what was written to it");
            }
        }
    }

    void closeIfUnused() {
        SeekableByteChannel open = channel;
        try {
            if (open != null && isUnused()) {
                channel = null;
                open.close();
            }
        } catch (IOException problem) {
            requireNonNull(opener).report(problem);
        }
    }

    private synchronized boolean isUnused() {
        return used.isEmpty();
    }
}
