package dev.cinnabar.lua;

import dev.cinnabar.lua.exec.Loader;
import dev.cinnabar.lua.exec.Tiering;
import dev.cinnabar.lua.library.Sandbox;

/** The ways a script can run. */
enum Tier {
    INTERPRETED(Integer.MAX_VALUE, Integer.MAX_VALUE),
    COMPILED(0, Integer.MAX_VALUE),
    COMPILED_AT_LOOPS(Integer.MAX_VALUE, 1);

    private final int calls;
    private final int loopTurns;

    Tier(int calls, int loopTurns) {
        this.calls = calls;
        this.loopTurns = loopTurns;
    }

    /** A sealed sandbox with a global ARGV. */
    Loader open() {
        Loader loader = new Loader(new LuaState(), new Tiering(calls, loopTurns, Runnable::run));
        Sandbox.open(loader);
        LuaTable argv = new LuaTable();
        loader.lua().globals().define("ARGV", argv);
        Sandbox.seal(loader.lua().globals());
        argv.setReadOnly(false);
        return loader;
    }

    static Object run(Loader loader, String source, Object... arguments) {
        return Values.first(loader.lua().run(loader.load(LuaString.of(source).bytes(), "=test"), arguments));
    }
}
