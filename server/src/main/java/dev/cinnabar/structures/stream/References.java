package dev.cinnabar.structures.stream;

/** What deleting an entry does about the consumer groups that still need it. */
public enum References {
    /** The entry goes, and stays pending wherever it was. */
    KEEPREF,
    /** The entry goes, and leaves every pending list. */
    DELREF,
    /** The entry goes only if every group has read and acknowledged it. */
    ACKED
}
