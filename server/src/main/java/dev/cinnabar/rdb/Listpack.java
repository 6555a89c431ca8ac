package dev.cinnabar.rdb;

import static dev.cinnabar.rdb.Soundness.require;

import dev.cinnabar.bytes.Item;
import dev.cinnabar.bytes.Slice;

/**
 * Reads a listpack, which has held small collections since Redis 7.0.
 *
 * <pre>
 * listpack   size (4) | count (2) | elements | ff
 * element    head | body | the size of those two, in 7-bit groups for reading backwards
 * head       0xxxxxxx      a number              1110xxxx + 1   text, with a 12-bit length
 *            10xxxxxx      text                  f0 + 4         text
 *            110xxxxx + 1  a 13-bit number       f1 to f4       a number of 2, 3, 4 or 8 bytes
 * </pre>
 */
public final class Listpack extends Blob {
    static final int HEADER_BYTES = Integer.BYTES + Short.BYTES;
    static final int TEXT_6 = 0x80;
    static final int NUMBER_13 = 0xc0;
    static final int TEXT_12 = 0xe0;
    static final int TEXT_32 = 0xf0;
    static final int NUMBER_16 = 0xf1;
    static final int NUMBER_64 = 0xf4;

    public Listpack(Slice bytes) throws RdbException {
        super(bytes);
        readSize();
        readCount();
    }

    /**
     * Checks the listpack as it reads to its end. Returns the number of elements, or 0 unless each is short and has the very
     * bytes that {@link ListpackWriter} would give it.
     */
    public int countIfRegular(Item spare) throws RdbException {
        int count = 0;
        for (int start = position(); hasNext(); start = position(), count++) {
            Item element = next(spare);
            int size = position() - start - 1;
            boolean regular = element.hasText()
                    ? size == 1 + element.length() && !element.isNumber()
                    : size == ListpackWriter.sizeOf(element.number());
            if (!regular) {
                return 0;
            }
        }
        return count;
    }

    /** What lies between a listpack's header and its end. */
    public static Slice elementsOf(Slice listpack) {
        return new Slice()
                .wrap(listpack.array(), listpack.offset() + HEADER_BYTES, listpack.length() - HEADER_BYTES - 1);
    }

    static int trailerBytes(int size) {
        return Math.ceilDiv(Integer.SIZE - Integer.numberOfLeadingZeros(size), 7);
    }

    @Override
    Item decode(Item into) throws RdbException {
        int start = position();
        Item element = body(octet(), into);
        int size = position() - start;
        long stated = octet();
        if (stated == size && size < TEXT_6) {
            return element;
        }
        // Older versions of Redis put a zero in front of a size whose groups are all full.
        for (int i = trailerBytes(size) - (stated == 0 ? 0 : 1); i > 0; i--) {
            stated = (stated << 7) | (octet() & 0x7f);
        }
        require(stated == size, "a listpack's element misstates its size");
        return element;
    }

    private Item body(int head, Item into) throws RdbException {
        if (head < TEXT_6) {
            return into.of(head);
        } else if (head < NUMBER_13) {
            return text(head - TEXT_6, into);
        } else if (head < TEXT_12) {
            return into.of((((head << Byte.SIZE) | octet()) << (Integer.SIZE - 13)) >> (Integer.SIZE - 13));
        } else if (head < TEXT_32) {
            return text(((head - TEXT_12) << Byte.SIZE) | octet(), into);
        } else if (head == TEXT_32) {
            return text(unsigned(Integer.BYTES), into);
        }
        require(head <= NUMBER_64, "a listpack's element has an unknown encoding");
        return into.of(signed(head == NUMBER_64 ? Long.BYTES : Short.BYTES + head - NUMBER_16));
    }
}
