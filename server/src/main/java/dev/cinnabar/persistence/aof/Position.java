package dev.cinnabar.persistence.aof;

import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How far a data set had come when a file was written. Positions compare only within one history.
 *
 * @param history names the line of descent, which starts with an empty server or with a file that has no position
 * @param writes grows with every write, in no fixed unit
 */
record Position(long history, long writes) {
    /** The name of a snapshot's field, and of the annotation in a base of commands. Redis skips both. */
    static final String FIELD = "cinnabar-position";

    private static final Pattern TEXT = Pattern.compile("(\\p{XDigit}{16}):(\\d{1,18})");

    static @Nullable Position parse(String text) {
        Matcher parts = TEXT.matcher(text);
        return parts.matches()
                ? new Position(HexFormat.fromHexDigitsToLong(parts.group(1)), Long.parseLong(parts.group(2)))
                : null;
    }

    Position plus(long more) {
        return new Position(history, writes + more);
    }

    String text() {
        return HexFormat.of().toHexDigits(history) + ":" + writes;
    }
}
