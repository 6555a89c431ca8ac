package dev.cinnabar.structures;

import dev.cinnabar.bytes.LittleEndian;
import dev.cinnabar.memory.Memory;
import java.util.Arrays;
import java.util.HexFormat;

/**
 * The 64-bit XXH3 hash of a long stored string, at twice the speed of the library that hashes short ones. One thread's tool.
 *
 * <p>The hash adds a product of each word to one of eight lanes, and scrambles the lanes after each block. Here loops
 * that the JIT vectorises first make running totals over several blocks, whose differences then give each block's share.
 */
public final class LongXxh3 {
    private static final int LANES = 8;
    private static final int STRIPE_BYTES = LANES * Long.BYTES;
    private static final int BLOCK_WORDS = 16 * LANES;
    private static final int CHUNK_WORDS = 8 * BLOCK_WORDS;

    /** Each total adds to the one this far back, which leaves whole vectors independent of each other. */
    private static final int STRIDE = 4 * LANES;

    /** Below this the loops would run too short for the JIT to vectorise them. */
    public static final int FEWEST_BYTES = 4 * CHUNK_WORDS * Long.BYTES;

    private static final long PRIME_32 = 0x9E3779B1L;
    private static final long PRIME_64 = 0x9E3779B185EBCA87L;
    private static final long[] FIRST_LANES = {
        0xC2B2AE3DL,
        PRIME_64,
        0xC2B2AE3D27D4EB4FL,
        0x165667B19E3779F9L,
        0x85EBCA77C2B2AE63L,
        0x85EBCA77L,
        0x27D4EB2F165667C5L,
        PRIME_32
    };
    private static final byte[] SECRET = HexFormat.of()
            .parseHex("b8fe6c3923a44bbe7c01812cf721ad1cded46de9839097db7240a4a4b7b3671f"
                    + "cb79e64eccc0e578825ad07dccff7221b8084674f743248ee03590e6813a264c"
                    + "3c2852bb91c300cb88d0658b1b532ea371644897a20df94e3819ef46a9deacd8"
                    + "a8fa763fe39c343ff9dcbbc7c70b4f1d8a51e04bcdb45931c89f7ec9d9787364"
                    + "eac5ac8334d3ebc3c581a0fffa1363eb170ddd51b7f0da49d316552629d4689e"
                    + "2b16be587d47a1fc8ff8b8d17ad031ce45cb3a8f95160428afd7fbcabb4b407e");

    // Where each step's eight keys start in the secret.
    private static final int SCRAMBLING_KEYS = 128;
    private static final int LAST_STRIPE_KEYS = 121;
    private static final int MERGING_KEYS = 11;

    private final Memory memory;
    private final long[] keys = new long[CHUNK_WORDS];
    private final long[] productTotals = new long[STRIDE + CHUNK_WORDS];
    private final long[] wordTotals = new long[STRIDE + CHUNK_WORDS];
    private final long[] lanes = new long[LANES];

    public LongXxh3(Memory memory) {
        this.memory = memory;
        Arrays.setAll(keys, word -> key(word % BLOCK_WORDS / LANES * Long.BYTES, word % LANES));
    }

    public long hash(long address, int length) {
        System.arraycopy(FIRST_LANES, 0, lanes, 0, LANES);
        int words = (length - 1) / (BLOCK_WORDS * Long.BYTES) * BLOCK_WORDS;
        for (int done = 0; done < words; done += CHUNK_WORDS) {
            int count = Math.min(words - done, CHUNK_WORDS);
            total(address + (long) done * Long.BYTES, count);
            addBlocks(count);
        }
        long lastStripe = address + length - STRIPE_BYTES;
        int keysAt = 0;
        for (long at = address + (long) words * Long.BYTES; at < lastStripe; at += STRIPE_BYTES, keysAt += Long.BYTES) {
            addStripe(at, keysAt);
        }
        addStripe(lastStripe, LAST_STRIPE_KEYS);
        return merge(length);
    }

    private void total(long address, int words) {
        for (int i = 0; i < words; i++) {
            productTotals[i + STRIDE] = productTotals[i] + product(word(address, i) ^ keys[i]);
        }
        for (int i = 0; i < words; i++) {
            wordTotals[i + STRIDE] = wordTotals[i] + word(address, i);
        }
    }

    private void addBlocks(int words) {
        for (int lane = 0; lane < LANES; lane++) {
            long value = lanes[lane];
            long key = key(SCRAMBLING_KEYS, lane);
            long before = 0;
            for (int end = BLOCK_WORDS; end <= words; end += BLOCK_WORDS) {
                // A lane gets its own products, and its neighbour's words.
                long after = upTo(productTotals, end + lane) + upTo(wordTotals, end + (lane ^ 1));
                value += after - before;
                value = (value ^ (value >>> 47) ^ key) * PRIME_32;
                before = after;
            }
            lanes[lane] = value;
        }
    }

    private static long upTo(long[] totals, int at) {
        return totals[at] + totals[at + LANES] + totals[at + 2 * LANES] + totals[at + 3 * LANES];
    }

    private void addStripe(long address, int keysAt) {
        for (int lane = 0; lane < LANES; lane++) {
            lanes[lane] += product(word(address, lane) ^ key(keysAt, lane)) + word(address, lane ^ 1);
        }
    }

    private long merge(int length) {
        long hash = length * PRIME_64;
        for (int lane = 0; lane < LANES; lane += 2) {
            long left = lanes[lane] ^ key(MERGING_KEYS, lane);
            long right = lanes[lane + 1] ^ key(MERGING_KEYS, lane + 1);
            hash += (left * right) ^ Math.unsignedMultiplyHigh(left, right);
        }
        hash = (hash ^ (hash >>> 37)) * 0x165667919E3779F9L;
        return hash ^ (hash >>> 32);
    }

    private long word(long address, int index) {
        return memory.getLong(address + (long) index * Long.BYTES);
    }

    private static long product(long word) {
        return (word & 0xFFFF_FFFFL) * (word >>> Integer.SIZE);
    }

    private static long key(int offset, int lane) {
        return LittleEndian.getLong(SECRET, offset + lane * Long.BYTES);
    }
}
