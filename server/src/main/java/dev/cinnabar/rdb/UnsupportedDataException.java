package dev.cinnabar.rdb;

/** Input that may be sound, but is of a kind that we have no structure for. */
public final class UnsupportedDataException extends RdbException {
    private static final long serialVersionUID = 1;

    public UnsupportedDataException(String what) {
        super("Cinnabar cannot hold " + what);
    }
}
