package dev.cinnabar.lua.exec;

import java.util.concurrent.Executor;

/**
 * When code is compiled to JVM bytecode, and where. The compiler may drop a task: it is offered again later.
 *
 * @param calls how often a function is interpreted first
 * @param loopTurns how often a loop turns in the interpreter before the running call moves to compiled code
 */
public record Tiering(int calls, int loopTurns, Executor compiler) {
    public static Tiering standard(Executor compiler) {
        return new Tiering(1000, 50_000, compiler);
    }
}
