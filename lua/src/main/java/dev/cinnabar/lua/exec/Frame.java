package dev.cinnabar.lua.exec;

import static java.util.Objects.requireNonNull;

import dev.cinnabar.lua.Arithmetic;
import dev.cinnabar.lua.Indexing;
import dev.cinnabar.lua.LuaState;
import dev.cinnabar.lua.LuaTable;
import dev.cinnabar.lua.Operators;
import dev.cinnabar.lua.Values;
import org.jspecify.annotations.Nullable;

/** One interpreted call of a Lua function. */
final class Frame {
    /** A coroutine has stopped in this frame, handing out a pack. */
    record Yield(Frame frame, Object values) {}

    final @Nullable Frame caller;
    private final Closure closure;
    private final Instruction[] code;
    private final @Nullable Object[] constants;
    private final @Nullable Object[] registers;
    private int position;

    Frame(LuaState lua, Closure closure, @Nullable Object[] arguments, @Nullable Frame caller) {
        this.closure = closure;
        this.caller = caller;
        Prototype prototype = closure.prototype;
        Prototype.Layout layout = prototype.layout;
        code = prototype.code;
        constants = prototype.constants;
        lua.spend(code.length / 64);
        registers = new Object[prototype.registers];
        System.arraycopy(arguments, 0, registers, 0, Math.min(arguments.length, layout.parameters()));
        System.arraycopy(closure.upvalues, 0, registers, layout.parameters(), layout.upvalues());
        if (layout.variadic()) {
            registers[layout.varargsRegister()] = Values.rest(arguments, layout.parameters());
        }
    }

    /** Whether the frame stopped for a call and expects its results. */
    boolean isCalling() {
        return code[position - 1].opcode == Opcode.CALL;
    }

    /** Takes the results of the call, or the yield, that the frame stopped for. */
    Frame receive(@Nullable Object pack) {
        registers[code[position - 1].result] = pack;
        return this;
    }

    /** Runs until the function returns (a pack), calls a Lua function (a {@link Transfer}) or yields. */
    @Nullable
    Object run(LuaState lua, boolean yieldable) {
        while (true) {
            Instruction step = code[position++];
            switch (step.opcode) {
                case RETURN -> {
                    return value(step, 0);
                }
                case CALL, TAIL_CALL -> {
                    if (yieldable && Coroutine.YIELD.equals(value(step, 0))) {
                        return new Yield(this, array(step, 1));
                    }
                    Object outcome = Transfer.orCall(lua, step.site, value(step, 0), array(step, 1));
                    if (outcome instanceof Transfer) {
                        return outcome;
                    }
                    registers[step.result] = outcome;
                }
                case LOOP -> {
                    lua.step(step.site);
                    CompiledCode compiled = closure.compiledAt(requireNonNull(step.entry), lua, yieldable);
                    if (compiled != null) {
                        return compiled.run(lua, closure.upvalues, registers);
                    }
                    position = step.target;
                }
                case JUMP -> position = step.target;
                case IS_TRUE, EQUAL, LESS, LESS_OR_EQUAL, IN_RANGE ->
                    position = test(lua, step) == step.jumpIf ? step.target : position;
                case SET_CELL, SET_GLOBAL, SET_FIELD, SET_ELEMENTS -> store(lua, step);
                default -> registers[step.result] = compute(lua, step);
            }
        }
    }

    private boolean test(LuaState lua, Instruction step) {
        Object first = value(step, 0);
        return switch (step.opcode) {
            case EQUAL -> Operators.equal(lua, step.site, first, value(step, 1));
            case LESS -> Operators.less(lua, step.site, first, value(step, 1));
            case LESS_OR_EQUAL -> Operators.lessOrEqual(lua, step.site, first, value(step, 1));
            case IN_RANGE -> Arithmetic.inRange(number(step, 0), number(step, 1), number(step, 2));
            default -> Values.isTrue(first);
        };
    }

    private void store(LuaState lua, Instruction step) {
        switch (step.opcode) {
            case SET_CELL -> ((Cell) present(step, 0)).set(value(step, 1));
            case SET_GLOBAL -> Indexing.setGlobal(lua, step.site, value(step, 0), value(step, 1));
            case SET_ELEMENTS -> ((LuaTable) present(step, 0)).setElements(integer(step, 1), array(step, 2));
            default -> Indexing.set(lua, step.site, value(step, 0), value(step, 1), value(step, 2));
        }
    }

    private @Nullable Object compute(LuaState lua, Instruction step) {
        return switch (step.opcode) {
            case MOVE -> value(step, 0);
            case LIST -> list(step);
            case SPREAD -> Values.spreadLast(array(step, 0));
            case PICK -> Values.pick(value(step, 0), integer(step, 1));
            case NEW_CELL -> Cell.of(value(step, 0));
            case GET_CELL -> ((Cell) present(step, 0)).get();
            case GET_GLOBAL -> Indexing.getGlobal(lua, step.site, value(step, 0));
            case GET_FIELD -> Indexing.get(lua, step.site, value(step, 0), value(step, 1));
            case NEW_TABLE -> Tables.sized(integer(step, 0), integer(step, 1));
            case ARG_TABLE -> Tables.ofVarargs(array(step, 0));
            case CLOSURE -> Closure.of((Prototype) present(step, 0), array(step, 1));
            case ADD -> Arithmetic.add(lua, step.site, value(step, 0), value(step, 1));
            case SUBTRACT -> Arithmetic.subtract(lua, step.site, value(step, 0), value(step, 1));
            case MULTIPLY -> Arithmetic.multiply(lua, step.site, value(step, 0), value(step, 1));
            case DIVIDE -> Arithmetic.divide(lua, step.site, value(step, 0), value(step, 1));
            case MODULO -> Arithmetic.modulo(lua, step.site, value(step, 0), value(step, 1));
            case POWER -> Arithmetic.power(lua, step.site, value(step, 0), value(step, 1));
            case NEGATE -> Arithmetic.negate(lua, step.site, value(step, 0));
            case NOT -> Operators.not(value(step, 0));
            case LENGTH -> Operators.length(step.site, value(step, 0));
            case CONCAT -> Operators.concat(lua, step.site, array(step, 0));
            case LOOP_BOUND -> Arithmetic.loopBound(step.site, value(step, 0), integer(step, 1));
            case ITERATE -> lua.callBack(step.site, value(step, 0), array(step, 1));
            default -> throw new IllegalStateException(step.opcode + " has no result");
        };
    }

    private @Nullable Object[] list(Instruction step) {
        @Nullable Object[] values = new Object[step.operands.length];
        for (int i = 0; i < values.length; i++) {
            values[i] = value(step, i);
        }
        return values;
    }

    private @Nullable Object value(Instruction step, int index) {
        int operand = step.operands[index];
        return operand >= 0 ? registers[operand] : constants[~operand];
    }

    private Object present(Instruction step, int index) {
        return requireNonNull(value(step, index));
    }

    private @Nullable Object[] array(Instruction step, int index) {
        return (Object[]) present(step, index);
    }

    private double number(Instruction step, int index) {
        return (Double) present(step, index);
    }

    private int integer(Instruction step, int index) {
        return (Integer) present(step, index);
    }
}
