package dev.cinnabar.scripting;

import static java.util.stream.Collectors.joining;

import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Writes random Lua programs that always end, and that return a string: a trace of their values and errors. The
 * variables a and b mostly hold numbers, s a string and t a table, so most statements succeed.
 */
final class Programs {
    private static final String PROLOGUE = """
            local out = {}
            local function text(v)
              local kind = type(v)
              if kind == 'number' then return v ~= v and 'NaN' or string.format('%.17g', v + 0) end
              return (kind == 'string' or kind == 'boolean') and tostring(v):sub(1, 99) or kind
            end
            local function log(...)
              for i = 1, select('#', ...) do out[#out + 1] = text((select(i, ...))) end
              return ...
            end
            local function dump(t) log(#t) for k, v in pairs(t) do log(k, v) end end
            local events = {}
            for _, e in ipairs{'add', 'mul', 'unm', 'concat', 'call', 'index', 'newindex'} do
              events['__' .. e] = function(x, y) log(e, x, y) return 7 end
            end
            local magic = setmetatable({}, events)
            """;

    private final Random random;
    private int depth;

    private Programs(long seed) {
        random = new Random(seed);
    }

    static String generate(long seed) {
        Programs programs = new Programs(seed);
        return PROLOGUE + repeat(4, "\n", programs::protectedFunction) + "\nreturn table.concat(out, ' ')";
    }

    private static String repeat(int count, String separator, Supplier<String> part) {
        return IntStream.range(0, count).mapToObj(_ -> part.get()).collect(joining(separator));
    }

    private String protectedFunction() {
        return "log(pcall(function(x, ...)\nlocal a, b, s, t = 3, 4.5, 'ab12', {1, 2, k = 3}\n"
                + repeat(6, "\n", this::statement) + "\ndump(t) return a, b, s, x end, 1, 2, nil, 'z'))";
    }

    /** Picks a template, and fills in its capitals: a Number, a String, Any value, a Condition, a List, a Block. */
    private String expand(int simple, String... templates) {
        String template = templates[random.nextInt(depth > 4 ? simple : templates.length)];
        depth++;
        StringBuilder code = new StringBuilder();
        for (int i = 0; i < template.length(); i++) {
            char c = template.charAt(i);
            code.append(
                    switch (c) {
                        case 'N' -> random.nextInt(150) == 0 ? any() : number();
                        case 'S' -> random.nextInt(150) == 0 ? "x" : string();
                        case 'A' -> any();
                        case 'C' -> condition();
                        case 'L' -> repeat(1 + random.nextInt(4), ", ", this::any);
                        case 'B' -> "\n" + repeat(1 + random.nextInt(3), "\n", this::statement) + "\n";
                        default -> String.valueOf(c);
                    });
        }
        depth--;
        return code.toString();
    }

    private String number() {
        return expand(
                8,
                "a",
                "b",
                "a",
                "1",
                "2",
                "7",
                "0.25",
                "#t",
                "N + N",
                "N - N",
                "N * N",
                "(N) / 4",
                "(N) % 5",
                "- a",
                "(N)",
                "#(S)",
                "math.floor(N)",
                "math.max(N, N)",
                "(C and N or N)",
                "magic * b",
                "a + '5'",
                "log(N)",
                "select('#', L)",
                "(function(p) a = a + 1 return p end)(N)",
                "bit.band(N, 255)",
                "(t.k or 1)");
    }

    private String string() {
        return expand(
                4,
                "s",
                "'x'",
                "'10'",
                "''",
                "S .. S",
                "S .. text(N)",
                "(S):upper()",
                "(S):sub(-3)",
                "type(A)",
                "(S):rep(2)",
                "((S):gsub('%d', '<%0>'))",
                "text(A)",
                "((S):match('%a+') or '')");
    }

    private String condition() {
        return expand(
                3,
                "x",
                "a < b",
                "t[2]",
                "N <= N",
                "N > N",
                "S >= S",
                "(A) == (A)",
                "(A) ~= (A)",
                "not (C)",
                "C and C",
                "(C or C)");
    }

    private String any() {
        return expand(
                6,
                "nil",
                "true",
                "x",
                "a",
                "s",
                "t[1]",
                "N",
                "S",
                "C",
                "t[N]",
                "{L}",
                "{k = A, L}",
                "select(2, 1, L)",
                "unpack(t, 1, 3)",
                "magic(A)",
                "magic.field",
                "s .. magic",
                "(log(L))",
                "(A) or A",
                "(A) and A",
                "(function(...) return ... end)(L)");
    }

    private String statement() {
        return expand(
                12,
                "a = N",
                "b = N",
                "s = (S):sub(1, 20)",
                "x = A",
                "log(L)",
                "t[#t + 1] = A",
                "t[text(S)] = N",
                "t[math.floor(N) % 12] = A",
                "a, b, x = N, a, L",
                "t[1], x, t[2] = L",
                "table.insert(t, N)",
                "log(table.remove(t))",
                "local a, x = N, L",
                "local b = N",
                "t = {L}",
                "magic[S] = A",
                "do B end",
                "if C then B end",
                "if C then B elseif C then B else B end",
                "for a = 1, 3 do B end",
                "for b = 2, 1, -0.5 do B if C then break end end",
                "for _, x in ipairs{L} do B end",
                "do local n = 0 while n < 3 and (C) do n = n + 1 B end end",
                "do local n = 0 repeat n = n + 1 local stop = n > 2 B until stop end",
                "do local function f(a, ...) B return A, ... end log(f(N, L)) end",
                "do local fs = {} for a = 1, 2 do fs[a] = function() a = a + b return a end B end log(fs[1](), fs[2]()) end",
                "log(pcall(function() B error(A) end))",
                "do local c = coroutine.wrap(function(x) B x = coroutine.yield(L) B return x end) log(c(A)) log(c(A)) end");
    }
}
