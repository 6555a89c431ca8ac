package dev.cinnabar.scripting;

import dev.cinnabar.lua.LuaString;
import dev.cinnabar.lua.LuaTable;
import dev.cinnabar.lua.Values;
import dev.cinnabar.resp.CommandException;
import dev.cinnabar.resp.ReplyWriter;
import org.jspecify.annotations.Nullable;

/** Writes what a script returned as its reply. No metamethod runs. */
final class LuaToReply {
    /** A table may contain itself. */
    private static final int MAX_DEPTH = 8000;
    /** Tables that hold the same string or table many times stand for a reply without end. */
    private static final long MAX_BYTES = 1L << 31;

    private final ReplyWriter reply;
    private final boolean scriptUsesResp3;
    private final long start;

    private LuaToReply(ReplyWriter reply, boolean scriptUsesResp3) {
        this.reply = reply;
        this.scriptUsesResp3 = scriptUsesResp3;
        start = reply.mark();
    }

    /** Only for a script that chose RESP3 is false a boolean, and not a null. */
    static void write(@Nullable Object value, ReplyWriter reply, boolean scriptUsesResp3) {
        new LuaToReply(reply, scriptUsesResp3).write(value, 0);
    }

    private void write(@Nullable Object value, int depth) {
        if (reply.mark() - start > MAX_BYTES) {
            throw new CommandException("ERR the reply would be larger than 2 GB");
        } else if (value instanceof Double number) {
            reply.integer(Values.truncate(number));
        } else if (value instanceof LuaString string) {
            reply.bulk(string.bytes(), 0, string.length());
        } else if (value instanceof LuaTable table) {
            table(table, depth + 1);
        } else if (value instanceof Boolean truth && scriptUsesResp3) {
            reply.bool(truth);
        } else if (Boolean.TRUE.equals(value)) {
            reply.integer(1);
        } else {
            reply.nil();
        }
    }

    private void table(LuaTable table, int depth) {
        if (depth > MAX_DEPTH) {
            reply.error("ERR reached lua stack limit");
        } else if (table.get(ErrorTable.ERR) instanceof LuaString) {
            ErrorTable.reply(table, "", reply);
        } else if (ReplyField.OK.of(table) instanceof LuaString status) {
            reply.status(status.toCString());
        } else if (ReplyField.DOUBLE.of(table) instanceof Double number) {
            reply.real(number);
        } else if (ReplyField.BIG_NUMBER.of(table) instanceof LuaString digits) {
            reply.numeral('(', digits.toString().replace('\r', ' ').replace('\n', ' '));
        } else if (ReplyField.VERBATIM_STRING.of(table) instanceof LuaTable parts
                && ReplyField.FORMAT.of(parts) instanceof LuaString format
                && ReplyField.STRING.of(parts) instanceof LuaString text) {
            reply.verbatim((format.toCString() + "   ").substring(0, 3), text.toString());
        } else if (ReplyField.MAP.of(table) instanceof LuaTable map) {
            reply.map(count(map));
            entries(map, true, depth);
        } else if (ReplyField.SET.of(table) instanceof LuaTable set) {
            reply.set(count(set));
            entries(set, false, depth);
        } else {
            array(table, depth);
        }
    }

    private void array(LuaTable table, int depth) {
        int length = 0;
        while (table.get(length + 1) != null) {
            length++;
        }
        reply.array(length);
        for (int index = 1; index <= length && !reply.isAbandoned(); index++) {
            write(table.get(index), depth);
        }
    }

    private void entries(LuaTable table, boolean withValues, int depth) {
        for (int at = table.first(); at != LuaTable.NO_POSITION && !reply.isAbandoned(); at = table.next(at)) {
            write(table.keyAt(at), depth);
            if (withValues) {
                write(table.valueAt(at), depth);
            }
        }
    }

    private static int count(LuaTable table) {
        int count = 0;
        for (int at = table.first(); at != LuaTable.NO_POSITION; at = table.next(at)) {
            count++;
        }
        return count;
    }
}
