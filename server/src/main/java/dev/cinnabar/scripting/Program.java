package dev.cinnabar.scripting;

import dev.cinnabar.lua.LuaFunction;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A script or a function, ready to run.
 *
 * @param name the SHA-1 of a script, or the name of a function
 * @param flags null for a script with no shebang line, which is judged by what it does instead
 */
record Program(
        Kind kind, String name, LuaFunction body, @Nullable Set<ScriptFlag> flags) {
    /** Each has a Lua state of its own, and is named for the command that manages it. */
    enum Kind {
        SCRIPT,
        FUNCTION
    }

    boolean declaresNoWrites() {
        return flags != null && flags.contains(ScriptFlag.NO_WRITES);
    }

    boolean declaresWrites() {
        return flags != null && !flags.contains(ScriptFlag.NO_WRITES);
    }
}
