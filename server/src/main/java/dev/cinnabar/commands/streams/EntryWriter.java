package dev.cinnabar.commands.streams;

import dev.cinnabar.bytes.Scratch;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.memory.Memory;
import dev.cinnabar.resp.ReplyWriter;
import dev.cinnabar.structures.stream.EntryCursor;
import dev.cinnabar.structures.stream.FieldSink;
import dev.cinnabar.structures.stream.StreamId;

/** Puts IDs and entries into a reply. */
final class EntryWriter implements FieldSink {
    private final Memory memory;
    private final Scratch idText = new Scratch();
    private ReplyWriter reply;

    EntryWriter(Workspace workspace) {
        memory = workspace.memory();
        reply = workspace.newReplyWriter();
    }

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
        reply = target;
        id(target, cursor.id());
        cursor.readFields(this);
    }

    @Override
    public void begin(int fieldCount) {
        reply.array(2L * fieldCount);
    }

    @Override
    public void text(long address, int length) {
        reply.bulk(memory, address, length);
    }

    @Override
    public void number(long value) {
        reply.bulk(value);
    }
}
