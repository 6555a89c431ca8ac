package dev.cinnabar.rdb;

import com.ning.compress.BufferRecycler;
import com.ning.compress.lzf.ChunkDecoder;
import com.ning.compress.lzf.ChunkEncoder;
import com.ning.compress.lzf.LZFChunk;
import com.ning.compress.lzf.LZFEncoder;
import com.ning.compress.lzf.impl.VanillaChunkDecoder;
import com.ning.compress.lzf.impl.VanillaChunkEncoder;
import dev.cinnabar.bytes.Scratch;
import dev.cinnabar.bytes.Slice;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Bare LZF, without the chunk headers that the library adds. Chunks are independent, so they can be joined.
 *
 * <p>An instance is one thread's compressor. What it gives depends on what it has compressed before.
 */
final class Lzf {
    /** Three bytes can stand for 264. */
    static final int GREATEST_EXPANSION = 88;

    private static final ChunkDecoder DECODER = new VanillaChunkDecoder();
    private static final int LONGEST_LITERAL_RUN = 32;
    private static final int SHORTEST_COMPRESSED = 21;

    // Trying costs more than all else that writing a string does, and strings of one size tend to be alike. So after a
    // run
    // of failures, only a sample of that size is tried, until one succeeds.
    private static final int FAILURES_BEFORE_SAMPLING = 64;
    private static final int SAMPLE = 32;

    private final long[] failuresBySize = new long[Integer.SIZE];
    private final Buffer output = new Buffer();
    private final Slice view = new Slice();
    private @Nullable ChunkEncoder encoder;
    private byte[] chunk = {};
    private int longestChunk;

    /** Whether to try a string of this length. If so, {@link #compress} must follow. */
    boolean isWorthTrying(int length) {
        if (length < SHORTEST_COMPRESSED) {
            return false;
        }
        long failures = failuresBySize[Integer.numberOfLeadingZeros(length)]++;
        return failures < FAILURES_BEFORE_SAMPLING || failures % SAMPLE == 0;
    }

    /** Returns null unless that saves space. The result holds until the next call. */
    @Nullable
    Slice compress(Slice data) {
        output.clear();
        for (int done = 0, step; done < data.length(); done += step) {
            step = Math.min(data.length() - done, LZFChunk.MAX_CHUNK_LEN);
            int end = encoderFor(step).appendEncodedChunk(data.array(), data.offset() + done, step, chunk, 0);
            if (chunk[2] == LZFChunk.BLOCK_TYPE_COMPRESSED) {
                output.put(view.wrap(chunk, LZFChunk.HEADER_LEN_COMPRESSED, end - LZFChunk.HEADER_LEN_COMPRESSED));
            } else {
                putLiterals(LZFChunk.HEADER_LEN_NOT_COMPRESSED, end);
            }
        }
        if (output.size() + Integer.BYTES >= data.length()) {
            return null;
        }
        failuresBySize[Integer.numberOfLeadingZeros(data.length())] = 0;
        return output.contents();
    }

    /** The compressed bytes must not lie in the scratch space. */
    static Slice expand(Slice compressed, int length, Scratch scratch) throws RdbException {
        if (length > (long) compressed.length() * GREATEST_EXPANSION) {
            throw new RdbException("a compressed string claims an impossible length");
        }
        Slice bytes = scratch.take(length);
        try {
            int from = compressed.offset();
            DECODER.decodeChunk(compressed.array(), from, from + compressed.length(), bytes.array(), 0, length);
        } catch (IOException | IndexOutOfBoundsException damaged) {
            throw new RdbException("a compressed string is damaged", damaged);
        }
        return bytes;
    }

    /** The encoder's hash table grows with the chunks, so that a short DUMP does not pay for a large one. */
    private ChunkEncoder encoderFor(int length) {
        if (encoder == null || length > longestChunk) {
            longestChunk = Math.min(2 * length, LZFChunk.MAX_CHUNK_LEN);
            encoder = VanillaChunkEncoder.nonAllocatingEncoder(longestChunk, new BufferRecycler());
            chunk = new byte[LZFEncoder.estimateMaxWorkspaceSize(longestChunk)];
        }
        return encoder;
    }

    private void putLiterals(int from, int to) {
        for (int at = from, run; at < to; at += run) {
            run = Math.min(to - at, LONGEST_LITERAL_RUN);
            output.put(run - 1);
            output.put(view.wrap(chunk, at, run));
        }
    }
}
