package dev.cinnabar.lua.library;

import dev.cinnabar.lua.Arguments;
import dev.cinnabar.lua.Ascii;
import dev.cinnabar.lua.Buffer;
import dev.cinnabar.lua.Indexing;
import dev.cinnabar.lua.LuaFunction;
import dev.cinnabar.lua.LuaState;
import dev.cinnabar.lua.LuaString;
import dev.cinnabar.lua.LuaTable;
import dev.cinnabar.lua.NativeFunction;
import dev.cinnabar.lua.Site;
import dev.cinnabar.lua.Values;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The string functions that take a pattern. */
final class StringSearch {
    private static final String SPECIALS = "^$*+?.([%-";

    private StringSearch() {}

    static @Nullable Object find(Arguments args) {
        LuaString subject = args.string(1);
        LuaString pattern = args.string(2);
        int from = startOffset(args, subject);
        if (Values.isTrue(args.get(4)) || isLiteral(pattern)) {
            int start = indexOf(args.lua(), subject.bytes(), pattern.bytes(), from);
            return start < 0 ? null : Values.pack(start + 1.0, (double) start + pattern.length());
        }
        Matcher matcher = Matcher.anchorable(args.lua(), subject, pattern);
        if (!matcher.search(from)) {
            return null;
        }
        return Values.spreadLast(Values.pack(matcher.start() + 1.0, (double) matcher.end(), matcher.captures()));
    }

    static @Nullable Object match(Arguments args) {
        LuaString subject = args.string(1);
        Matcher matcher = Matcher.anchorable(args.lua(), subject, args.string(2));
        return matcher.search(startOffset(args, subject)) ? matcher.capturesOrWhole() : null;
    }

    private static int startOffset(Arguments args, LuaString subject) {
        return Math.clamp(StringLibrary.absolute(args.integer(3, 1), subject) - 1, 0, subject.length());
    }

    private static boolean isLiteral(LuaString pattern) {
        for (int i = pattern.terminator(0) - 1; i >= 0; i--) {
            if (SPECIALS.indexOf(pattern.byteAt(i)) >= 0) {
                return false;
            }
        }
        return true;
    }

    private static int indexOf(LuaState lua, byte[] subject, byte[] wanted, int from) {
        for (int start = from; start <= subject.length - wanted.length; start++) {
            if (wanted.length == 0 || subject[start] == wanted[0]) {
                lua.spendOnBytes(wanted.length);
                if (Arrays.equals(subject, start, start + wanted.length, wanted, 0, wanted.length)) {
                    return start;
                }
            }
        }
        return -1;
    }

    static Object iterate(Arguments args) {
        Matcher matcher = Matcher.unanchored(args.lua(), args.string(1), args.string(2));
        return new NativeFunction(ignored -> matcher.searchNext() ? matcher.capturesOrWhole() : Values.none());
    }

    static Object substitute(Arguments args) {
        LuaString subject = args.string(1);
        Matcher matcher = Matcher.anchorable(args.lua(), subject, args.string(2));
        int limit = args.int32(4, subject.length() + 1);
        Object replacement = args.get(3);
        LuaString template = Values.toLuaString(replacement);
        args.check(
                template != null || replacement instanceof LuaFunction || replacement instanceof LuaTable,
                3,
                "string/function/table expected");
        Buffer output = new Buffer(args.lua());
        int copied = 0;
        int count = 0;
        for (; count < limit && matcher.searchNext(); count++) {
            output.add(subject.bytes(), copied, matcher.start());
            if (template != null) {
                args.lua().spendOnBytes(template.length());
                expand(template, matcher, output);
            } else {
                output.add(lookUp(args.lua(), replacement, matcher));
            }
            copied = matcher.end();
        }
        output.add(subject.bytes(), copied, subject.length());
        return Values.pack(output.toLuaString(), (double) count);
    }

    private static void expand(LuaString template, Matcher matcher, Buffer output) {
        int position = 0;
        while (position < template.length()) {
            int c = template.byteAt(position++);
            if (c != '%') {
                output.add(c);
                continue;
            }
            int escaped = position < template.length() ? template.byteAt(position++) : 0;
            if (Ascii.isDigit(escaped)) {
                output.add(escaped == '0' ? matcher.whole() : Values.describe(matcher.capture(escaped - '1')));
            } else {
                output.add(escaped);
            }
        }
    }

    private static LuaString lookUp(LuaState lua, @Nullable Object replacement, Matcher matcher) {
        Object value = replacement instanceof LuaTable
                ? Indexing.get(lua, Site.NATIVE, replacement, matcher.capture(0))
                : Values.first(lua.callBack(Site.NATIVE, replacement, matcher.capturesOrWhole()));
        LuaString text = Values.isTrue(value) ? Values.toLuaString(value) : matcher.whole();
        if (text == null) {
            throw lua.error("invalid replacement value (a " + Values.typeName(value) + ")");
        }
        return text;
    }
}
