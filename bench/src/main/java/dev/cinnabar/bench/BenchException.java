package dev.cinnabar.bench;

/** A row, a server or an option is not fit for measuring. The message is for the user. */
final class BenchException extends RuntimeException {
    private static final long serialVersionUID = 1;

    BenchException(String message) {
        super(message);
    }
}
