package dev.cinnabar.app.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.bytes.Words;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import org.jline.reader.Candidate;
import org.jline.reader.ParsedLine;
import org.jline.reader.impl.DefaultParser;
import org.jline.reader.impl.LineReaderImpl;
import org.jline.terminal.Terminal;
import org.jline.utils.AttributedString;
import org.jline.utils.AttributedStringBuilder;
import org.jline.utils.AttributedStyle;

/** JLine's editor, with completion and a faint hint of the arguments that may follow. It returns lines as typed. */
final class Editor extends LineReaderImpl {
    /** Longer lines are pasted, and a hint would only slow them down. */
    private static final int LONGEST_HINTED_LINE = 2000;

    private final Manual manual;

    Editor(Terminal terminal, Manual manual) throws IOException {
        super(terminal, "cinnabar");
        this.manual = manual;
        setParser(new DefaultParser().escapeChars(null));
        setCompleter((_, line, candidates) -> complete(line, candidates));
        setOpt(Option.DISABLE_EVENT_EXPANSION);
        setOpt(Option.CASE_INSENSITIVE);
        unsetOpt(Option.INSERT_TAB);
        setVariable(HISTORY_SIZE, HistoryFile.KEPT_LINES);
    }

    @Override
    public AttributedString getDisplayedBufferWithPrompts(List<AttributedString> secondaryPrompts) {
        AttributedString shown = super.getDisplayedBufferWithPrompts(secondaryPrompts);
        String line = buf.toString();
        if (state != State.NORMAL || post != null || line.length() > LONGEST_HINTED_LINE) {
            return shown;
        }
        String hint = (line.endsWith(" ") ? "" : " ") + manual.hint(words(line));
        int room = size.getColumns() - 1 - shown.columnLength();
        return hint.isBlank() || room <= 0
                ? shown
                : new AttributedStringBuilder()
                        .append(shown)
                        .append(hint.substring(0, Math.min(hint.length(), room)), AttributedStyle.DEFAULT.faint())
                        .toAttributedString();
    }

    /** A word that is begun in lower case is completed so. */
    private void complete(ParsedLine line, List<Candidate> candidates) {
        String before = line.line().substring(0, Math.max(0, line.cursor() - line.wordCursor()));
        if (!before.isBlank() && words(before).isEmpty()) {
            return;
        }
        boolean isLowerCase = !line.word().equals(line.word().toUpperCase(Locale.ROOT));
        for (String keyword : manual.completions(words(before))) {
            candidates.add(new Candidate(isLowerCase ? keyword.toLowerCase(Locale.ROOT) : keyword));
        }
    }

    /** None while a quote is open. */
    private static List<Slice> words(String line) {
        byte[] bytes = line.getBytes(UTF_8);
        List<Slice> words = Words.split(bytes, 0, bytes.length);
        return words == null ? List.of() : words;
    }
}
