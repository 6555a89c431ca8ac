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
    private static final int LOWER_CASE_BIT = 0x20;

    private record Slot(String word, Command command) {}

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
            int index = home(Slice.of(word));
            while (slots[index] != null) {
                index = (index + 1) & (slots.length - 1);
            }
            slots[index] = new Slot(word, command);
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
        if (isEmpty() || word.isEmpty()) {
            return null;
        }
        for (int index = home(word); ; index = (index + 1) & (slots.length - 1)) {
            Slot slot = slots[index];
            if (slot == null) {
                return null;
            }
            if (word.is(slot.word)) {
                return slot.command;
            }
        }
    }

    /** Three letters and the length tell nearly all names apart. */
    private int home(Slice word) {
        int length = word.length();
        int letters = word.byteAt(0) | (word.byteAt(length / 2) << 8) | (word.byteAt(length - 1) << 16);
        int folded = (letters | (LOWER_CASE_BIT * 0x010101)) ^ (length << 24);
        return ((folded * 0x9E3779B1) >>> 16) & (slots.length - 1);
    }
}
