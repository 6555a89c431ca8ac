package dev.cinnabar.config;

import java.util.List;

/**
 * The value of {@code notify-keyspace-events}: which classes of event are published, and on which channels.
 *
 * @param bits one for each {@link Flag}, by its ordinal
 */
public record KeyspaceEvents(int bits) {
    public static final KeyspaceEvents NONE = new KeyspaceEvents(0);
    static final ValueType<KeyspaceEvents> TYPE = new Type();

    /** In the order in which Redis prints them. */
    public enum Flag {
        GENERIC('g'),
        STRING('$'),
        LIST('l'),
        SET('s'),
        HASH('h'),
        SORTED_SET('z'),
        EXPIRED('x'),
        EVICTED('e'),
        STREAM('t'),
        MODULE('d'),
        ARRAY('a'),
        NEW_KEY('n'),
        OVERWRITTEN('o'),
        TYPE_CHANGED('c'),
        KEYSPACE_CHANNEL('K'),
        KEYEVENT_CHANNEL('E'),
        KEY_MISS('m'),
        SUBKEYSPACE_CHANNEL('S'),
        SUBKEYEVENT_CHANNEL('T'),
        SUBKEYSPACE_ITEM_CHANNEL('I'),
        SUBKEYSPACE_EVENT_CHANNEL('V');

        private final char letter;

        @SuppressWarnings("EnumOrdinal") // The bits never leave the process.
        private final int bit = 1 << ordinal();

        Flag(char letter) {
            this.letter = letter;
        }
    }

    public boolean has(Flag flag) {
        return (bits & flag.bit) != 0;
    }

    /** Whether any channel names the fields of a hash. Those are the last flags. */
    public boolean namesSubkeys() {
        return bits >= Flag.SUBKEYSPACE_CHANNEL.bit;
    }

    private static final class Type implements ValueType<KeyspaceEvents> {
        /** What the letter A stands for: everything up to arrays. */
        private static final int ALL = Flag.NEW_KEY.bit - 1;

        private static final int UNSHOWN_BESIDE_ALL = Flag.NEW_KEY.bit | Flag.OVERWRITTEN.bit | Flag.TYPE_CHANGED.bit;

        @Override
        public KeyspaceEvents parse(List<String> words, KeyspaceEvents current) {
            return new KeyspaceEvents(words.getFirst().chars().map(Type::bitsOf).reduce(0, (a, b) -> a | b));
        }

        /** Beside A, Redis leaves out three letters that are in force. A rewritten file must keep them. */
        @Override
        public String format(KeyspaceEvents value) {
            return letters((value.bits & ALL) == ALL ? value.bits & ~UNSHOWN_BESIDE_ALL : value.bits);
        }

        @Override
        public List<String> toWords(KeyspaceEvents value) {
            return List.of(letters(value.bits));
        }

        @Override
        public String describe() {
            return "letters of `Ag$lshzxeKEtmdnocaSTIV`";
        }

        private static int bitsOf(int letter) {
            if (letter == 'A') {
                return ALL;
            }
            for (Flag flag : Flag.values()) {
                if (flag.letter == letter) {
                    return flag.bit;
                }
            }
            throw new ConfigException("Invalid event class character. Use 'Ag$lshzxeKEtmdnocaSTIV'.");
        }

        private static String letters(int bits) {
            if ((bits & ALL) == ALL) {
                return "A" + letters(bits & ~ALL);
            }
            var letters = new StringBuilder();
            for (Flag flag : Flag.values()) {
                if ((bits & flag.bit) != 0) {
                    letters.append(flag.letter);
                }
            }
            return letters.toString();
        }
    }
}
