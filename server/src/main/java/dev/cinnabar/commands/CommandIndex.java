package dev.cinnabar.commands;

import dev.cinnabar.bytes.Slice;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds commands by the word that a client sends, in any letter case, without allocating. */
public final class CommandIndex {
    private static final long LOWER_CASE_BITS = 0x2020202020202020L;

    /** Most names fit in their {@link Slice#head()}, and so compare in one step. */
    private record Slot(String word, int length, long head, long caseBits, Command command) {
        static Slot of(String word, Command command) {
            long head = Slice.of(word).head();
            long caseBits = head ^ Slice.of(word.toLowerCase(Locale.ROOT)).head();
            return new Slot(word, word.length(), head, caseBits, command);
        }

        boolean matches(Slice sent, long sentHead) {
            return (sentHead & ~caseBits) == head && sent.length() == length && (length <= Long.BYTES || sent.is(word));
        }
    }

    private final Map<String, Command> byWord;
    private final @Nullable Slot[] slots;

    CommandIndex(List<Command> commands) {
        this(byOwnWord(commands));
    }

    /** The words are in upper case. */
    CommandIndex(Map<String, Command> byWord) {
        this.byWord = byWord;
        slots = new Slot[Integer.highestOneBit(8 * byWord.size())];
        byWord.forEach((word, command) -> {
            int index = home(Slice.of(word).head());
            while (slots[index] != null) {
                index = (index + 1) & (slots.length - 1);
            }
            slots[index] = Slot.of(word, command);
        });
    }

    static Map<String, Command> byOwnWord(List<Command> commands) {
        Map<String, Command> byWord = new LinkedHashMap<>();
        for (Command command : commands) {
            String word = command.name().substring(command.name().indexOf('|') + 1);
            if (byWord.put(word.toUpperCase(Locale.ROOT), command) != null) {
                throw new IllegalArgumentException(command.name() + " is declared twice");
            }
        }
        return byWord;
    }

    public boolean isEmpty() {
        return slots.length == 0;
    }

    public Collection<Command> all() {
        return Collections.unmodifiableCollection(byWord.values());
    }

    public @Nullable Command find(Slice word) {
        if (isEmpty()) {
            return null;
        }
        long head = word.head();
        for (int index = home(head); ; index = (index + 1) & (slots.length - 1)) {
            Slot slot = slots[index];
            if (slot == null) {
                return null;
            }
            if (slot.matches(word, head)) {
                return slot.command;
            }
        }
    }

    private int home(long head) {
        return (int) (((head | LOWER_CASE_BITS) * 0x9E3779B97F4A7C15L) >>> 52) & (slots.length - 1);
    }
}
