package dev.cinnabar.config;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;

/** A configuration that cannot be read, applied or written. The message is fit to show to the user. */
public final class ConfigException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public ConfigException(String message) {
        super(message);
    }

    /** Says what could not be done, then why. */
    public ConfigException(String failure, IOException cause) {
        super(failure + ": " + reason(cause), cause);
    }

    /** The JDK's messages for the commonest failures hold only the file's name. */
    public static String reason(IOException cause) {
        return switch (cause) {
            case NoSuchFileException _ -> "No such file or directory";
            case AccessDeniedException _ -> "Permission denied";
            case FileSystemException other when other.getReason() != null -> other.getReason();
            default -> String.valueOf(cause.getMessage());
        };
    }
}
