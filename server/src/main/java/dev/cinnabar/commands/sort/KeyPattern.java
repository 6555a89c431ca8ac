package dev.cinnabar.commands.sort;

import dev.cinnabar.bytes.HashSlots;
import dev.cinnabar.bytes.Scratch;
import dev.cinnabar.bytes.Slice;
import org.jspecify.annotations.Nullable;

/**
 * The argument of BY or GET. An element takes the place of the first {@code *} to make a key, and {@code ->name} after
 * that names a field of a hash. As in Redis, neither mark is looked for beyond a zero byte.
 */
final class KeyPattern {
    private final Slice text;
    private final boolean isElement;
    private final int star;
    private final int keyEnd;
    private final @Nullable Slice field;

    KeyPattern(Slice text) {
        this.text = text;
        String marks = beforeZero(text, new Slice()).toString();
        isElement = marks.equals("#");
        star = marks.indexOf('*');
        int arrow = marks.indexOf("->", star + 1);
        boolean hasField = arrow >= 0 && arrow + 2 < marks.length();
        keyEnd = hasField ? arrow : text.length();
        field = hasField ? new Slice().wrap(text.array(), text.offset() + arrow + 2, text.length() - arrow - 2) : null;
    }

    /** Points {@code view} at the part of the text that C would see. */
    static Slice beforeZero(Slice text, Slice view) {
        int length = 0;
        while (length < text.length() && text.byteAt(length) != 0) {
            length++;
        }
        return view.wrap(text.array(), text.offset(), length);
    }

    /** Whether it stands for the element itself. */
    boolean isElement() {
        return isElement;
    }

    /** Whether all that it can name is in the slot, which takes a hash tag that ends before the star. */
    boolean staysIn(int slot) {
        String fixed = text.toString().substring(0, namesKeys() ? star : text.length());
        boolean tagged = fixed.matches("(?s)[^{]*\\{[^}]+}.*");
        return (tagged || !namesKeys()) && HashSlots.of(text) == slot;
    }

    boolean namesKeys() {
        return star >= 0;
    }

    @Nullable
    Slice field() {
        return field;
    }

    Slice key(Slice element, Scratch scratch) {
        int suffix = keyEnd - star - 1;
        Slice key = scratch.take(Math.addExact(star + suffix, element.length()));
        int at = key.offset();
        System.arraycopy(text.array(), text.offset(), key.array(), at, star);
        System.arraycopy(element.array(), element.offset(), key.array(), at + star, element.length());
        System.arraycopy(text.array(), text.offset() + star + 1, key.array(), at + star + element.length(), suffix);
        return key;
    }
}
