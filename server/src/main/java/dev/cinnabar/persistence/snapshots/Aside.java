package dev.cinnabar.persistence.snapshots;

import dev.cinnabar.disk.Disk;
import dev.cinnabar.disk.DiskFile;
import dev.cinnabar.keyspace.Guard;
import dev.cinnabar.rdb.SnapshotWriter;
import io.netty.buffer.ByteBuf;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Gathers the pieces of one giant value until it is whole, since other keys are written between them. The first few stay
 * in memory, and then all go to a file of their own. Only the writing thread uses it.
 */
final class Aside {
    private static final int MOST_HELD_BLOCKS = 16;

    private final Disk disk;
    private final Path path;
    private final Spool spool;
    private final List<ByteBuf> held = new ArrayList<>();
    private @Nullable DiskFile file;

    Aside(Disk disk, Path path, Spool spool) {
        this.disk = disk;
        this.path = path;
        this.spool = spool;
    }

    /** Takes the blocks over. */
    void add(List<ByteBuf> blocks) throws IOException {
        held.addAll(blocks);
        if (held.size() > MOST_HELD_BLOCKS) {
            file = file == null ? disk.createNameless(path) : file;
            for (ByteBuf block : held) {
                for (ByteBuffer bytes = block.nioBuffer(); bytes.hasRemaining(); ) {
                    file.write(bytes);
                }
            }
            recycle();
        }
    }

    void copyTo(SnapshotWriter target) throws IOException {
        if (file != null) {
            ByteBuffer bytes = ByteBuffer.allocate(Spool.BLOCK_BYTES);
            for (long done = 0, size = file.size(); done < size; done += bytes.limit()) {
                spool.check();
                if (file.read(bytes.clear(), done) < 0) {
                    throw new EOFException(path + " was cut short");
                }
                target.append(bytes.flip());
                Guard.yieldCore();
            }
        }
        for (ByteBuf block : held) {
            target.append(block.nioBuffer());
        }
    }

    void discard() throws IOException {
        recycle();
        if (file != null) {
            file.close();
        }
    }

    private void recycle() {
        spool.recycle(held);
        held.clear();
    }
}
