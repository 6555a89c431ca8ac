package dev.cinnabar.bytes;

/** A reusable home for one short-lived byte string. Each use overwrites the last. */
public final class Scratch {
    private static final int KEPT_BYTES = 1024;

    private final byte[] kept = new byte[KEPT_BYTES];
    private final Slice slice = new Slice();

    /** A slice of {@code length} bytes for the caller to fill. A long one gets a new array, which nothing here keeps. */
    public Slice take(int length) {
        return length <= KEPT_BYTES ? slice.wrap(kept, 0, length) : Slice.of(new byte[length]);
    }

    /** Shows bytes that lie elsewhere, without a copy. */
    public Slice show(byte[] bytes, int from, int length) {
        return slice.wrap(bytes, from, length);
    }

    public Slice text(long number) {
        return slice.wrap(kept, 0, Integers.write(number, kept, 0));
    }
}
