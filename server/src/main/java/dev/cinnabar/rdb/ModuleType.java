package dev.cinnabar.rdb;

/** What starts a module's data: nine letters of six bits each, and ten bits for the revision of its layout. */
public record ModuleType(String name, int revision) {
    // What precedes each field of a module's value, so that tools can skip it.
    public static final int END = 0;
    static final int SIGNED = 1;
    static final int UNSIGNED = 2;
    static final int FLOAT = 3;
    static final int DOUBLE = 4;
    public static final int STRING = 5;

    private static final String ALPHABET = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
    private static final int LETTER_BITS = 6;
    private static final int REVISION_BITS = 10;

    public static ModuleType of(long id) {
        StringBuilder name = new StringBuilder();
        for (int shift = Long.SIZE - LETTER_BITS; shift >= REVISION_BITS; shift -= LETTER_BITS) {
            name.append(ALPHABET.charAt((int) (id >>> shift) & (ALPHABET.length() - 1)));
        }
        return new ModuleType(name.toString(), (int) id & ((1 << REVISION_BITS) - 1));
    }

    public long id() {
        long letters = 0;
        for (int i = 0; i < name.length(); i++) {
            letters = (letters << LETTER_BITS) | ALPHABET.indexOf(name.charAt(i));
        }
        return (letters << REVISION_BITS) | revision;
    }

    @Override
    public String toString() {
        return "module type '" + name + "' (revision " + revision + ")";
    }
}
