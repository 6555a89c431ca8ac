package dev.cinnabar.app.client;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.Reader;
import java.io.StringWriter;
import org.junit.jupiter.api.Test;

class TerminalTest {
    private static String show(boolean isScreen) {
        StringWriter output = new StringWriter();
        Terminal terminal = new Terminal(Reader.nullReader(), output, output, isScreen);
        terminal.showProgress(1, 4, "slots");
        terminal.say("a\033[2Jb");
        return output.toString();
    }

    @Test
    void drawsProgressOnlyOnAScreenAndPassesNoControlCharacter() {
        assertThat(show(false)).isEqualToIgnoringNewLines("a?[2Jb");
        assertThat(show(true)).contains("█".repeat(8) + "░".repeat(24) + " 1 of 4 slots\r\033[Ka?[2Jb");
    }
}
