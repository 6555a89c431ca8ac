package dev.cinnabar.lua.library;

import dev.cinnabar.lua.Ascii;
import dev.cinnabar.lua.LuaState;
import dev.cinnabar.lua.LuaString;
import dev.cinnabar.lua.Values;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Matches a Lua pattern against one subject, by backtracking. It reads the pattern as it goes, since a malformed part is
 * an error only once it is reached. Throughout, {@code at} indexes the subject and {@code item} the pattern. Every
 * attempt burns fuel, so a pattern that takes exponential time can be interrupted.
 */
final class Matcher {
    private static final int FAILED = -1;
    private static final int MAX_CAPTURES = 32;
    private static final int MAX_DEPTH = 5000;
    private static final int[] NO_BOUNDS = {};

    /** In place of a capture's end: its ")" has not been reached. */
    private static final int OPEN = -1;
    /** In place of a capture's end: it is "()", which captures a position. */
    private static final int POSITION = -2;

    private final LuaState lua;
    private final LuaString subject;
    private final Pattern pattern;
    private final boolean anchored;
    /** An attempt may read the whole pattern. */
    private final int attemptCost;
    /** The start and the end of each capture. */
    private int[] bounds = NO_BOUNDS;

    private int captureCount;
    private int depth;
    private int start;
    private int end;
    private int nextStart;

    private Matcher(LuaState lua, LuaString subject, LuaString pattern, boolean anchored) {
        this.lua = lua;
        this.subject = subject;
        this.pattern = new Pattern(lua, pattern);
        this.anchored = anchored;
        attemptCost = 1 + pattern.length() / LuaState.BYTES_PER_UNIT;
    }

    static Matcher anchorable(LuaState lua, LuaString subject, LuaString pattern) {
        return new Matcher(lua, subject, pattern, pattern.length() > 0 && pattern.byteAt(0) == '^');
    }

    /** For {@code gmatch}, where a leading "^" is an ordinary character. */
    static Matcher unanchored(LuaState lua, LuaString subject, LuaString pattern) {
        return new Matcher(lua, subject, pattern, false);
    }

    boolean search(int from) {
        for (start = from; start <= (anchored ? from : subject.length()); start++) {
            captureCount = 0;
            depth = 0;
            end = attempt(start, anchored ? 1 : 0);
            if (end != FAILED) {
                return true;
            }
        }
        return false;
    }

    /** Finds the match after the previous one. An anchored pattern has only one. */
    boolean searchNext() {
        if (nextStart > subject.length() || !search(nextStart)) {
            return false;
        }
        nextStart = anchored ? Integer.MAX_VALUE : Math.max(end, start + 1);
        return true;
    }

    int start() {
        return start;
    }

    int end() {
        return end;
    }

    LuaString whole() {
        return subject.substring(start, end);
    }

    /** A capture, counted from 0. If the pattern has none, the whole match is the first. */
    Object capture(int index) {
        if (index >= captureCount) {
            if (index > 0) {
                throw lua.error("invalid capture index");
            }
            return whole();
        }
        int from = bounds[2 * index];
        int to = bounds[2 * index + 1];
        if (to == OPEN) {
            throw lua.error("unfinished capture");
        } else if (to == POSITION) {
            return from + 1.0;
        }
        lua.spendOnBytes(to - from);
        return subject.substring(from, to);
    }

    @Nullable
    Object[] captures() {
        @Nullable Object[] captures = new Object[captureCount];
        for (int i = 0; i < captureCount; i++) {
            captures[i] = capture(i);
        }
        return captures;
    }

    @Nullable
    Object[] capturesOrWhole() {
        return captureCount == 0 ? Values.pack(whole()) : captures();
    }

    /** Matches the rest of the pattern, and returns where the match ends. */
    private int attempt(int at, int item) {
        lua.spend(attemptCost);
        if (++depth > MAX_DEPTH) {
            throw lua.error("pattern too complex");
        }
        int result = matchSequence(at, item);
        depth--;
        return result;
    }

