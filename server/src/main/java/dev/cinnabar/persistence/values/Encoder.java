package dev.cinnabar.persistence.values;

import dev.cinnabar.keyspace.Entry;
import dev.cinnabar.rdb.Encoding;
import dev.cinnabar.rdb.RdbWriter;
import dev.cinnabar.structures.Budget;

/** Writes the values of one type, one at a time. It keeps its place between calls, but no address of the payload. */
interface Encoder {
    /** Goes back to the start, and chooses the oldest encoding that holds this value. */
    Encoding begin(Entry value);

    /** Writes what comes before the elements. */
    void writeHead(Entry value, RdbWriter output);

    /** Writes at least one more piece, and stops once the budget is spent. Returns true after the last. */
    boolean writeSome(Entry value, RdbWriter output, Budget budget);
}
