package dev.cinnabar.structures;

/**
 * A resizable run of bytes that holds one value: a string, a small packed collection, or the root of a large one. It may
 * move, so nothing stored may point back at it.
 */
public interface Payload {
    /** Holds until the next {@link #resize}. */
    long address();

    int length();

    /** Keeps the bytes that fit, and leaves new ones undefined. Repeated growth takes linear time. */
    void resize(int length);
}
