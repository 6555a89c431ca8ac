package dev.cinnabar.lua.exec;

import dev.cinnabar.lua.Arithmetic;
import dev.cinnabar.lua.Indexing;
import dev.cinnabar.lua.LuaState;
import dev.cinnabar.lua.LuaTable;
import dev.cinnabar.lua.Operators;
import dev.cinnabar.lua.Site;
import dev.cinnabar.lua.Values;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;

/**
 * A runtime method that compiled code calls for an instruction: the same that the interpreter calls, or an overload of
 * it for unboxed numbers. Its {@code inputs} are its receiver, if it has one, and its parameters. The state and the site
 * are passed wherever it asks for them, and the instruction's operands fill the other places in order.
 */
record Routine(Method method, List<Class<?>> inputs) {
    private static final Map<Opcode, List<Routine>> OVERLOADS =
            Arrays.stream(Opcode.values()).collect(Collectors.toUnmodifiableMap(opcode -> opcode, Routine::overloads));

    /** The overload that takes the most operands unboxed, given which of them are certain to be numbers. */
    static Routine select(Instruction instruction, IntPredicate isNumber) {
        for (Routine routine : OVERLOADS.getOrDefault(instruction.opcode, List.of())) {
            if (routine.accepts(instruction.operands, isNumber)) {
                return routine;
            }
        }
        throw new IllegalStateException("no routine for " + instruction.opcode);
    }

    static boolean isContext(Class<?> input) {
        return input == LuaState.class || input == Site.class;
    }

    boolean isStatic() {
        return Modifier.isStatic(method.getModifiers());
    }

    boolean givesNumber() {
        return method.getReturnType() == double.class;
    }

    private boolean accepts(int[] operands, IntPredicate isNumber) {
        int next = 0;
        for (Class<?> input : inputs) {
            if (input == double.class && !isNumber.test(operands[next])) {
                return false;
            }
            next += isContext(input) ? 0 : 1;
        }
        return true;
    }

    private static List<Routine> overloads(Opcode opcode) {
        return switch (opcode) {
            case MOVE, LIST, RETURN, JUMP -> List.of();
            case SPREAD -> named(Values.class, "spreadLast");
            case PICK -> named(Values.class, "pick");
            case NEW_CELL -> named(Cell.class, "of");
            case GET_CELL -> named(Cell.class, "get");
            case SET_CELL -> named(Cell.class, "set");
            case GET_GLOBAL -> named(Indexing.class, "getGlobal");
            case SET_GLOBAL -> named(Indexing.class, "setGlobal");
            case GET_FIELD -> named(Indexing.class, "get");
            case SET_FIELD -> named(Indexing.class, "set");
            case NEW_TABLE -> named(Tables.class, "sized");
            case SET_ELEMENTS -> named(LuaTable.class, "setElements");
            case ARG_TABLE -> named(Tables.class, "ofVarargs");
            case CLOSURE -> named(Closure.class, "of");
            case ADD -> named(Arithmetic.class, "add");
            case SUBTRACT -> named(Arithmetic.class, "subtract");
            case MULTIPLY -> named(Arithmetic.class, "multiply");
            case DIVIDE -> named(Arithmetic.class, "divide");
            case MODULO -> named(Arithmetic.class, "modulo");
            case POWER -> named(Arithmetic.class, "power");
            case NEGATE -> named(Arithmetic.class, "negate");
            case NOT -> named(Operators.class, "not");
            case LENGTH -> named(Operators.class, "length");
            case CONCAT -> named(Operators.class, "concat");
            case LOOP_BOUND -> named(Arithmetic.class, "loopBound");
            case CALL -> named(LuaState.class, "call");
            case TAIL_CALL -> named(Transfer.class, "orCall");
            case ITERATE -> named(LuaState.class, "callBack");
            case LOOP -> named(LuaState.class, "step");
            case IS_TRUE -> named(Values.class, "isTrue");
            case EQUAL -> named(Operators.class, "equal");
            case LESS -> named(Operators.class, "less");
            case LESS_OR_EQUAL -> named(Operators.class, "lessOrEqual");
            case IN_RANGE -> named(Arithmetic.class, "inRange");
        };
    }

    private static List<Routine> named(Class<?> owner, String name) {
        return Arrays.stream(owner.getDeclaredMethods())
                .filter(method -> method.getName().equals(name))
                .map(Routine::of)
                .sorted(Comparator.comparingInt(routine -> -Collections.frequency(routine.inputs(), double.class)))
                .toList();
    }

    private static Routine of(Method method) {
        List<Class<?>> inputs = new ArrayList<>(List.of(method.getParameterTypes()));
        if (!Modifier.isStatic(method.getModifiers())) {
            inputs.addFirst(method.getDeclaringClass());
        }
        return new Routine(method, List.copyOf(inputs));
    }
}
