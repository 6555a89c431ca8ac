package dev.cinnabar.persistence.values;

import dev.cinnabar.rdb.ListpackWriter;
import dev.cinnabar.rdb.RdbWriter;
import dev.cinnabar.structures.stream.EntryCursor;
import dev.cinnabar.structures.stream.StreamId;

/**
 * Writes one block of a stream as a node: its base ID in 16 bytes, and a listpack.
 *
 * <pre>
 * listpack   live entries | deleted entries | number of shared names | shared names | 0 | entries
 * entry      flags | milliseconds past the base | sequence past the base | values | length               shared names
 *            flags | milliseconds | sequence | number of fields | names and values | length               its own
 * </pre>
 *
 * <p>The length counts the entry's other elements. Deleted entries are left out.
 */
final class StreamNodeWriter {
    static final int ID_BYTES = 2 * Long.BYTES;
    static final int DELETED = 1;
    static final int SHARED_NAMES = 2;

    /** The flags and the two parts of the ID. */
    private static final int LEADING_ELEMENTS = 3;

    private final ListpackWriter node = new ListpackWriter();
    private final ListpackWriter sharedNames = new ListpackWriter();
    private final ListpackWriter ownNames = new ListpackWriter();
    private final StreamId base = new StreamId();

    static long entryLength(long fields, boolean sharesNames) {
        return LEADING_ELEMENTS + (sharesNames ? fields : 1 + 2 * fields);
    }

    /** Writes the entries from the cursor to the end of its block, and leaves it at the last. */
    void write(EntryCursor cursor, RdbWriter output) {
        cursor.loadBlock();
        int count = cursor.countInBlock();
        base.set(cursor.id());
        node.begin().bulk(count);
        node.bulk(0);
        node.bulk(cursor.fieldCount());
        cursor.sendFields(node, null);
        node.bulk(0);
        cursor.sendFields(sharedNames.begin(), null);
        boolean sharesNamesOfBlock = cursor.hasNamesOfBlock();
        writeEntry(cursor, true);
        for (int i = 1; i < count && cursor.next(); i++) {
            writeEntry(cursor, (sharesNamesOfBlock && cursor.hasNamesOfBlock()) || hasSharedNames(cursor));
        }
        // Long names would otherwise stay on the Java heap until the next stream.
        sharedNames.begin();
        ownNames.begin();
        output.writeLength(ID_BYTES);
        output.writeBigEndian(base.millis());
        output.writeBigEndian(base.sequence());
        node.writeTo(output);
    }

    private boolean hasSharedNames(EntryCursor cursor) {
        cursor.sendFields(ownNames.begin(), null);
        return ownNames.hasSameElements(sharedNames);
    }

    private void writeEntry(EntryCursor cursor, boolean shares) {
        int fieldCount = cursor.fieldCount();
        node.bulk(shares ? SHARED_NAMES : 0);
        node.bulk(cursor.id().millis() - base.millis());
        node.bulk(cursor.id().sequence() - base.sequence());
        if (!shares) {
            node.bulk(fieldCount);
        }
        cursor.sendFields(shares ? null : node, node);
        node.bulk(entryLength(fieldCount, shares));
    }
}
