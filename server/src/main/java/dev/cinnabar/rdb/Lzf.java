package dev.cinnabar.rdb;

import com.ning.compress.BufferRecycler;
import com.ning.compress.lzf.ChunkEncoder;
import com.ning.compress.lzf.LZFChunk;
import com.ning.compress.lzf.impl.VanillaChunkDecoder;
import com.ning.compress.lzf.impl.VanillaChunkEncoder;
import dev.cinnabar.bytes.Slice;
import java.io.ByteArrayOutputStream;
import java.io.IOException;

/** Bare LZF, without the chunk headers that the library adds. Chunks are independent, so they can be joined. */
final class Lzf {
    private static final int LONGEST_LITERAL_RUN = 32;
    /** Three bytes can stand for 264. */
    static final int GREATEST_EXPANSION = 88;

    private Lzf() {}

    static byte[] compress(Slice data) {
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        // A recycled hash table would make the output depend on what was compressed before.
        try (ChunkEncoder encoder = new VanillaChunkEncoder(data.length(), new BufferRecycler())) {
            for (int done = 0, step; done < data.length(); done += step) {
                step = Math.min(data.length() - done, LZFChunk.MAX_CHUNK_LEN);
                byte[] chunk = encoder.encodeChunk(data.array(), data.offset() + done, step)
                        .getData();
                if (chunk[2] == LZFChunk.BLOCK_TYPE_COMPRESSED) {
                    output.write(chunk, LZFChunk.HEADER_LEN_COMPRESSED, chunk.length - LZFChunk.HEADER_LEN_COMPRESSED);
                } else {
                    writeLiterals(data.array(), data.offset() + done, step, output);
                }
            }
        }
        return output.toByteArray();
    }

    private static void writeLiterals(byte[] bytes, int offset, int length, ByteArrayOutputStream output) {
        for (int done = 0, run; done < length; done += run) {
            run = Math.min(length - done, LONGEST_LITERAL_RUN);
            output.write(run - 1);
            output.write(bytes, offset + done, run);
        }
    }

    static byte[] expand(Slice compressed, int length) throws RdbException {
        if (length > (long) compressed.length() * GREATEST_EXPANSION) {
            throw new RdbException("a compressed string claims an impossible length");
        }
        byte[] bytes = new byte[length];
        try {
            new VanillaChunkDecoder().decodeChunk(compressed.toByteArray(), 0, compressed.length(), bytes, 0, length);
        } catch (IOException | IndexOutOfBoundsException damaged) {
            throw new RdbException("a compressed string is damaged", damaged);
        }
        return bytes;
    }
}
