package dev.cinnabar.app.client;

/** Ends a command. Its message is the one line that the user sees. */
public final class ToolException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public ToolException(String message) {
        super(message);
    }

    public ToolException(String message, Throwable cause) {
        super(message + ": " + (cause.getMessage() == null ? cause : cause.getMessage()), cause);
    }

    public static void require(boolean condition, String otherwise) {
        if (!condition) {
            throw new ToolException(otherwise);
        }
    }
}
