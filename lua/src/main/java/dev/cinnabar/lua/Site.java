package dev.cinnabar.lua;

import org.jspecify.annotations.Nullable;

/** A place in the source where an operation can fail, with the names of its operands. */
public final class Site {
    /** Stands for a caller written in Java. */
    public static final Site NATIVE = new Site("=[C]", -1);
    /** Stands for a caller that a tail call has replaced. */
    public static final Site TAIL_CALL = new Site("=(tail call)", -1);

    private static final int RUNTIME_LABEL_WIDTH = 60;

    private final String chunkName;
    private final int line;
    private final @Nullable Name[] operands;

    public Site(String chunkName, int line, @Nullable Name... operands) {
        this.chunkName = chunkName;
        this.line = line;
        this.operands = operands;
    }

    public String chunkName() {
        return chunkName;
    }

    public int line() {
        return line;
    }

    /** The start of a message about this place, such as {@code "user_script:3: "}. */
    public String prefix() {
        return line < 0 ? "" : label(chunkName, RUNTIME_LABEL_WIDTH) + ":" + line + ": ";
    }

    /** Shortens a chunk's name as Lua does for a buffer of the given width. */
    public static String label(String chunkName, int width) {
        if (chunkName.startsWith("=")) {
            return chunkName.substring(1, Math.min(chunkName.length(), width));
        }
        if (chunkName.startsWith("@")) {
            int excess = chunkName.length() - 1 - (width - 8);
            return excess > 0 ? "..." + chunkName.substring(1 + excess) : chunkName.substring(1);
        }
        int end = 0;
        while (end < Math.min(chunkName.length(), width - 17) && "\r\n".indexOf(chunkName.charAt(end)) < 0) {
            end++;
        }
        return "[string \"" + chunkName.substring(0, end) + (end < chunkName.length() ? "..." : "") + "\"]";
    }

    @Nullable
    Name name(int operand) {
        return operand >= 0 && operand < operands.length ? operands[operand] : null;
    }

    /** The same place, as the caller of a metamethod, which has no name. */
    Site anonymous() {
        return operands.length == 0 ? this : new Site(chunkName, line);
    }

    public LuaError error(String message) {
        return new LuaError(prefix() + message).at(this);
    }

    LuaError typeError(String action, @Nullable Object value, int operand) {
        Name name = name(operand);
        String type = "a " + Values.typeName(value) + " value";
        boolean named = name != null && name.kind() != Name.Kind.ITERATOR;
        return error("attempt to " + action + " " + (named ? name + " (" + type + ")" : type));
    }
}
