package dev.cinnabar.lua.exec;

import static java.lang.constant.ConstantDescs.CD_Class;
import static java.lang.constant.ConstantDescs.CD_MethodHandles;
import static java.lang.constant.ConstantDescs.CD_MethodHandles_Lookup;
import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_String;
import static java.lang.constant.ConstantDescs.CLASS_INIT_NAME;
import static java.lang.constant.ConstantDescs.DEFAULT_NAME;
import static java.lang.constant.ConstantDescs.INIT_NAME;
import static java.lang.constant.ConstantDescs.MTD_void;

import dev.cinnabar.lua.LuaState;
import java.lang.classfile.Attributes;
import java.lang.classfile.ClassBuilder;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassHierarchyResolver.ClassHierarchyInfo;
import java.lang.classfile.CodeBuilder;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Compiles a function into a hidden class of its own, which is unloaded when its prototype is dropped. The objects that
 * the code needs become static final fields, so the JIT treats them as constants.
 */
final class ClassGenerator {
    /** HotSpot never compiles a longer method, and its own interpreter is slower than ours. */
    private static final int MAX_METHOD_BYTES = 8000;

    private static final int MAX_INSTRUCTIONS = 1500;
    private static final int MAX_REGISTERS = 256;

    private static final ClassDesc SELF = ClassDesc.of(CompiledCode.class.getPackageName(), "Script");
    private static final ClassDesc BASE = describe(CompiledCode.class);
    private static final ClassDesc ARRAY = CD_Object.arrayType();
    /** Registers are cast where they are used, so two different classes may always merge to Object. */
    private static final ClassFile FORMAT = ClassFile.of(ClassFile.ClassHierarchyResolverOption.of(
            type -> ClassHierarchyInfo.ofClass(type.equals(CD_Object) ? null : CD_Object)));

    private final List<Object> objects = new ArrayList<>();

    private ClassGenerator() {}

    /** Returns null for a function that is too big to gain from it. */
    static @Nullable CompiledCode compile(Prototype prototype, int entry) {
        if (isPlainlyTooBig(prototype)) {
            return null;
        }
        ClassGenerator generator = new ClassGenerator();
        byte[] bytes = FORMAT.build(SELF, builder -> generator.addMembers(builder, prototype, entry));
        return runMethodBytes(bytes) > MAX_METHOD_BYTES ? null : generator.define(bytes);
    }

    private static boolean isPlainlyTooBig(Prototype prototype) {
        int size = 0;
        for (Instruction instruction : prototype.code) {
            size += 1 + instruction.operands.length / 3;
        }
        return size > MAX_INSTRUCTIONS || prototype.registers > MAX_REGISTERS;
    }

    private static int runMethodBytes(byte[] bytes) {
        return FORMAT.parse(bytes)
                .methods()
                .getFirst()
                .findAttribute(Attributes.code())
                .orElseThrow()
                .codeLength();
    }

    static ClassDesc describe(Class<?> type) {
        return type.describeConstable().orElseThrow();
    }

    void loadObject(CodeBuilder code, Object object) {
        if (!objects.contains(object)) {
            objects.add(object);
        }
        code.getstatic(SELF, fieldName(objects.indexOf(object)), describe(object.getClass()));
    }

    private static String fieldName(int index) {
        return "k" + index;
    }

    private void addMembers(ClassBuilder builder, Prototype prototype, int entry) {
        builder.withSuperclass(BASE).withFlags(ClassFile.ACC_FINAL);
        builder.withMethodBody(
                "run",
                MethodTypeDesc.of(CD_Object, describe(LuaState.class), ARRAY, ARRAY),
                0,
                code -> new MethodGenerator(this, code, prototype).generate(entry));
        builder.withMethodBody(
                INIT_NAME,
                MTD_void,
                0,
                code -> code.aload(0).invokespecial(BASE, INIT_NAME, MTD_void).return_());
        for (int i = 0; i < objects.size(); i++) {
            builder.withField(
                    fieldName(i), describe(objects.get(i).getClass()), ClassFile.ACC_STATIC | ClassFile.ACC_FINAL);
        }
        builder.withMethodBody(CLASS_INIT_NAME, MTD_void, ClassFile.ACC_STATIC, this::initializeFields);
    }

    private void initializeFields(CodeBuilder code) {
        code.invokestatic(CD_MethodHandles, "lookup", MethodTypeDesc.of(CD_MethodHandles_Lookup))
                .ldc(DEFAULT_NAME)
                .ldc(ARRAY)
                .invokestatic(
                        CD_MethodHandles,
                        "classData",
                        MethodTypeDesc.of(CD_Object, CD_MethodHandles_Lookup, CD_String, CD_Class))
                .checkcast(ARRAY);
        for (int i = 0; i < objects.size(); i++) {
            ClassDesc type = describe(objects.get(i).getClass());
            code.dup().loadConstant(i).aaload().checkcast(type).putstatic(SELF, fieldName(i), type);
        }
        code.return_();
    }

    private CompiledCode define(byte[] bytes) {
        try {
            return MethodHandles.lookup()
                    .defineHiddenClassWithClassData(bytes, objects.toArray(), true)
                    .lookupClass()
                    .asSubclass(CompiledCode.class)
                    .getDeclaredConstructor()
                    .newInstance();
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("a compiled Lua function could not be loaded", e);
        }
    }
}
