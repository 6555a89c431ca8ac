package dev.cinnabar.scripting;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** What a script or function declares about itself, in the order that FUNCTION LIST shows. */
enum ScriptFlag {
    NO_WRITES,
    ALLOW_OOM,
    ALLOW_STALE,
    NO_CLUSTER,
    ALLOW_CROSS_SLOT_KEYS;

    private final String word = name().toLowerCase(Locale.ROOT).replace('_', '-');

    String word() {
        return word;
    }

    static @Nullable ScriptFlag named(String word) {
        for (ScriptFlag flag : values()) {
            if (flag.word.equals(word)) {
                return flag;
            }
        }
        return null;
    }
}
