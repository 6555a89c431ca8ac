package dev.cinnabar.lua.exec;

import static java.util.Objects.requireNonNull;

import dev.cinnabar.lua.LuaError;
import dev.cinnabar.lua.Name;
import dev.cinnabar.lua.Site;
import dev.cinnabar.lua.syntax.Variable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Collects the instructions and constants of one function, and hands out its registers like a stack. */
final class Assembler {
    /** The parser bounds nesting, but not chains such as {@code a + b + c}, which deepen the tree too. */
    private static final int MAX_TREE_DEPTH = 5000;

    /** A place ahead that jumps lead to. */
    static final class Label {
        private final List<Instruction> jumps = new ArrayList<>(2);
    }

    private final String chunkName;
    private final Tiering tiering;
    private final List<Instruction> code = new ArrayList<>();
    private final List<@Nullable Object> constants = new ArrayList<>();
    private final Map<Variable, Integer> homes = new HashMap<>();
    private int treeDepth;
    private int top;
    private int registers;

    Assembler(String chunkName, Tiering tiering, int treeDepth) {
        this.chunkName = chunkName;
        this.tiering = tiering;
        this.treeDepth = treeDepth;
    }

    Assembler forInnerFunction() {
        return new Assembler(chunkName, tiering, treeDepth);
    }

    Prototype build(Prototype.Layout layout) {
        return new Prototype(layout, registers, code.toArray(new Instruction[0]), constants.toArray(), tiering);
    }

    void descend() {
        if (++treeDepth > MAX_TREE_DEPTH) {
            throw new LuaError(site(1).prefix() + "function or expression too complex");
        }
    }

    void ascend() {
        treeDepth--;
    }

    Site site(int line, @Nullable Name... operands) {
        return new Site(chunkName, line, operands);
    }

    int constant(@Nullable Object value) {
        constants.add(value);
        return ~(constants.size() - 1);
    }

    /** The first free register. */
    int top() {
        return top;
    }

    void freeFrom(int register) {
        top = register;
    }

    int allocate() {
        registers = Math.max(registers, top + 1);
        return top++;
    }

    /** A captured variable's register holds its cell. */
    void bind(Variable variable, int register) {
        homes.put(variable, register);
    }

    int home(Variable variable) {
        return requireNonNull(homes.get(variable));
    }

    Instruction emit(Opcode opcode, Site site, int... operands) {
        Instruction instruction = new Instruction(opcode, site, operands);
        code.add(instruction);
        return instruction;
    }

    /** Emits an instruction that cannot fail. */
    Instruction emit(Opcode opcode, int... operands) {
        return emit(opcode, Site.NATIVE, operands);
    }

    /** Makes the register the instruction's result, and frees all above it. */
    int resultIn(int register, Instruction instruction) {
        freeFrom(register);
        instruction.result = allocate();
        return register;
    }

    void jump(Instruction instruction, boolean jumpIf, Label label) {
        instruction.jumpIf = jumpIf;
        label.jumps.add(instruction);
    }

    void jump(Label label) {
        jump(emit(Opcode.JUMP), true, label);
    }

    void place(Label label) {
        for (Instruction jump : label.jumps) {
            jump.target = position();
        }
    }

    int position() {
        return code.size();
    }
}
