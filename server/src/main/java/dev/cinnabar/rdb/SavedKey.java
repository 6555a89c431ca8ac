package dev.cinnabar.rdb;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.bytes.Words;

/**
 * What a snapshot says about a key, apart from its value. Each of the last three may be {@link #NONE}.
 *
 * @param deadline in Unix milliseconds
 * @param frequency the counter of an LFU policy
 */
public record SavedKey(int database, Slice name, Encoding encoding, long deadline, long idleSeconds, int frequency) {
    public static final int NONE = -1;

    public boolean isDead(long now) {
        return deadline != NONE && deadline < now;
    }

    /** For a message. */
    public String describe() {
        int shown = Math.min(name.length(), 200);
        return "key " + Words.quote(new Slice().wrap(name.array(), name.offset(), shown))
                + (shown < name.length() ? "..." : "") + " of database " + database;
    }
}
