package dev.cinnabar.app.top;

import dev.cinnabar.app.client.Flag;
import dev.cinnabar.app.client.Flags;
import dev.cinnabar.app.client.Program;
import dev.cinnabar.app.client.Screen;
import dev.cinnabar.app.client.StopSignal;
import dev.cinnabar.app.client.Streams;
import dev.cinnabar.app.client.Target;
import dev.cinnabar.app.client.ToolException;
import dev.cinnabar.app.client.UsageException;
import dev.cinnabar.config.ByteText;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.jline.terminal.Size;
import org.jline.terminal.Terminal;
import org.jline.utils.ClosedException;
import org.jline.utils.NonBlockingReader;

/** {@code cinnabar top}. See {@code docs/cli.md}. */
public final class TopProgram extends Program {
    private static final Flag INTERVAL = new Flag("-i <seconds>", "The time between pictures (default 1).");
    private static final Flag PICTURES = new Flag("-r <n>", "Print n pictures as text, and exit.");
    private static final Flag NO_KEYS =
            new Flag("--no-keys", "Leave out hot and big keys, and send only INFO and PING.");

    private static final int TEXT_COLUMNS = 80;
    private static final int TEXT_ROWS = 28;
    private static final long KEY_WAIT_MILLIS = 50;

    // The terminal's second screen, without a cursor.
    private static final String ENTER_SCREEN = "\033[?1049h\033[?25l";
    private static final String LEAVE_SCREEN = "\033[?25h\033[?1049l";
    private static final String HOME = "\033[H";
    private static final String ERASE_RIGHT = "\033[K";
    private static final String ERASE_BELOW = "\033[J";

    public TopProgram(Streams streams) {
        super("top", streams);
    }

    @Override
    protected String introduction() {
        return """
                Usage: cinnabar top [OPTION ...]

                Shows a server's throughput, latency, memory, and hot and big keys as they change. Press q to quit.
                """;
    }

    @Override
    protected List<Flag> flags() {
        return List.of(INTERVAL, PICTURES, NO_KEYS);
    }

    @Override
    protected int execute(Flags flags) {
        UsageException.require(flags.operands().isEmpty(), "top takes only options");
        Duration interval = flags.seconds(INTERVAL, Duration.ofSeconds(1));
        UsageException.require(interval.isPositive(), INTERVAL + " must be more than 0");
        int pictures = flags.number(PICTURES, 1, Integer.MAX_VALUE, Integer.MAX_VALUE);
        try (StopSignal stop = new StopSignal();
                Watch watch = new Watch(Target.of(flags), !flags.has(NO_KEYS))) {
            if (streams.isInteractive() && !flags.has(PICTURES)) {
                fillScreen(watch, interval, stop);
            } else {
                print(watch, interval, pictures, stop);
            }
        } catch (IOException e) {
            throw new ToolException("cannot use the terminal", e);
        }
        return 0;
    }

    private void print(Watch watch, Duration interval, int pictures, StopSignal stop) {
        for (int done = 0; done < pictures && !stop.isRaised(); done++) {
            watch.begin(interval);
            stop.sleep(interval);
            streams.say((done == 0 ? "" : "\n") + String.join("\n", watch.end(TEXT_COLUMNS, TEXT_ROWS)));
        }
    }

    private void fillScreen(Watch watch, Duration interval, StopSignal stop) throws IOException {
        try (Terminal terminal = Screen.open()) {
            Screen.takeKeysAtOnce(terminal);
            show(ENTER_SCREEN);
            for (watch.begin(interval); awaitEnd(interval, terminal, stop); watch.begin(interval)) {
                // The last column stays free, as terminals differ in what writing there does.
                Size size = terminal.getSize();
                List<String> lines = size.getColumns() > 0
                        ? watch.end(size.getColumns() - 1, size.getRows())
                        : watch.end(TEXT_COLUMNS, TEXT_ROWS);
                show(HOME + String.join(ERASE_RIGHT + "\r\n", lines) + ERASE_BELOW);
            }
        } catch (ClosedException | IllegalStateException closed) {
            // On a signal, JLine restores and closes the terminal by itself.
        } finally {
            show(LEAVE_SCREEN);
        }
    }

    private void show(String text) {
        streams.write(ByteText.encode(text));
        streams.flush();
    }

    /** Tells whether the time passed without a wish to quit. */
    private static boolean awaitEnd(Duration time, Terminal terminal, StopSignal stop) throws IOException {
        long deadline = System.nanoTime() + time.toNanos();
        for (long left = time.toMillis(); left > 0; left = (deadline - System.nanoTime()) / 1_000_000) {
            int key = terminal.reader().read(Math.min(left, KEY_WAIT_MILLIS));
            if (key == 'q' || key == NonBlockingReader.EOF || stop.isRaised()) {
                return false;
            }
        }
        return true;
    }
}
