package dev.cinnabar.app.proxy.placement;

import dev.cinnabar.bytes.HashSlots;
import dev.cinnabar.bytes.LittleEndian;
import java.security.DigestException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.zip.CRC32;

/**
 * One of the 32-bit hashes, with twemproxy's departures from the textbook, on which the places of existing keys depend.
 * The commonest is that a byte is widened with its sign, where C's {@code char} has one. Thread-safe.
 */
final class Hashes {
    // The low half of a product depends only on the low halves of its factors, and only that half of FNV-64 is used.
    private static final int FNV_64_BASIS = (int) 0xcbf2_9ce4_8422_2325L;
    private static final int FNV_64_PRIME = (int) 0x100_0000_01b3L;
    private static final int FNV_32_BASIS = 0x811c_9dc5;
    private static final int FNV_32_PRIME = 0x0100_0193;

    private static final int MURMUR_MULTIPLIER = 0x5bd1_e995;
    private static final int DEAD_BEEF = 0xdead_beef;
    private static final int JENKINS_SEED = 13;
    private static final int JENKINS_BLOCK = 12;
    private static final int[] JENKINS_MIX_ROTATIONS = {4, 6, 8, 16, 19, 4};
    private static final int[] JENKINS_FINAL_ROTATIONS = {14, 11, 25, 16, 4, 14, 24};

    /** Kept for each thread, so that hashing allocates nothing. */
    private static final ThreadLocal<Md5> DIGESTS = ThreadLocal.withInitial(Md5::new);

    private final Hash hash;

    /** Applied to a byte that has been widened with its sign. */
    private final int charMask;

    Hashes(Hash hash, boolean unsigned) {
        this.hash = hash;
        charMask = unsigned ? 0xff : -1;
    }

    int of(byte[] key, int from, int to) {
        return switch (hash) {
            case FNV1A_64 -> fnv1a(FNV_64_BASIS, FNV_64_PRIME, key, from, to);
            case FNV1A_32 -> fnv1a(FNV_32_BASIS, FNV_32_PRIME, key, from, to);
            case FNV1_64 -> fnv1(FNV_64_BASIS, FNV_64_PRIME, key, from, to);
            case FNV1_32 -> fnv1(FNV_32_BASIS, FNV_32_PRIME, key, from, to);
            case ONE_AT_A_TIME -> oneAtATime(key, from, to);
            case MD5 -> LittleEndian.getInt(md5(key, from, to), 0);
            case CRC16 -> crc16(key, from, to);
            case CRC32 -> (crc32(key, from, to) >>> 16) & 0x7fff;
            case CRC32A -> crc32(key, from, to);
            case HSIEH -> hsieh(key, from, to);
            case MURMUR -> murmur2(key, from, to);
            case JENKINS -> lookup3(key, from, to);
        };
    }

    /** The result lasts until this thread's next call. */
    static byte[] md5(byte[] bytes, int from, int to) {
        return DIGESTS.get().of(bytes, from, to);
    }

    private int fnv1a(int basis, int prime, byte[] key, int from, int to) {
        int state = basis;
        for (int at = from; at < to; at++) {
            state = (state ^ (key[at] & charMask)) * prime;
        }
        return state;
    }

    private int fnv1(int basis, int prime, byte[] key, int from, int to) {
        int state = basis;
        for (int at = from; at < to; at++) {
            state = (state * prime) ^ (key[at] & charMask);
        }
        return state;
    }

    private int oneAtATime(byte[] key, int from, int to) {
        int state = 0;
        for (int at = from; at < to; at++) {
            state = foldDown(spreadUp(state + (key[at] & charMask), 10), 6);
        }
        return spreadUp(foldDown(spreadUp(state, 3), 11), 15);
    }

    /** XMODEM in a register of 32 bits: above the checksum stand the high bytes of the two checksums before it. */
    private static int crc16(byte[] key, int from, int to) {
        int register = 0;
        for (int end = Math.max(from, to - 2); end <= to; end++) {
            register = ((register << 8) & 0xffff_0000) | HashSlots.crc16(key, from, end);
        }
        return register;
    }

