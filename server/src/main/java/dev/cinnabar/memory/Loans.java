package dev.cinnabar.memory;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * The blocks that are being read outside their owner's lock, as by a socket. A lent block's owner must not change it, but
 * may free it: that takes effect when the last loan ends. Thread-safe.
 */
public final class Loans {
    /** Smaller blocks are never lent, as they are quicker to copy. */
    public static final int FEWEST_BYTES = 32 * 1024;

    /** One reader's hold on a block. The thread that made it must end it, once. */
    public final class Loan {
        private final Allocator allocator;
        private final long block;
        private final int size;

        private Loan(Allocator allocator, long block, int size) {
            this.allocator = allocator;
            this.block = block;
            this.size = size;
        }

        public int size() {
            return size;
        }

        /** The block's own bytes, in order. */
        public List<ByteBuffer> pieces() {
            List<ByteBuffer> pieces = new ArrayList<>();
            for (int done = 0; done < size; done += pieces.getLast().remaining()) {
                pieces.add(allocator.memory().view(block + done, size - done));
            }
            return pieces;
        }

        public void end() {
            if (isLastOfFreed(block)) {
                allocator.free(block, size);
            }
        }
    }

    private static final class Lent {
        int loans;
        boolean freed;
    }

    private final Map<Long, Lent> byBlock = new HashMap<>();

    public synchronized Loan lend(Allocator allocator, long block, int size) {
        Loan loan = new Loan(allocator, block, size);
        byBlock.computeIfAbsent(block, _ -> new Lent()).loans++;
        return loan;
    }

    public boolean isLent(long block, long size) {
        return size >= FEWEST_BYTES && isLent(block);
    }

    /** For an allocator that is about to free the block. If this is true, it must not. */
    boolean putsOffFreeing(long block, long size) {
        return size >= FEWEST_BYTES && markFreed(block);
    }

    private synchronized boolean isLent(long block) {
        return byBlock.containsKey(block);
    }

    private synchronized boolean markFreed(long block) {
        Lent lent = byBlock.get(block);
        if (lent != null) {
            lent.freed = true;
        }
        return lent != null;
    }

    private synchronized boolean isLastOfFreed(long block) {
        Lent lent = Objects.requireNonNull(byBlock.get(block));
        if (--lent.loans > 0) {
            return false;
        }
        byBlock.remove(block);
        return lent.freed;
    }
}
