package dev.cinnabar.scripting;

import dev.cinnabar.lua.LuaError;
import dev.cinnabar.lua.LuaString;
import dev.cinnabar.lua.LuaTable;
import dev.cinnabar.lua.Values;
import dev.cinnabar.resp.ReplyWriter;
import org.jspecify.annotations.Nullable;

/** An error reply as Lua holds it: a table whose field "err" is the text. */
final class ErrorTable {
    static final LuaString ERR = LuaString.of("err");
    /** Marks an error that the statistics have counted already, when a command gave it to the script. */
    private static final LuaString COUNTED = LuaString.of("ignore_error_stats_update");

    private ErrorTable() {}

    /** A text of one word is taken to lack its code. */
    static LuaTable of(String text) {
        LuaTable table = new LuaTable(0, 1);
        int end = text.length();
        while (end > 0 && (text.charAt(end - 1) == '\r' || text.charAt(end - 1) == '\n')) {
            end--;
        }
        table.put(ERR, LuaString.of((text.indexOf(' ') < 0 ? "ERR " : "") + text.substring(0, end)));
        return table;
    }

    static LuaTable fromCommand(String text) {
        LuaTable table = of(text);
        table.put(COUNTED, true);
        return table;
    }

    /** A misuse of the redis API. */
    static LuaError raise(String complaint) {
        return LuaError.of(of("ERR " + complaint));
    }

    /** The text, with its code, of any value that was raised as an error. */
    static String describe(@Nullable Object error) {
        if (!(error instanceof LuaTable table)) {
            return "ERR " + Values.describe(error).toCString();
        }
        LuaString text = Values.toLuaString(table.get(ERR));
        return text == null ? "ERR unknown error" : text.toCString();
    }

    static void reply(@Nullable Object error, String suffix, ReplyWriter reply) {
        if (error instanceof LuaTable table && Values.isTrue(table.get(COUNTED))) {
            reply.repeatError(describe(error) + suffix);
        } else {
            reply.error(describe(error) + suffix);
        }
    }
}
