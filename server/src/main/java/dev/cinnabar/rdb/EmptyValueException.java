package dev.cinnabar.rdb;

/** A collection without elements, which has been read to its end. Old versions of Redis could save one by mistake. */
public final class EmptyValueException extends RdbException {
    private static final long serialVersionUID = 1;

    private EmptyValueException() {
        super("a collection is empty");
    }

    public static void requireElements(long count) throws EmptyValueException {
        if (count == 0) {
            throw new EmptyValueException();
        }
    }
}
