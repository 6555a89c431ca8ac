package dev.cinnabar.app.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.io.Reader;
import java.io.Writer;
import java.util.regex.Pattern;

/** A program's dealings with its user. What a server has said cannot reach the screen as a control character. */
public final class Terminal {
    private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}&&[^\\n\\t]]");
    private static final String ERASE_LINE = "\r\033[K";
    private static final int BAR_CELLS = 32;

    private final BufferedReader input;
    private final PrintWriter output;
    private final PrintWriter errors;
    private final boolean isScreen;
    private String progress = "";

    /** Progress is drawn only on a screen. */
    public Terminal(Reader input, Writer output, Writer errors, boolean isScreen) {
        this.input = new BufferedReader(input);
        this.output = new PrintWriter(output, true);
        this.errors = new PrintWriter(errors, true);
        this.isScreen = isScreen;
    }

    public static Terminal ofProcess() {
        return new Terminal(
                new InputStreamReader(System.in, UTF_8),
                new PrintWriter(System.out, true, UTF_8),
                new PrintWriter(System.err, true, UTF_8),
                Streams.hasConsole());
    }

    public PrintWriter output() {
        return output;
    }

    public void say(String text) {
        eraseProgress();
        output.println(printable(text));
    }

    public void complain(String problem) {
        eraseProgress();
        errors.println("cinnabar: " + printable(problem).replace('\n', ' '));
    }

    /** The option is named in the error if the input has ended. */
    public String ask(String question, String option) {
        output.print(printable(question) + " ");
        output.flush();
        try {
            String answer = input.readLine();
            if (!isScreen || answer == null) {
                output.println();
            }
            if (answer == null) {
                throw new ToolException("there is no answer on standard input; give " + option);
            }
            return answer.strip();
        } catch (IOException e) {
            throw new ToolException("cannot read standard input", e);
        }
    }

    /** Draws a bar, which the next line of output replaces. */
    public void showProgress(long done, long total, String unit) {
        if (!isScreen) {
            return;
        }
        int cells = Math.clamp(BAR_CELLS * done / Math.max(total, 1), 0, BAR_CELLS);
        String bar = "█".repeat(cells) + "░".repeat(BAR_CELLS - cells) + " " + done + " of " + total + " " + unit;
        if (!bar.equals(progress)) {
            progress = bar;
            output.print(ERASE_LINE + bar);
            output.flush();
        }
    }

    private void eraseProgress() {
        if (!progress.isEmpty()) {
            progress = "";
            output.print(ERASE_LINE);
            output.flush();
        }
    }

    static String printable(String text) {
        return CONTROL.matcher(text.replace("\r\n", "\n")).replaceAll("?");
    }
}
