package dev.cinnabar.structures.stream;

import dev.cinnabar.bytes.Slice;

/** The field-value pairs of an entry that is to be added. There is at least one. */
public interface Fields {
    int count();

    Slice name(int index);

    Slice value(int index);

    /** The length of all names and values together. */
    default long textBytes() {
        long total = 0;
        for (int i = 0; i < count(); i++) {
            total += (long) name(i).length() + value(i).length();
        }
        return total;
    }
}