    private static int crc32(byte[] key, int from, int to) {
        CRC32 crc = new CRC32();
        crc.update(key, from, to - from);
        return (int) crc.getValue();
    }

    /** SuperFastHash, begun at zero and not at the length. Of the bytes left over, only a third one has a sign. */
    private int hsieh(byte[] key, int from, int to) {
        int state = 0;
        int at = from;
        for (; to - at >= Integer.BYTES; at += Integer.BYTES) {
            state = hsiehRound(state + word(key, at, at + 2), word(key, at + 2, at + 4) << 11, 16, 11);
        }
        state = switch (to - at) {
            case 3 -> hsiehRound(state + word(key, at, at + 2), (key[at + 2] & charMask) << 18, 16, 11);
            case 2 -> hsiehRound(state + word(key, at, to), 0, 11, 17);
            case 1 -> hsiehRound(state + word(key, at, to), 0, 10, 1);
            default -> state;
        };
        return hsiehRound(hsiehRound(hsiehRound(state, 0, 3, 5), 0, 4, 17), 0, 25, 6);
    }

    private static int hsiehRound(int state, int extra, int up, int down) {
        int mixed = state ^ (state << up) ^ extra;
        return mixed + (mixed >>> down);
    }

    /** The seed depends on the length. */
    private static int murmur2(byte[] key, int from, int to) {
        int state = (DEAD_BEEF * (to - from)) ^ (to - from);
        int at = from;
        for (; to - at >= Integer.BYTES; at += Integer.BYTES) {
            int block = foldDown(LittleEndian.getInt(key, at) * MURMUR_MULTIPLIER, 24);
            state = (state * MURMUR_MULTIPLIER) ^ (block * MURMUR_MULTIPLIER);
        }
        if (at < to) {
            state = (state ^ word(key, at, to)) * MURMUR_MULTIPLIER;
        }
        return foldDown(foldDown(state, 13) * MURMUR_MULTIPLIER, 15);
    }

    /** Bob Jenkins's hash of 2006, for a key that is not empty. After each step the three words swap roles. */
    private static int lookup3(byte[] key, int from, int to) {
        int a = DEAD_BEEF + (to - from) + JENKINS_SEED;
        int b = a;
        int c = a;
        for (int at = from; ; at += JENKINS_BLOCK) {
            a += word(key, at, to);
            b += word(key, at + 4, to);
            c += word(key, at + 8, to);
            if (to - at <= JENKINS_BLOCK) {
                break;
            }
            for (int rotation : JENKINS_MIX_ROTATIONS) {
                int mixed = (a - c) ^ Integer.rotateLeft(c, rotation);
                a = b;
                b += c;
                c = mixed;
            }
        }
        for (int rotation : JENKINS_FINAL_ROTATIONS) {
            int mixed = (c ^ b) - Integer.rotateLeft(b, rotation);
            c = a;
            a = b;
            b = mixed;
        }
        return b;
    }

    /** Up to four bytes, lowest first, with zeros for those past the end. */
    private static int word(byte[] key, int from, int to) {
        int word = 0;
        for (int at = Math.min(to, from + Integer.BYTES) - 1; at >= from; at--) {
            word = (word << Byte.SIZE) | Byte.toUnsignedInt(key[at]);
        }
        return word;
    }

    private static int spreadUp(int state, int shift) {
        return state + (state << shift);
    }

    private static int foldDown(int state, int shift) {
        return state ^ (state >>> shift);
    }

    private static final class Md5 {
        private final byte[] result = new byte[16];
        private final MessageDigest digest;

        Md5() {
            try {
                digest = MessageDigest.getInstance("MD5");
            } catch (NoSuchAlgorithmException e) {
                throw new IllegalStateException(e);
            }
        }

        byte[] of(byte[] bytes, int from, int to) {
            try {
                digest.update(bytes, from, to - from);
                digest.digest(result, 0, result.length);
                return result;
            } catch (DigestException e) {
                throw new IllegalStateException(e);
            }
        }
    }
}
