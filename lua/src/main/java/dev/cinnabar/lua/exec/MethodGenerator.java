package dev.cinnabar.lua.exec;

import static dev.cinnabar.lua.exec.ClassGenerator.describe;
import static java.lang.constant.ConstantDescs.CD_Double;
import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_double;
import static java.lang.constant.ConstantDescs.CD_int;

import dev.cinnabar.lua.LuaState;
import dev.cinnabar.lua.Site;
import dev.cinnabar.lua.Values;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.BitSet;

/**
 * Translates register code into the body of {@link CompiledCode#run}. Each register has two JVM locals, an Object and a
 * double, and {@link NumberAnalysis} says which is current. A number is boxed on a path that leads to where the register
 * may hold something else.
 */
final class MethodGenerator {
    private static final int LUA = 1;
    private static final int UPVALUES = 2;
    private static final int VALUES = 3;
    private static final int FIRST_REGISTER = 4;
    private static final ClassDesc ARRAY = CD_Object.arrayType();

    private final ClassGenerator owner;
    private final CodeBuilder code;
    private final Prototype prototype;
    private final NumberAnalysis analysis;
    private final Label[] labels;
    private int position;

    MethodGenerator(ClassGenerator owner, CodeBuilder code, Prototype prototype) {
        this.owner = owner;
        this.code = code;
        this.prototype = prototype;
        analysis = new NumberAnalysis(prototype);
        labels = new Label[prototype.code.length];
        Arrays.setAll(labels, index -> code.newLabel());
    }

    void generate(int entry) {
        if (entry == Entry.START) {
            takeArguments();
        } else {
            takeRegisters(entry);
        }
        for (position = 0; position < labels.length; position++) {
            if (analysis.isReachable(position)) {
                code.labelBinding(labels[position]);
                translate(prototype.code[position]);
            }
        }
    }

    private static int objectSlot(int register) {
        return FIRST_REGISTER + register * 3;
    }

    private static int numberSlot(int register) {
        return objectSlot(register) + 1;
    }

    private void takeArguments() {
        Prototype.Layout layout = prototype.layout;
        for (int i = 0; i < layout.parameters(); i++) {
            code.aload(VALUES).loadConstant(i);
            code.invokestatic(describe(Values.class), "pick", MethodTypeDesc.of(CD_Object, CD_Object, CD_int));
            code.astore(objectSlot(i));
        }
        for (int i = 0; i < layout.upvalues(); i++) {
            code.aload(UPVALUES).loadConstant(i).aaload().astore(objectSlot(layout.parameters() + i));
        }
        if (layout.variadic()) {
            code.aload(VALUES).loadConstant(layout.parameters());
            code.invokestatic(describe(Values.class), "rest", MethodTypeDesc.of(ARRAY, ARRAY, CD_int));
            code.astore(objectSlot(layout.varargsRegister()));
        }
    }

    private void takeRegisters(int entry) {
        for (int register = 0; register < prototype.registers; register++) {
            code.aload(VALUES).loadConstant(register).aaload();
            if (analysis.before(entry).get(register)) {
                code.checkcast(CD_Double).invokevirtual(CD_Double, "doubleValue", MethodTypeDesc.of(CD_double));
                code.dstore(numberSlot(register));
            } else {
                code.astore(objectSlot(register));
            }
        }
        code.goto_(labels[entry]);
    }

    private void translate(Instruction instruction) {
        switch (instruction.opcode) {
            case MOVE -> load(instruction.operands[0], analysis.givesNumber(position) ? double.class : Object.class);
            case LIST -> list(instruction.operands);
            case RETURN -> {
                load(instruction.operands[0], Object.class);
                code.areturn();
            }
            case JUMP -> {}
            default -> invoke(analysis.routine(position), instruction);
        }
        if (instruction.result != Instruction.NONE) {
            store(instruction.result);
        }
        if (instruction.target != Instruction.NONE) {
            jump(instruction);
        }
        if (instruction.fallsThrough()) {
            boxFor(position + 1);
        }
    }

    private void store(int register) {
        if (analysis.givesNumber(position)) {
            code.dstore(numberSlot(register));
        } else {
            code.astore(objectSlot(register));
        }
    }

    private void jump(Instruction instruction) {
        Label stay = code.newLabel();
        if (instruction.fallsThrough() && instruction.jumpIf) {
            code.ifeq(stay);
        } else if (instruction.fallsThrough()) {
            code.ifne(stay);
        }
        boxFor(instruction.target);
        code.goto_(labels[instruction.target]).labelBinding(stay);
    }

    /** Many of these boxes are for temporaries that are never read again; the JIT drops those. */
    private void boxFor(int successor) {
        BitSet lost = analysis.after(position);
        lost.andNot(analysis.before(successor));
        lost.stream().forEach(register -> {
            loadBoxed(register);
            code.astore(objectSlot(register));
        });
    }

    private void loadBoxed(int register) {
        code.dload(numberSlot(register)).invokestatic(CD_Double, "valueOf", MethodTypeDesc.of(CD_Double, CD_double));
    }

    private void list(int[] operands) {
        code.loadConstant(operands.length).anewarray(CD_Object);
        for (int i = 0; i < operands.length; i++) {
            code.dup().loadConstant(i);
            load(operands[i], Object.class);
            code.aastore();
        }
    }

    private void invoke(Routine routine, Instruction instruction) {
        int next = 0;
        for (Class<?> input : routine.inputs()) {
            if (input == LuaState.class) {
                code.aload(LUA);
            } else if (input == Site.class) {
                owner.loadObject(code, instruction.site);
            } else {
                load(instruction.operands[next++], input);
            }
        }
        Method method = routine.method();
        MethodTypeDesc type = MethodTypeDesc.of(
                describe(method.getReturnType()),
                Arrays.stream(method.getParameterTypes())
                        .map(ClassGenerator::describe)
                        .toList());
        if (routine.isStatic()) {
            code.invokestatic(describe(method.getDeclaringClass()), method.getName(), type);
        } else {
            code.invokevirtual(describe(method.getDeclaringClass()), method.getName(), type);
        }
    }

    private void load(int operand, Class<?> type) {
        if (operand < 0) {
            loadConstant(~operand, type);
        } else if (type == double.class) {
            code.dload(numberSlot(operand));
        } else if (analysis.isNumber(position, operand)) {
            loadBoxed(operand);
        } else {
            code.aload(objectSlot(operand));
            if (type != Object.class) {
                code.checkcast(describe(type));
            }
        }
    }

    private void loadConstant(int index, Class<?> type) {
        Object value = prototype.constants[index];
        if (value == null) {
            code.aconst_null();
        } else if (type == double.class) {
            code.loadConstant((double) (Double) value);
        } else if (type == int.class) {
            code.loadConstant((int) (Integer) value);
        } else {
            owner.loadObject(code, value);
        }
    }
}
