package dev.cinnabar.scripting;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.lua.Ascii;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The functions that one FUNCTION LOAD registered. */
record Library(String name, Slice source, List<Function> functions) {
    record Function(Program program, @Nullable String description) {}

    /** It applies to the names of functions too. */
    static final String NAME_RULE =
            "Library names can only contain letters, numbers, or underscores(_) and must be at least one character long";

    static boolean isValidName(String name) {
        return !name.isEmpty() && name.chars().allMatch(c -> Ascii.isLetterOrDigit(c) || c == '_');
    }
}
