package dev.cinnabar.commands.bitmaps;

import dev.cinnabar.commands.Workspace;
import dev.cinnabar.commands.strings.Span;
import dev.cinnabar.commands.strings.Strings;
import dev.cinnabar.keyspace.Entry;
import dev.cinnabar.keyspace.Kind;
import dev.cinnabar.memory.Memory;
import dev.cinnabar.structures.LoosePayload;
import dev.cinnabar.structures.bits.Bitmaps;
import org.jspecify.annotations.Nullable;

/**
 * The bytes of a string, for reading bits. An integer is stored as a number, so it is spelt out in a block that lasts
 * until {@link #close}. A missing key has no bytes.
 */
final class Bits implements AutoCloseable {
    static final String BAD_OFFSET = "ERR bit offset is not an integer or out of range";

    private final Strings strings;
    private final Memory memory;
    private final LoosePayload digits;

    private long address;
    private int length;

    Bits(Workspace workspace, Strings strings) {
        this.strings = strings;
        memory = workspace.memory();
        digits = new LoosePayload(workspace.allocator());
    }

    /** The highest bit offset that a string can have. */
    long maxOffset() {
        return strings.maxLength() * Byte.SIZE - 1;
    }

    Bits open(@Nullable Entry entry) {
        length = strings.length(entry);
        address = entry == null ? Memory.NULL : entry.address();
        if (entry != null && entry.kind() == Kind.STRING_INTEGER) {
            digits.resize(length);
            address = digits.address();
            memory.write(address, strings.text(entry));
        }
        return this;
    }

    long size() {
        return (long) length * Byte.SIZE;
    }

    long get(long offset, int width) {
        return Bitmaps.get(memory, address, length, offset, width);
    }

    long count(Span span) {
        return Bitmaps.count(memory, address, span.first(), span.last());
    }

    long find(Span span, int bit) {
        return Bitmaps.find(memory, address, span.first(), span.last(), bit);
    }

    @Override
    public void close() {
        digits.resize(0);
    }
}
