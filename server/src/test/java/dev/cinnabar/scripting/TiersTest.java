package dev.cinnabar.scripting;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.lua.LuaState;
import dev.cinnabar.lua.LuaString;
import dev.cinnabar.lua.Values;
import dev.cinnabar.lua.exec.Loader;
import dev.cinnabar.lua.exec.Tiering;
import dev.cinnabar.lua.library.Sandbox;
import org.junit.jupiter.api.Test;

/** A server compiles only what is hot, so this forces each tier on the programs that are compared with Redis. */
class TiersTest {
    private static final int NEVER = Integer.MAX_VALUE;

    @Test
    void compiledCodeAgreesWithTheInterpreter() {
        for (long seed = 0; seed < 100; seed++) {
            String program = Programs.generate(seed);
            String interpreted = run(program, NEVER, NEVER);
            assertThat(run(program, 0, NEVER)).as("seed %s", seed).isEqualTo(interpreted);
            assertThat(run(program, NEVER, 1))
                    .as("seed %s, entered at loops", seed)
                    .isEqualTo(interpreted);
        }
    }

    private static String run(String program, int calls, int loopTurns) {
        Loader loader = new Loader(new LuaState(), new Tiering(calls, loopTurns, Runnable::run));
        Sandbox.open(loader);
        return Values.first(loader.lua().run(loader.load(LuaString.of(program).bytes(), "@user_script")))
                .toString();
    }
}
