package dev.cinnabar.rdb;

import dev.cinnabar.bytes.ItemList;
import dev.cinnabar.bytes.Slice;

/**
 * Reads a zipmap, which held small hashes before Redis 2.6.
 *
 * <pre>
 * zipmap   count (1) | pairs | ff
 * pair     length | field | length | padding's length (1) | value | padding
 * length   1 byte, or fe + 4
 * </pre>
 */
public final class Zipmap extends Blob {
    private static final int WIDE = 0xfe;

    private boolean atValue;

    public Zipmap(Slice bytes) throws RdbException {
        super(bytes);
        int pairs = octet();
        claim(pairs < WIDE ? 2L * pairs : UNCOUNTED);
    }

    @Override
    void decode(ItemList into) throws RdbException {
        int first = octet();
        long length = first == WIDE ? unsigned(Integer.BYTES) : first;
        int padding = atValue ? octet() : 0;
        text(length, into);
        skip(padding);
        atValue = !atValue;
    }
}
