package dev.cinnabar.keyspace;

/** The forms that values take. An entry has room to tell 32 apart. */
public enum Kind {
    /** The payload is the number, in as few bytes as hold it. */
    STRING_INTEGER(Type.STRING, "int", Shape.FLAT),
    STRING_SHORT(Type.STRING, "embstr", Shape.FLAT),
    STRING_RAW(Type.STRING, "raw", Shape.FLAT),

    LIST_PACKED(Type.LIST, "listpack", Shape.FLAT),
    LIST_CHAIN(Type.LIST, "quicklist", Shape.ROOT),

    HASH_PACKED(Type.HASH, "listpack", Shape.FLAT),
    /** The same bytes, of a hash whose fields may have deadlines. */
    HASH_PACKED_TIMED(Type.HASH, "listpackex", Shape.ROOT),
    HASH_TABLE(Type.HASH, "hashtable", Shape.TABLE),

    SET_INTEGERS(Type.SET, "intset", Shape.FLAT),
    SET_PACKED(Type.SET, "listpack", Shape.FLAT),
    SET_TABLE(Type.SET, "hashtable", Shape.TABLE),

    SORTED_SET_PACKED(Type.SORTED_SET, "listpack", Shape.FLAT),
    SORTED_SET_TREE(Type.SORTED_SET, "skiplist", Shape.TABLE),

    STREAM(Type.STREAM, "stream", Shape.ROOT),

    ARRAY(Type.ARRAY, "sliced-array", Shape.ROOT),
    BLOOM(Type.BLOOM, "raw", Shape.ROOT);

    enum Shape {
        /** The payload is all there is, and the keyspace needs no {@link Layout} to handle it. */
        FLAT,
        /** The payload may point to further blocks or hold deadlines, which its {@link Layout} knows about. */
        ROOT,
        /** A root that starts with a table of members, which load-ahead can follow. */
        TABLE
    }

    private static final Kind[] BY_CODE = values();

    private final Type type;
    private final String encoding;
    final Shape shape;

    Kind(Type type, String encoding, Shape shape) {
        this.type = type;
        this.encoding = encoding;
        this.shape = shape;
    }

    /** A code that no kind has, which load-ahead may read, gives some kind all the same. */
    static Kind of(int code) {
        return BY_CODE[code < BY_CODE.length ? code : 0];
    }

    @SuppressWarnings("EnumOrdinal") // Codes never leave the process.
    int code() {
        return ordinal();
    }

    public Type type() {
        return type;
    }

    /** The name that Redis has for this form. */
    public String encoding() {
        return encoding;
    }
}
