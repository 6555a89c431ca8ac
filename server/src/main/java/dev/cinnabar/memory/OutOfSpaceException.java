package dev.cinnabar.memory;

/** The system refused memory, or the address space is full. */
public final class OutOfSpaceException extends RuntimeException {
    private static final long serialVersionUID = 1;

    OutOfSpaceException() {
        super("the system refused more memory");
    }
}
