package dev.cinnabar.scripting;

import static java.util.Objects.requireNonNull;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.lua.LuaString;
import dev.cinnabar.lua.LuaTable;
import dev.cinnabar.lua.NumberScanner;
import org.jspecify.annotations.Nullable;

/** Turns a command's reply into a Lua value. The bytes come from our own writer, so they are well formed. */
final class ReplyToLua {
    private static final int LINE_END = 2;
    private static final int FORMAT_LENGTH = 3;

    private final byte[] bytes;
    private int position;

    private ReplyToLua(Slice reply) {
        bytes = reply.array();
        position = reply.offset();
    }

    static @Nullable Object convert(Slice reply) {
        return new ReplyToLua(reply).value();
    }

    private @Nullable Object value() {
        byte type = bytes[position++];
        return switch (type) {
            case ':' -> (double) integer();
            case '$' -> bulk((int) integer());
            case '+' -> ReplyField.OK.wrap(line());
            case '*', '>' -> array((int) integer());
            case '-' -> ErrorTable.fromCommand(line().toString());
            default -> resp3Value(type);
        };
    }

    private @Nullable Object resp3Value(byte type) {
        return switch (type) {
            case '#' -> line().byteAt(0) == 't';
            case ',' -> ReplyField.DOUBLE.wrap(requireNonNull(NumberScanner.parse(line())));
            case '(' -> ReplyField.BIG_NUMBER.wrap(line());
            case '=' -> verbatim(take((int) integer()));
            case '%', '~' -> (type == '%' ? ReplyField.MAP : ReplyField.SET).wrap(entries(type == '~'));
            case '|' -> {
                entries(false); // Scripts do not see attributes.
                yield value();
            }
            default -> {
                position += LINE_END;
                yield null;
            }
        };
    }

    private Object bulk(int length) {
        return length < 0 ? false : take(length);
    }

    private Object array(int length) {
        if (length < 0) {
            return false;
        }
        @Nullable Object[] elements = new Object[length];
        for (int i = 0; i < length; i++) {
            elements[i] = value();
        }
        return new LuaTable(elements);
    }

    private LuaTable entries(boolean keysOnly) {
        LuaTable table = new LuaTable();
        for (long left = integer(); left > 0; left--) {
            table.put(value(), keysOnly ? true : value());
        }
        return table;
    }

    private static LuaTable verbatim(LuaString text) {
        LuaTable parts = ReplyField.STRING.wrap(text.substring(FORMAT_LENGTH + 1, text.length()));
        return ReplyField.VERBATIM_STRING.wrap(ReplyField.FORMAT.addTo(parts, text.substring(0, FORMAT_LENGTH)));
    }

    private long integer() {
        boolean negative = bytes[position] == '-';
        long value = 0;
        for (position += negative ? 1 : 0; bytes[position] != '\r'; position++) {
            value = value * 10 + (bytes[position] - '0');
        }
        position += LINE_END;
        return negative ? -value : value;
    }

    private LuaString line() {
        int length = 0;
        while (bytes[position + length] != '\r') {
            length++;
        }
        return take(length);
    }

    private LuaString take(int length) {
        LuaString text = LuaString.copyOf(bytes, position, position + length);
        position += length + LINE_END;
        return text;
    }
}
