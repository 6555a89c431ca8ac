package dev.cinnabar.lua.exec;

import dev.cinnabar.lua.LuaState;
import org.jspecify.annotations.Nullable;

/**
 * Passes control between frames. Frames are linked on the heap, so deep recursion takes no Java stack, and a coroutine
 * is suspended just by keeping its top frame.
 */
final class Interpreter {
    private Interpreter() {}

    /**
     * Goes on from a frame, or from a tail call that the outermost function made, until that function returns a pack.
     * If the frames are a coroutine's own ({@code yieldable}), it may stop earlier with a {@link Frame.Yield}.
     */
    static @Nullable Object finish(LuaState lua, Object first, boolean yieldable) {
        Object next = first;
        Frame caller = null;
        while (true) {
            if (next instanceof Frame frame) {
                next = frame.run(lua, yieldable);
                caller = frame.caller;
                if (next instanceof Transfer call && frame.isCalling()) {
                    lua.step(call.site);
                    lua.stack().push(call.site);
                    caller = frame;
                    next = call.callee.start(lua, call.arguments, caller, yieldable);
                }
            } else if (next instanceof Transfer tailCall) {
                lua.step(tailCall.site);
                lua.stack().noteTailCall();
                next = tailCall.callee.start(lua, tailCall.arguments, caller, yieldable);
            } else if (caller == null || next instanceof Frame.Yield) {
                return next;
            } else {
                lua.stack().pop();
                next = caller.receive(next);
            }
        }
    }
}
