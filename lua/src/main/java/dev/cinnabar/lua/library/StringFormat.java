package dev.cinnabar.lua.library;

import dev.cinnabar.lua.Arguments;
import dev.cinnabar.lua.Ascii;
import dev.cinnabar.lua.Buffer;
import dev.cinnabar.lua.LuaString;
import dev.cinnabar.lua.NumberFormat;
import dev.cinnabar.lua.Values;
import java.util.Locale;

/** One call of {@code string.format}. The fields after {@code argument} describe the current conversion. */
final class StringFormat {
    private static final String FLAGS = "-+ #0";
    private static final int UNSET = -1;
    /** Without a precision, a string this long is copied whole, zero bytes and all. */
    private static final int LONG_STRING = 100;

    private final Arguments args;
    private final LuaString template;
    private final Buffer output;
    private int position;
    private int argument = 1;
    private String flags = "";
    private int width;
    private int precision;

    private StringFormat(Arguments args) {
        this.args = args;
        template = args.string(1);
        output = new Buffer(args.lua());
    }

    static Object format(Arguments args) {
        return new StringFormat(args).run();
    }

    private LuaString run() {
        while (position < template.length()) {
            int c = template.byteAt(position++);
            if (c != '%') {
                output.add(c);
            } else if (peek() == '%') {
                output.add(template.byteAt(position++));
            } else {
                argument++;
                args.check(argument <= args.count(), argument, "no value");
                readModifiers();
                convert((char) peek());
                position++;
            }
        }
        return output.toLuaString();
    }

    private int peek() {
        return position < template.length() ? template.byteAt(position) : 0;
    }

    private void readModifiers() {
        int start = position;
        while (FLAGS.indexOf(peek()) >= 0) {
            position++;
        }
        if (position - start > FLAGS.length()) {
            throw args.lua().error("invalid format (repeated flags)");
        }
        flags = position == start ? "" : template.substring(start, position).toString();
        width = readTwoDigits();
        precision = UNSET;
        if (peek() == '.') {
            position++;
            precision = readTwoDigits();
        }
        if (Ascii.isDigit(peek())) {
            throw args.lua().error("invalid format (width or precision too long)");
        }
    }

    private int readTwoDigits() {
        int value = 0;
        for (int digits = 0; digits < 2 && Ascii.isDigit(peek()); digits++) {
            value = value * 10 + template.byteAt(position++) - '0';
        }
        return value;
    }

    private boolean has(char flag) {
        return flags.indexOf(flag) >= 0;
    }

    private void convert(char conversion) {
        switch (conversion) {
            case 'd', 'i' -> {
                long value = args.integer(argument);
                integer(sign(value < 0), Long.toUnsignedString(value < 0 ? -value : value), conversion);
            }
            case 'u' -> unsigned(10, conversion);
            case 'o' -> unsigned(8, conversion);
            case 'x', 'X' -> unsigned(16, conversion);
            case 'e', 'E', 'f', 'g', 'G' -> floating(args.number(argument), conversion);
            case 'c' -> character(args.number(argument));
            case 's' -> string(args.string(argument));
            case 'q' -> quoted(args.string(argument));
            default ->
                throw args.lua().error("invalid option '%" + (conversion == 0 ? "" : conversion) + "' to 'format'");
        }
    }

    private String sign(boolean negative) {
        return negative ? "-" : has('+') ? "+" : has(' ') ? " " : "";
    }

    private void unsigned(int radix, char conversion) {
        long value = Values.truncateUnsigned(args.number(argument));
        String prefix = radix == 16 && has('#') && value != 0 ? "0" + conversion : "";
        integer(prefix, matchCase(Long.toUnsignedString(value, radix), conversion), conversion);
    }

    private void integer(String prefix, String digits, char conversion) {
        String body = precision == 0 && digits.equals("0") ? "" : digits;
        body = "0".repeat(Math.max(0, precision - body.length())) + body;
        if (conversion == 'o' && has('#') && !body.startsWith("0")) {
            body = "0" + body;
        }
        output.add(pad(prefix, body, precision == UNSET));
    }

    private void floating(double value, char conversion) {
        boolean finite = Double.isFinite(value);
        String body = finite ? digits(Math.abs(value), Ascii.toLower(conversion)) : NumberFormat.nonFinite(value);
        if (finite && has('#') && body.indexOf('.') < 0) {
            body = body.contains("e") ? body.replace("e", ".e") : body + ".";
        }
        output.add(pad(sign(NumberFormat.hasMinusSign(value)), matchCase(body, conversion), finite));
    }

    private String digits(double magnitude, int style) {
        int places = precision == UNSET ? 6 : precision;
        if (style == 'f') {
            return NumberFormat.fixed(magnitude, places);
        } else if (style == 'e') {
            return NumberFormat.scientific(magnitude, places);
        }
        return has('#')
                ? NumberFormat.generalPadded(magnitude, Math.max(places, 1))
                : NumberFormat.general(magnitude, Math.max(places, 1));
    }

    private static String matchCase(String text, char conversion) {
        return Ascii.isUpper(conversion) ? text.toUpperCase(Locale.ROOT) : text;
    }

    /** A zero byte ends the field, as it ends a C string. */
    private void character(double code) {
        int value = Math.abs(code) < 0x1p31 ? (int) code & 0xff : 0;
        output.add(LuaString.of(pad("", String.valueOf((char) value), false)).toCString());
    }

    private void string(LuaString string) {
        if (precision == UNSET && string.length() >= LONG_STRING) {
            output.add(string);
        } else {
            int limit = precision == UNSET ? string.length() : Math.min(precision, string.length());
            output.add(pad("", string.substring(0, limit).toCString(), false));
        }
    }

    private void quoted(LuaString string) {
        output.add('"');
        for (byte c : string.bytes()) {
            switch (c) {
                case '"', '\\', '\n' -> output.add("\\" + (char) c);
                case '\r' -> output.add("\\r");
                case 0 -> output.add("\\000");
                default -> output.add(c);
            }
        }
        output.add('"');
    }

    private String pad(String prefix, String body, boolean zerosAllowed) {
        int gap = Math.max(0, width - prefix.length() - body.length());
        if (has('-')) {
            return prefix + body + " ".repeat(gap);
        }
        return zerosAllowed && has('0') ? prefix + "0".repeat(gap) + body : " ".repeat(gap) + prefix + body;
    }
}
