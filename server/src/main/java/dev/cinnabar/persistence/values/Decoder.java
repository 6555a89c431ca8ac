package dev.cinnabar.persistence.values;

import dev.cinnabar.keyspace.Kind;
import dev.cinnabar.rdb.Encoding;
import dev.cinnabar.rdb.RdbReader;
import dev.cinnabar.structures.Payload;
import java.io.IOException;

/** Builds the values of one type. */
interface Decoder {
    /** Fills the empty payload, and returns the form that the settings gave it. */
    Kind read(Encoding encoding, RdbReader input, Payload target) throws IOException;

    /** Frees all that the payload of the last {@link #read}, which is not empty, points to, however far that got. */
    void release();
}
