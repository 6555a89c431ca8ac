package dev.cinnabar.app.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cinnabar.app.client.Screen;
import dev.cinnabar.app.client.Streams;
import dev.cinnabar.app.client.ToolException;
import java.io.IOException;
import org.jline.reader.EndOfFileException;
import org.jline.reader.UserInterruptException;
import org.jline.terminal.Attributes;
import org.jline.terminal.Terminal;
import org.jline.utils.NonBlockingReader;

/** The interactive mode. Ctrl-C abandons a line or a command; on an empty line it leaves a subscription, or quits. */
final class Prompt {
    private static final String BANNER = "Reading messages... (press Ctrl-C to quit or any key to type command)";
    private static final String ERASE_LINE = "\r\033[K";

    private final Session session;
    private final Shell shell;
    private final Streams streams;
    private final Manual manual = new Manual();
    private final HistoryFile history;
    private volatile boolean isInterrupted;

    Prompt(Session session, Shell shell, Streams streams) {
        this.session = session;
        this.shell = shell;
        this.streams = streams;
        history = new HistoryFile(HistoryFile.usualPlace(), streams::complain);
    }

    void run() {
        attempt(session::connection);
        try (Terminal terminal = Screen.open()) {
            terminal.handle(Terminal.Signal.INT, _ -> {
                isInterrupted = true;
                session.interrupt();
            });
            Editor editor = new Editor(terminal, manual);
            history.load().forEach(editor.getHistory()::add);
            while (!shell.hasEnded() && converse(editor)) {
                if (session.isSubscribed()) {
                    attempt(() -> listen(terminal));
                }
            }
        } catch (IOException e) {
            throw new ToolException("cannot use the terminal", e);
        }
    }

    /** Reads and runs a line, or all that were pasted together. Tells whether to go on. */
    private boolean converse(Editor editor) {
        try {
            for (String line :
                    editor.readLine(session.prompt().replace("%", "%%")).lines().toList()) {
                if (shell.hasEnded() || !attempt(() -> runAndRemember(line))) {
                    break;
                }
            }
            return true;
        } catch (UserInterruptException e) {
            if (!session.isSubscribed()) {
                return !e.getPartialLine().isEmpty();
            }
            reconnect();
            return true;
        } catch (EndOfFileException e) {
            return false;
        }
    }

    /** What the server refused is not saved, as it may be a mistyped command with a password. */
    private void runAndRemember(String line) {
        Request accepted = shell.run(line.getBytes(UTF_8));
        if (accepted != null && !manual.holdsSecret(accepted)) {
            history.add(line);
        }
    }

    /** Prints messages until a key is pressed. */
    private void listen(Terminal terminal) {
        Attributes usual = Screen.takeKeysAtOnce(terminal);
        try {
            show(BANNER);
            while (session.isSubscribed() && terminal.reader().peek(1) == NonBlockingReader.READ_EXPIRED) {
                if (session.awaitNotice()) {
                    show("");
                    session.printNotices();
                    show(BANNER);
                }
            }
        } catch (IOException e) {
            throw new ToolException("cannot read the terminal", e);
        } finally {
            show("");
            terminal.setAttributes(usual);
        }
    }

    private void show(String line) {
        streams.write(ERASE_LINE + line);
        streams.flush();
    }

    /** Tells whether the step succeeded. If not, the connection is given up, as its state is unknown. */
    private boolean attempt(Runnable step) {
        try {
            step.run();
            if (!isInterrupted) {
                return true;
            }
        } catch (ToolException e) {
            if (!isInterrupted) {
                streams.complain(String.valueOf(e.getMessage()));
                session.close();
                return false;
            }
        }
        show("");
        reconnect();
        return false;
    }

    private void reconnect() {
        isInterrupted = false;
        session.close();
        attempt(session::connection);
    }
}
