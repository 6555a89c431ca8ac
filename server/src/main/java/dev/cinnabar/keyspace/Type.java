package dev.cinnabar.keyspace;

/** What the TYPE command tells apart. */
public enum Type {
    STRING("string"),
    LIST("list"),
    HASH("hash"),
    SET("set"),
    SORTED_SET("zset"),
    STREAM("stream"),
    ARRAY("array"),
    BLOOM("MBbloom--");

    private final String label;

    Type(String label) {
        this.label = label;
    }

    public String label() {
        return label;
    }
}
