package dev.cinnabar.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.cinnabar.log.Feed;
import java.util.ArrayList;
import java.util.List;

/** Opens a feed of an idle server and keeps what comes out of it. */
public final class LogRecorder implements Feed.Sink {
    private final StringBuilder text = new StringBuilder();
    private volatile long position;

    public LogRecorder(Feed feed) {
        feed.open(this, 0);
    }

    @Override
    public synchronized void accept(byte[] bytes, int length) {
        text.append(new String(bytes, 0, length, ISO_8859_1));
    }

    @Override
    public void caughtUp(long end) {
        position = end;
    }

    public long position() {
        return position;
    }

    /** The commands since the last call. */
    public synchronized List<List<String>> take() {
        List<List<String>> commands = new ArrayList<>();
        for (int at = 0; at < text.length(); ) {
            List<String> words = new ArrayList<>();
            int count = number(at);
            at = afterLine(at);
            while (words.size() < count) {
                int start = afterLine(at);
                words.add(text.substring(start, start + number(at)));
                at = start + words.getLast().length() + 2;
            }
            commands.add(words);
        }
        text.setLength(0);
        return commands;
    }

    private int number(int line) {
        return Integer.parseInt(text, line + 1, afterLine(line) - 2, 10);
    }

    private int afterLine(int at) {
        return text.indexOf("\r\n", at) + 2;
    }
}
