package dev.cinnabar.lua.library;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cinnabar.lua.Ascii;
import dev.cinnabar.lua.Buffer;
import dev.cinnabar.lua.LuaError;
import dev.cinnabar.lua.LuaState;
import dev.cinnabar.lua.LuaString;
import dev.cinnabar.lua.LuaTable;
import dev.cinnabar.lua.NumberScanner;
import dev.cinnabar.lua.Userdata;
import dev.cinnabar.lua.Values;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** One call of {@code cjson.decode}. A zero byte ends the text. */
final class JsonDecoder {
    static final String ESCAPE_LETTERS = "\"\\/bfnrt";
    static final String ESCAPED = "\"\\/\b\f\n\r\t";

    private final LuaState lua;
    private final JsonLibrary settings;
    private final byte[] text;
    private int position;
    /** What is wrong at {@code position}, after a scalar could not be read. */
    private String flaw = "";

    JsonDecoder(LuaState lua, JsonLibrary settings, LuaString text) {
        this.lua = lua;
        this.settings = settings;
        this.text = text.bytes();
    }

    Object decode() {
        if (text.length >= 2 && (text[0] == 0 || text[1] == 0)) {
            throw lua.error("JSON parser does not support UTF-16 or UTF-32");
        }
        Object value = value(0);
        if (skipSpaces() != 0) {
            throw unexpected("the end");
        }
        return value;
    }

    private Object value(int depth) {
        lua.spend(1);
        if (skip('{')) {
            return object(descend(depth));
        } else if (skip('[')) {
            return array(descend(depth));
        }
        return scalar("value");
    }

    private int descend(int depth) {
        if (depth >= Math.min(settings.decodeMaxDepth, JsonLibrary.MAX_DEPTH)) {
            throw lua.error("Found too many nested data structures (" + (depth + 1) + ") at character " + position);
        }
        return depth + 1;
    }

    private LuaTable object(int depth) {
        LuaTable table = new LuaTable();
        if (skip('}')) {
            return table;
        }
        do {
            if (skipSpaces() != '"') {
                throw unexpected("object key string");
            }
            Object key = scalar("object key string");
            expect(':', "colon");
            table.put(key, value(depth));
        } while (skip(','));
        expect('}', "comma or object end");
        return table;
    }

    private LuaTable array(int depth) {
        LuaTable table = new LuaTable();
        if (!skip(']')) {
            int index = 0;
            do {
                table.put(++index, value(depth));
            } while (skip(','));
            expect(']', "comma or array end");
        }
        if (settings.marksArrays) {
            LuaTable metatable = new LuaTable(0, 1);
            metatable.put(JsonLibrary.ARRAY_MARK, true);
            metatable.setReadOnly(true);
            table.setMetatable(metatable);
        }
        return table;
    }

    private void expect(char symbol, String description) {
        if (!skip(symbol)) {
            throw unexpected(description);
        }
    }

    private Object scalar(String expected) {
        int start = position;
        Object value = tryScalar();
        if (value == null) {
            position = start;
            throw unexpected(expected);
        }
        return value;
    }

    /** Describes the next token, by the names that cjson's messages use. */
    private LuaError unexpected(String expected) {
        int symbol = skipSpaces();
        int start = position;
        String found = switch (symbol) {
            case 0 -> "T_END";
            case '{' -> "T_OBJ_BEGIN";
            case '}' -> "T_OBJ_END";
            case '[' -> "T_ARR_BEGIN";
            case ']' -> "T_ARR_END";
            case ':' -> "T_COLON";
            case ',' -> "T_COMMA";
            default -> {
                Object value = tryScalar();
                start = value == null ? position : start;
                yield value == null ? flaw : tokenName(value);
            }
        };
        return lua.error("Expected " + expected + " but found " + found + " at character " + (start + 1));
    }

    private static String tokenName(Object scalar) {
        return scalar instanceof Userdata
                ? "T_NULL"
                : "T_" + Values.typeName(scalar).toUpperCase(Locale.ROOT);
    }

