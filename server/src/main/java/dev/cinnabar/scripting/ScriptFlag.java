package dev.cinnabar.scripting;

import dev.cinnabar.commands.CommandFlag;
import java.util.Locale;
import java.util.Set;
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

    /** The flags of a command that runs a script. One that declares nothing, not even a shebang, only may not run on stale data. */
    static int commandFlags(int flagBits, @Nullable Set<ScriptFlag> declared) {
        if (declared == null) {
            return flagBits & ~CommandFlag.STALE.bit();
        }
        int bits = flagBits & ~(CommandFlag.STALE.bit() | CommandFlag.MAY_REPLICATE.bit());
        if (!declared.contains(NO_WRITES)) {
            bits |= CommandFlag.WRITE.bit() | (declared.contains(ALLOW_OOM) ? 0 : CommandFlag.DENYOOM.bit());
        }
        return declared.contains(ALLOW_STALE) ? bits | CommandFlag.STALE.bit() : bits;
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
