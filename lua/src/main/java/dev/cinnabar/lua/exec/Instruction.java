package dev.cinnabar.lua.exec;

import dev.cinnabar.lua.Site;
import org.jspecify.annotations.Nullable;

/**
 * One step of register code. An operand from 0 up is a register; a negative one, {@code ~n}, is the prototype's constant
 * n. The fields that are not final are set during lowering and never change afterwards.
 */
final class Instruction {
    static final int NONE = -1;

    final Opcode opcode;
    final Site site;
    final int[] operands;
    int result = NONE;
    int target = NONE;
    boolean jumpIf;
    /** For a LOOP: the way into compiled code at its target. */
    @Nullable
    Entry entry;

    Instruction(Opcode opcode, Site site, int[] operands) {
        this.opcode = opcode;
        this.site = site;
        this.operands = operands;
    }

    boolean fallsThrough() {
        return opcode != Opcode.JUMP && opcode != Opcode.LOOP && opcode != Opcode.RETURN;
    }
}
