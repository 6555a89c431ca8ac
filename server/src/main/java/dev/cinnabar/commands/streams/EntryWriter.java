package dev.cinnabar.commands.streams;

import dev.cinnabar.bytes.Scratch;
import dev.cinnabar.resp.ReplyWriter;
import dev.cinnabar.structures.stream.EntryCursor;
import dev.cinnabar.structures.stream.StreamId;

/** Puts IDs and entries into a reply. */
final class EntryWriter {
    private final Scratch idText = new Scratch();

    void id(ReplyWriter target, StreamId id) {
        target.bulk(id.text(idText));
    }

    void entry(ReplyWriter target, EntryCursor cursor) {
        target.array(2);
        idAndFields(target, cursor);
    }

    /** An array of the cursor's entry and those after it. There must be so many. */
    void entries(ReplyWriter target, EntryCursor cursor, long count) {
        target.array(count);
        for (long i = 0; i < count; i++) {
            entry(target, cursor);
            cursor.next();
        }
    }

    /** The two elements of an entry, without the array around them. */
    void idAndFields(ReplyWriter target, EntryCursor cursor) {
        id(target, cursor.id());
        target.array(2L * cursor.fieldCount());
        cursor.sendFields(target, target);
    }
}