    private @Nullable Object tryScalar() {
        int first = at(position);
        if (first == '"') {
            return string();
        } else if (first == '-' || Ascii.isDigit(first)) {
            return settings.decodesInvalidNumbers || !isOutsideJson() ? number() : flawed("invalid number");
        } else if (skipWord("true")) {
            return true;
        } else if (skipWord("false")) {
            return false;
        } else if (skipWord("null")) {
            return Userdata.NULL;
        }
        return settings.decodesInvalidNumbers && isOutsideJson() ? number() : flawed("invalid token");
    }

    /** Whether the text starts like a number that C reads and JSON forbids. */
    private boolean isOutsideJson() {
        int digits = at(position) == '-' ? position + 1 : position;
        if (at(digits) == '0') {
            return Ascii.toLower(at(digits + 1)) == 'x' || Ascii.isDigit(at(digits + 1));
        }
        return at(position) == '+' || spells(digits, "inf") || spells(digits, "nan");
    }

    private boolean spells(int from, String word) {
        return Ascii.toLower(at(from)) == word.charAt(0)
                && Ascii.toLower(at(from + 1)) == word.charAt(1)
                && Ascii.toLower(at(from + 2)) == word.charAt(2);
    }

    private @Nullable Object number() {
        NumberScanner scanner = new NumberScanner(text, position);
        Double number = scanner.scan();
        if (number == null) {
            return flawed("invalid number");
        }
        position = scanner.position();
        return number;
    }

    private @Nullable Object string() {
        Buffer unescaped = null;
        int run = ++position;
        while (at(position) != '"') {
            if (at(position) == 0) {
                return flawed("unexpected end of string");
            } else if (at(position) != '\\') {
                position++;
                continue;
            }
            unescaped = unescaped == null ? new Buffer(lua) : unescaped;
            unescaped.add(text, run, position);
            boolean unicode = at(position + 1) == 'u';
            if (!(unicode ? unicodeEscape(unescaped) : letterEscape(unescaped))) {
                return flawed(unicode ? "invalid unicode escape code" : "invalid escape code");
            }
            run = position;
        }
        int end = position++;
        if (unescaped == null) {
            return LuaString.copyOf(text, run, end);
        }
        unescaped.add(text, run, end);
        return unescaped.toLuaString();
    }

    private boolean letterEscape(Buffer output) {
        int index = ESCAPE_LETTERS.indexOf(at(position + 1));
        if (index >= 0) {
            output.add(ESCAPED.charAt(index));
            position += 2;
        }
        return index >= 0;
    }

    private boolean unicodeEscape(Buffer output) {
        int codePoint = codeUnit(position);
        int length = 6;
        if (codePoint >= 0 && Character.isSurrogate((char) codePoint)) {
            int low = codeUnit(position + length);
            boolean paired = low >= 0 && Character.isSurrogatePair((char) codePoint, (char) low);
            codePoint = paired ? Character.toCodePoint((char) codePoint, (char) low) : -1;
            length *= 2;
        }
        if (codePoint >= 0) {
            output.add(new LuaString(Character.toString(codePoint).getBytes(UTF_8)));
            position += length;
        }
        return codePoint >= 0;
    }

    /** The value of a six-byte escape, or a negative number. */
    private int codeUnit(int from) {
        int unit = at(from) == '\\' && at(from + 1) == 'u' ? 0 : -1;
        for (int i = from + 2; i < from + 6; i++) {
            unit = unit << 4 | Character.digit(at(i), 16);
        }
        return unit;
    }

    private @Nullable Object flawed(String description) {
        flaw = description;
        return null;
    }

    private boolean skipWord(String word) {
        for (int i = 0; i < word.length(); i++) {
            if (at(position + i) != word.charAt(i)) {
                return false;
            }
        }
        position += word.length();
        return true;
    }

    private boolean skip(char symbol) {
        boolean found = skipSpaces() == symbol;
        if (found) {
            position++;
        }
        return found;
    }

    /** Returns the byte after the spaces. */
    private int skipSpaces() {
        int c = at(position);
        while (c == ' ' || c == '\t' || c == '\n' || c == '\r') {
            c = at(++position);
        }
        return c;
    }

    private int at(int index) {
        return index < text.length ? text[index] & 0xff : 0;
    }
}
