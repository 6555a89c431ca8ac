package dev.cinnabar.persistence.values;

import static dev.cinnabar.rdb.Soundness.require;

import dev.cinnabar.bytes.Item;
import dev.cinnabar.rdb.ArrayForms;
import dev.cinnabar.rdb.RdbReader;
import dev.cinnabar.structures.array.Reals;
import dev.cinnabar.structures.array.SparseArray;
import java.io.IOException;

/**
 * Reads one array from RDB.
 *
 * <pre>
 * array     count | 0, or 1 and the index of the last insert | elements
 * element   index | form | a string, or the eight bytes of an integer or a double
 * </pre>
 */
public final class ArrayReader {
    private final RdbReader input;
    private final long nextInsert;
    private long left;

    public ArrayReader(RdbReader input) throws IOException {
        this.input = input;
        left = input.readCount();
        require(left > 0, "an array has no elements");
        long inserted = input.readLength();
        require(inserted == 0 || inserted == 1, "an array's insert position has an unknown form");
        nextInsert = inserted == 0 ? 0 : readIndex() + 1;
    }

    public long nextInsert() {
        return nextInsert;
    }

    /** How many elements have not been read. */
    public long left() {
        return left;
    }

    /** It comes before each element. */
    public long readIndex() throws IOException {
        long index = input.readLength();
        require(index != SparseArray.LAST_INDEX + 1, "an array's index is out of range");
        return index;
    }

    public Item readElement(Item into) throws IOException {
        left--;
        long form = input.readLength();
        if (form == ArrayForms.INTEGER) {
            return into.of(input.readLittleEndian(Long.BYTES));
        } else if (form == ArrayForms.REAL) {
            return into.of(Reals.text(Double.longBitsToDouble(input.readLittleEndian(Long.BYTES))));
        }
        require(form == ArrayForms.TEXT || form == ArrayForms.SHORT_TEXT, "an array's element has an unknown form");
        Item text = input.readString(into);
        require(
                form == ArrayForms.TEXT || text.length() <= ArrayForms.LONGEST_SHORT,
                "an array's short string is too long");
        return text;
    }
}
