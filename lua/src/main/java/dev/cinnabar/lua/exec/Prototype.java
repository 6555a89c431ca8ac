package dev.cinnabar.lua.exec;

import org.jspecify.annotations.Nullable;

/**
 * The code of a Lua function. Its registers start with the parameters, then the cells of its upvalues, then, if it takes
 * them, the array of extra arguments. The rest hold locals and temporaries, and are always written before being read.
 */
final class Prototype {
    record Layout(int parameters, int upvalues, boolean variadic) {
        int varargsRegister() {
            return parameters + upvalues;
        }
    }

    final Layout layout;
    final int registers;
    final Instruction[] code;
    final @Nullable Object[] constants;
    final Entry entry;

    Prototype(Layout layout, int registers, Instruction[] code, @Nullable Object[] constants, Tiering tiering) {
        this.layout = layout;
        this.registers = registers;
        this.code = code;
        this.constants = constants;
        entry = new Entry(Entry.START, tiering.calls(), tiering.compiler());
        for (Instruction instruction : code) {
            if (instruction.opcode == Opcode.LOOP) {
                instruction.entry = new Entry(instruction.target, tiering.loopTurns(), tiering.compiler());
            }
        }
    }
}
