package dev.cinnabar.commands;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** What the server says it is. */
public final class Versions {
    /** The Redis whose behaviour it has. Clients decide by this which commands to use. */
    public static final String REDIS = "8.8.0";

    public static final String CINNABAR = readOwn();

    private Versions() {}

    private static String readOwn() {
        try (InputStream text = Versions.class.getResourceAsStream("version.txt")) {
            return new String(text.readAllBytes(), US_ASCII).strip();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
