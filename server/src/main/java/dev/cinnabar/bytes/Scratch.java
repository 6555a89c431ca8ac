package dev.cinnabar.bytes;

/** A reusable home for one short-lived byte string. Each use overwrites the last. */
public final class Scratch {
    private static final int KEPT_BYTES = 1024;

    private final int mostKeptBytes;
    private byte[] kept;
    private final Slice slice = new Slice();

    public Scratch() {
        mostKeptBytes = KEPT_BYTES;
        kept = new byte[KEPT_BYTES];
    }

    /** One that is cheap to make. It grows to this size when a string first needs more room than a number. */
    public Scratch(int mostKeptBytes) {
        this.mostKeptBytes = mostKeptBytes;
        kept = new byte[Integers.MAX_LENGTH];
    }

    /** A slice of {@code length} bytes for the caller to fill. A long one gets a new array, which nothing here keeps. */
    public Slice take(int length) {
        return length <= kept.length ? slice.wrap(kept, 0, length) : takeLong(length);
    }

    private Slice takeLong(int length) {
        if (length > mostKeptBytes) {
            return Slice.of(new byte[length]);
        }
        kept = new byte[mostKeptBytes];
        return slice.wrap(kept, 0, length);
    }

    /** Shows bytes that lie elsewhere, without a copy. */
    public Slice show(byte[] bytes, int from, int length) {
        return slice.wrap(bytes, from, length);
    }

    public Slice text(long number) {
        return slice.wrap(kept, 0, Integers.write(number, kept, 0));
    }
}
