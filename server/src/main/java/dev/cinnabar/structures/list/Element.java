package dev.cinnabar.structures.list;

import dev.cinnabar.bytes.Integers;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.memory.Memory;
import dev.cinnabar.structures.ListpackTags;

/** An element to be stored or looked for, with its stored form worked out once. */
final class Element {
    private final Memory memory;

    /** The caller's own slice, not a second view, so that a large argument is let go of when the caller clears it. */
    private Slice text = new Slice();

    private boolean isText;
    private int tag;

    /** The integer, or the length of the text. */
    private long number;

    Element(Memory memory) {
        this.memory = memory;
    }

    Element of(Slice bytes) {
        text = bytes;
        long parsed = Integers.parse(bytes);
        isText = !Integers.isValid(parsed, bytes);
        number = isText ? bytes.length() : parsed;
        tag = isText ? ListpackTags.ofText(bytes.length()) : ListpackTags.ofInteger(parsed);
        return this;
    }

    /** As the client sent it. */
    int length() {
        return text.length();
    }

    int storedBytes() {
        return Entries.sizeWithTrailer(ListpackTags.headBytes(tag) + (isText ? text.length() : 0));
    }

    void write(long at) {
        long end = Entries.writeHead(memory, at, tag, number);
        if (isText) {
            memory.write(end, text);
            end += text.length();
        }
        Entries.writeTrailer(memory, end, (int) (end - at));
    }

    boolean isAt(long entry) {
        if (memory.getByte(entry) != tag) {
            return false;
        }
        return isText
                ? Entries.textLength(memory, entry, tag) == number
                        && memory.holds(entry + ListpackTags.headBytes(tag), text)
                : Entries.integer(memory, entry, tag) == number;
    }
}
