package dev.cinnabar.app.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import org.jline.terminal.Attributes;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;

/** The user's terminal, through JLine. */
public final class Screen {
    private Screen() {}

    public static Terminal open() throws IOException {
        return TerminalBuilder.builder()
                .system(true)
                .provider(TerminalBuilder.PROP_PROVIDER_FFM)
                .encoding(UTF_8)
                .dumb(true)
                .graphemeCluster(false) // Asking the terminal about them would swallow what is typed ahead.
                .build();
    }

    /** Keys are neither echoed nor held until Enter, and Ctrl-C stays a signal. Returns the settings to restore. */
    public static Attributes takeKeysAtOnce(Terminal terminal) {
        Attributes usual = terminal.enterRawMode();
        Attributes raw = terminal.getAttributes();
        raw.setLocalFlag(Attributes.LocalFlag.ISIG, true);
        terminal.setAttributes(raw);
        return usual;
    }
}
