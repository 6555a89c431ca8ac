package dev.cinnabar.lua;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cinnabar.lua.exec.Loader;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class LimitsTest {
    private static final List<String> LONG_RUNNING = List.of(
            "while true do end",
            "repeat until false",
            "local function f() return f() end f()",
            "while true do pcall(function() while true do end end) end",
            "xpcall(error, function() while true do end end)",
            "while true do coroutine.resume(coroutine.create(function() while true do end end)) end",
            "while true do load(function() return ' ' end) end",
            "string.find(('a'):rep(50), ('a*'):rep(50) .. 'b')",
            "string.find(('a'):rep(4000), ('a'):rep(4000) .. '.')",
            "string.gsub(('a'):rep(1000), '(x*)', ('%1'):rep(4000))",
            "table.insert({}, -2^31, 1)",
            "local t = {} for i = 1, 60 do t = {t, t} end cjson.encode(t)");

    @ParameterizedTest
    @EnumSource
    void theHookStopsAnyScript(Tier tier) {
        Loader loader = tier.open();
        AtomicInteger polls = new AtomicInteger();
        loader.lua().setHook(() -> {
            if (polls.incrementAndGet() % 5 == 0) {
                throw LuaError.uncatchable(LuaString.of("killed"));
            }
        });
        for (String source : LONG_RUNNING) {
            assertThatThrownBy(() -> Tier.run(loader, source), source).hasMessage("killed");
            assertThat(loader.lua().depth()).isZero();
        }
    }

    @Test
    void runawayMemoryIsAnError() {
        Loader loader = Tier.COMPILED.open();
        loader.lua().memory().setLimit(16 << 20);
        for (String source : List.of(
                "local s = 'x' while true do s = s .. s end",
                "local t while true do t = {t} end",
                "local t = {} for i = 1, 1e9 do t[i] = i end",
                "return ('x'):rep(2^30)",
                "local s = ('x'):rep(1e5) return s:gsub('.', s)")) {
            assertThatThrownBy(() -> Tier.run(loader, source), source).hasMessage("not enough memory");
        }
        assertThat(Tier.run(loader, "for i = 1, 100 do local s = ('x'):rep(1e6) end return 'garbage is free'"))
                .hasToString("garbage is free");
    }

    @Test
    void depthEndsInAnError() {
        Loader loader = Tier.INTERPRETED.open();
        for (String source : List.of(
                "return 1" + "+1".repeat(100_000),
                "return _G" + "._G".repeat(100_000),
                "return " + "{".repeat(100_000),
                "return (('a'):rep(1e5)):find(('a?'):rep(1e5))",
                "local c = cjson.new() c.decode_max_depth(1e9) c.decode(('['):rep(1e6))",
                "cmsgpack.unpack(('\\145'):rep(1e6))",
                "return setmetatable({}, {__index = function(t, k) return t[k] end}).x")) {
            assertThatThrownBy(() -> Tier.run(loader, source))
                    .isInstanceOf(LuaError.class)
                    .hasMessageMatching(".*(too complex|too many|stack overflow).*");
        }
    }

    @ParameterizedTest
    @EnumSource
    void hotCodeRunsCompiledUnlessItIsHuge(Tier tier) {
        assertThat(runsCompiled(tier, "")).isEqualTo(tier != Tier.INTERPRETED);
        assertThat(runsCompiled(tier, "local t = {} " + "t.x = t.y ".repeat(600)))
                .isFalse();
    }

    private static boolean runsCompiled(Tier tier, String padding) {
        AtomicBoolean compiled = new AtomicBoolean();
        NativeFunction probe = new NativeFunction(args -> {
            compiled.set(StackWalker.getInstance(StackWalker.Option.SHOW_HIDDEN_FRAMES)
                    .walk(frames ->
                            frames.anyMatch(frame -> frame.getClassName().contains("exec.Script/"))));
            return null;
        });
        Tier.run(tier.open(), "local probe = ... " + padding + "for i = 1, 5 do probe() end", probe);
        return compiled.get();
    }

    @Test
    void compiledClassesAreUnloaded() {
        Loader loader = Tier.COMPILED.open();
        long before = ManagementFactory.getClassLoadingMXBean().getUnloadedClassCount();
        for (int i = 0; i < 200; i++) {
            assertThat(Tier.run(loader, "return " + i)).isEqualTo((double) i);
        }
        System.gc();
        assertThat(ManagementFactory.getClassLoadingMXBean().getUnloadedClassCount() - before)
                .isGreaterThanOrEqualTo(200);
    }
}
