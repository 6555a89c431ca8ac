package dev.cinnabar.rdb;

import dev.cinnabar.bytes.Item;
import java.io.IOException;

/** A run of strings, in any of the ways that RDB has had to store one. It is checked as it is read. */
public interface Elements {
    /** So many strings, one after the other. */
    static Elements counted(RdbReader input, long count) {
        return new Elements() {
            private long left = count;

            @Override
            public boolean hasNext() {
                return left > 0;
            }

            @Override
            public Item next(Item into) throws IOException {
                Soundness.require(left-- > 0, "an element is missing");
                return input.readString(into);
            }
        };
    }

    boolean hasNext() throws IOException;

    /** Fails if there is none. The string holds until the item, or the bytes that it came from, are used again. */
    Item next(Item into) throws IOException;

    default long nextNumber(Item spare) throws IOException {
        Soundness.require(next(spare).isNumber(), "text stands in place of a number");
        return spare.number();
    }
}
