package dev.cinnabar.app.client;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A program's standard streams, as bytes. Output waits until it is flushed, and a failure to write it is an
 * {@link UncheckedIOException}, so that a program ends when nobody reads it.
 */
public final class Streams {
    private static final int FILE_TYPE_BITS = 0xF000;
    private static final int CHARACTER_DEVICE = 0x2000;

    private final InputStream input;
    private final OutputStream output;
    private final PrintStream errors;
    private final boolean isScreen;

    public Streams(InputStream input, OutputStream output, OutputStream errors, boolean isScreen) {
        this.input = input;
        this.output = new BufferedOutputStream(output);
        this.errors = new PrintStream(errors, true, UTF_8);
        this.isScreen = isScreen;
    }

    public static Streams ofProcess() {
        return new Streams(System.in, new FileOutputStream(FileDescriptor.out), System.err, outputIsDevice());
    }

    public InputStream input() {
        return input;
    }

    /** Whether the output goes to a terminal, wherever the input comes from. */
    public boolean isScreen() {
        return isScreen;
    }

    /** Whether the input comes from the terminal too. */
    public boolean isInteractive() {
        return isScreen && hasConsole();
    }

    /** The text has one character for each byte. */
    public void write(String bytes) {
        write(bytes.getBytes(ISO_8859_1));
    }

    /** Writes a line in UTF-8, at once. */
    public void say(String line) {
        write((line + "\n").getBytes(UTF_8));
        flush();
    }

    public void flush() {
        try {
            output.flush();
        } catch (IOException e) {
            throw unwritable(e);
        }
    }

    /** A line on standard error. */
    public void remark(String line) {
        errors.println(Terminal.printable(line).replace('\n', ' '));
    }

    public void complain(String problem) {
        remark("cinnabar: " + problem);
    }

    private void write(byte[] bytes) {
        try {
            output.write(bytes);
        } catch (IOException e) {
            throw unwritable(e);
        }
    }

    private static UncheckedIOException unwritable(IOException cause) {
        return new UncheckedIOException("cannot write the output", cause);
    }

    /** The JDK can only tell whether both streams are a terminal, which has to do where there is no /dev/fd. */
    private static boolean outputIsDevice() {
        try {
            return ((int) Files.getAttribute(Path.of("/dev/fd/1"), "unix:mode") & FILE_TYPE_BITS) == CHARACTER_DEVICE;
        } catch (IOException | UnsupportedOperationException e) {
            return hasConsole();
        }
    }

    @SuppressWarnings("SystemConsoleNull") // From JDK 25 on, it is null again unless there is a terminal.
    static boolean hasConsole() {
        return System.console() != null;
    }
}