    /** Walks over the items that leave no choice, and hands the rest to the first that does. */
    private int matchSequence(int firstAt, int firstItem) {
        int at = firstAt;
        int item = firstItem;
        while (at != FAILED && pattern.at(item) != 0) {
            int symbol = pattern.at(item);
            int escaped = symbol == '%' ? pattern.at(item + 1) : 0;
            if (symbol == '(' || symbol == ')') {
                return symbol == '(' ? openCapture(at, item + 1) : closeCapture(at, item + 1);
            } else if (symbol == '$' && pattern.at(item + 1) == 0) {
                return at == subject.length() ? at : FAILED;
            } else if (escaped == 'b') {
                at = matchBalanced(at, item + 2);
                item += 4;
            } else if (escaped == 'f') {
                at = matchFrontier(at, item + 2);
                item = pattern.endOfClass(item + 2);
            } else if (Ascii.isDigit(escaped)) {
                at = matchCaptured(at, escaped - '1');
                item += 2;
            } else {
                int next = pattern.endOfClass(item);
                if (Pattern.isQuantifier(pattern.at(next))) {
                    return matchRepeated(at, item, next);
                }
                at = accepts(at, item, next) ? at + 1 : FAILED;
                item = next;
            }
        }
        return at;
    }

    private boolean accepts(int at, int item, int itemEnd) {
        return at < subject.length() && pattern.accepts(item, itemEnd, subject.byteAt(at));
    }

    private int matchRepeated(int at, int item, int quantifier) {
        int kind = pattern.at(quantifier);
        if (kind == '-') {
            return matchFewest(at, item, quantifier);
        }
        int most = 0;
        while ((kind != '?' || most == 0) && accepts(at + most, item, quantifier)) {
            most++;
        }
        lua.spendOnBytes(most);
        for (int count = most; count >= (kind == '+' ? 1 : 0); count--) {
            int result = attempt(at + count, quantifier + 1);
            if (result != FAILED) {
                return result;
            }
        }
        return FAILED;
    }

    private int matchFewest(int from, int item, int quantifier) {
        for (int at = from; ; at++) {
            int result = attempt(at, quantifier + 1);
            if (result != FAILED || !accepts(at, item, quantifier)) {
                return result;
            }
        }
    }

    private int openCapture(int at, int item) {
        if (captureCount == MAX_CAPTURES) {
            throw lua.error("too many captures");
        } else if (bounds.length == 2 * captureCount) {
            bounds = Arrays.copyOf(bounds, bounds.length + 8);
        }
        boolean position = pattern.at(item) == ')';
        bounds[2 * captureCount] = at;
        bounds[2 * captureCount + 1] = position ? POSITION : OPEN;
        captureCount++;
        int result = attempt(at, position ? item + 1 : item);
        if (result == FAILED) {
            captureCount--;
        }
        return result;
    }

    private int closeCapture(int at, int item) {
        int slot = 2 * captureCount - 1;
        while (slot > 0 && bounds[slot] != OPEN) {
            slot -= 2;
        }
        if (slot < 0) {
            throw lua.error("invalid pattern capture");
        }
        bounds[slot] = at;
        int result = attempt(at, item);
        if (result == FAILED) {
            bounds[slot] = OPEN;
        }
        return result;
    }

    private int matchCaptured(int at, int index) {
        if (index < 0 || index >= captureCount || bounds[2 * index + 1] == OPEN) {
            throw lua.error("invalid capture index");
        }
        int from = bounds[2 * index];
        int length = bounds[2 * index + 1] - from;
        if (length < 0 || length > subject.length() - at) {
            return FAILED;
        }
        lua.spendOnBytes(length);
        byte[] bytes = subject.bytes();
        return Arrays.equals(bytes, from, from + length, bytes, at, at + length) ? at + length : FAILED;
    }

    private int matchBalanced(int from, int item) {
        int opener = pattern.at(item);
        int closer = pattern.at(item + 1);
        if (opener == 0 || closer == 0) {
            throw lua.error("unbalanced pattern");
        } else if (byteOrZero(from) != opener) {
            return FAILED;
        }
        int open = 1;
        int at = from + 1;
        for (; open > 0 && at < subject.length(); at++) {
            open += subject.byteAt(at) == closer ? -1 : subject.byteAt(at) == opener ? 1 : 0;
        }
        lua.spendOnBytes(at - from);
        return open == 0 ? at : FAILED;
    }

    private int matchFrontier(int at, int item) {
        if (pattern.at(item) != '[') {
            throw lua.error("missing '[' after '%f' in pattern");
        }
        int itemEnd = pattern.endOfClass(item);
        boolean entering =
                !pattern.accepts(item, itemEnd, byteOrZero(at - 1)) && pattern.accepts(item, itemEnd, byteOrZero(at));
        return entering ? at : FAILED;
    }

    private int byteOrZero(int at) {
        return at >= 0 && at < subject.length() ? subject.byteAt(at) : 0;
    }
}
