package dev.cinnabar.rdb;

import static dev.cinnabar.rdb.Soundness.require;
import static dev.cinnabar.structures.ListpackTags.LONG_TEXT;
import static dev.cinnabar.structures.ListpackTags.MEDIUM_TEXT;
import static dev.cinnabar.structures.ListpackTags.MORE;
import static dev.cinnabar.structures.ListpackTags.SHORT_TEXT;
import static dev.cinnabar.structures.ListpackTags.SMALL_INTEGER;
import static dev.cinnabar.structures.ListpackTags.TRAILER_BITS;
import static dev.cinnabar.structures.ListpackTags.WIDEST_INTEGER;

import dev.cinnabar.bytes.ItemList;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.structures.ListpackTags;

/**
 * Reads a listpack, which has held small collections since Redis 7.0.
 * It has its size (4), its count (2), its {@linkplain ListpackTags elements}, and ff.
 */
public final class Listpack extends Blob {
    static final int HEADER_BYTES = Integer.BYTES + Short.BYTES;

    private static final String MISSTATED = "a listpack's element misstates its size";

    private boolean regular = true;

    public Listpack(Slice bytes) throws RdbException {
        super(bytes);
        readSize();
        readCount();
    }

    /** Once it is read: whether each element has the very bytes that {@link ListpackWriter} would give it. */
    public boolean isRegular() {
        return regular;
    }

    /** What lies between the header and the end. */
    public Slice elements() {
        return new Slice().wrap(bytes, start + HEADER_BYTES, end - start - HEADER_BYTES - 1);
    }

    /** Takes a whole run of elements with one-byte heads, which most have, and then one other. */
    @Override
    void decode(ItemList into) throws RdbException {
        int last = end - 1;
        int at = position;
        for (int head; at < last && (head = Byte.toUnsignedInt(bytes[at])) < SMALL_INTEGER; ) {
            if (head < SHORT_TEXT) {
                require(bytes[at + 1] == 1, MISSTATED);
                into.add(head);
                at += 2;
            } else {
                int length = head - SHORT_TEXT;
                require(length < last - at && bytes[at + 1 + length] == 1 + length, MISSTATED);
                if (!into.addText(at + 1, length)) {
                    regular = false;
                }
                at += 2 + length;
            }
        }
        position = at;
        if (at < last) {
            decodeWide(into);
        }
    }

    private void decodeWide(ItemList into) throws RdbException {
        int first = position;
        int tag = octet();
        if (ListpackTags.isText(tag)) {
            long length = tag == LONG_TEXT ? unsigned(Integer.BYTES) : ListpackTags.mediumLength(tag, octet());
            regular &= text(length, into) && tag == ListpackTags.ofText((int) length);
        } else {
            require(tag <= WIDEST_INTEGER, "a listpack's element has an unknown encoding");
            long number = tag < MEDIUM_TEXT
                    ? ListpackTags.smallInteger(tag, octet())
                    : signed(ListpackTags.headBytes(tag) - 1);
            into.add(number);
            regular &= tag == ListpackTags.ofInteger(number);
        }
        readTrailer(position - first);
    }

    private void readTrailer(int size) throws RdbException {
        long stated = octet();
        if (stated == size && size < MORE) {
            return;
        }
        // Older versions of Redis put a zero in front of a size whose groups are all full.
        regular &= stated != 0;
        for (int i = ListpackTags.trailerBytes(size) - (stated == 0 ? 0 : 1); i > 0; i--) {
            int group = octet();
            regular &= group >= MORE;
            stated = (stated << TRAILER_BITS) | (group % MORE);
        }
        require(stated == size, MISSTATED);
    }
}
