package dev.cinnabar.rdb;

import static dev.cinnabar.rdb.Soundness.require;

import dev.cinnabar.bytes.ItemList;
import dev.cinnabar.bytes.Slice;

/**
 * Reads a ziplist, which held small collections before Redis 7.0.
 *
 * <pre>
 * ziplist   size (4) | offset of the last element (4) | count (2) | elements | ff
 * element   the size of the one before (1, or fe + 4) | head | body
 * </pre>
 */
public final class Ziplist extends Blob {
    private static final int WIDE_SIZE = 0xfe;

    // Heads. The lengths of text are big-endian.
    private static final int TEXT_14 = 0x40;
    private static final int TEXT_32 = 0x80;
    private static final int NUMBER_16 = 0xc0;
    private static final int NUMBER_32 = 0xd0;
    private static final int NUMBER_64 = 0xe0;
    private static final int NUMBER_24 = 0xf0;
    private static final int ZERO = 0xf1;
    private static final int NUMBER_8 = 0xfe;

    private int previousSize;

    public Ziplist(Slice bytes) throws RdbException {
        super(bytes);
        readSize();
        skip(Integer.BYTES);
        readCount();
    }

    @Override
    void decode(ItemList into) throws RdbException {
        int first = position;
        int stated = octet();
        require(
                (stated == WIDE_SIZE ? unsigned(Integer.BYTES) : stated) == previousSize,
                "a ziplist's element misstates the size of the one before");
        int head = octet();
        if (head < NUMBER_16) {
            text(textLength(head), into);
        } else {
            into.add(number(head));
        }
        previousSize = position - first;
    }

    private long textLength(int head) throws RdbException {
        if (head < TEXT_14) {
            return head;
        }
        return head < TEXT_32
                ? ((head - TEXT_14) << Byte.SIZE) | octet()
                : Long.reverseBytes(unsigned(Integer.BYTES)) >>> Integer.SIZE;
    }

    private long number(int head) throws RdbException {
        return switch (head) {
            case NUMBER_8 -> signed(1);
            case NUMBER_16 -> signed(2);
            case NUMBER_24 -> signed(3);
            case NUMBER_32 -> signed(4);
            case NUMBER_64 -> signed(8);
            default -> {
                require(head >= ZERO && head < NUMBER_8, "a ziplist's element has an unknown encoding");
                yield head - ZERO;
            }
        };
    }
}
