import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_void;
import static java.lang.constant.ConstantDescs.INIT_NAME;
import static java.lang.constant.ConstantDescs.MTD_void;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import java.io.IOException;
import java.lang.classfile.Attributes;
import java.lang.classfile.ClassBuilder;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassHierarchyResolver;
import java.lang.classfile.ClassModel;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeElement;
import java.lang.classfile.attribute.NestHostAttribute;
import java.lang.classfile.attribute.NestMembersAttribute;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.classfile.instruction.SwitchCase;
import java.lang.constant.ClassDesc;
import java.lang.constant.DirectMethodHandleDesc;
import java.lang.constant.MethodTypeDesc;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Stream;

/**
 * Makes the library start sooner: {@code java FoldHandlers.java library.jar}.
 *
 * <p>The JVM generates a class for every lambda that it meets, and the commands' declarations name hundreds. The launcher
 * has them in its start-up cache, but a library can have none. So in each class, the lambdas of the {@code declare} methods
 * become numbered instances of one nested class, which switches on the number. Those that capture anything, or would need
 * boxing, stay as they are.
 */
final class FoldHandlers {
    private static final String SUFFIX = "$Handlers";
    private static final String NUMBER = "number";
    private static final MethodTypeDesc CONSTRUCTOR = MethodTypeDesc.of(CD_void, CD_int);

    /** The one method of a functional interface. */
    private record Signature(String name, MethodTypeDesc type) {}

    private record Lambda(int number, ClassDesc implemented, Signature signature, DirectMethodHandleDesc target) {}

    private final ClassModel host;
    private final ClassDesc folded;
    private final List<Lambda> lambdas = new ArrayList<>();

    private FoldHandlers(ClassModel host) {
        this.host = host;
        folded = ClassDesc.ofInternalName(host.thisClass().asInternalName() + SUFFIX);
    }

    public static void main(String[] arguments) throws IOException {
        Path jar = Path.of(arguments[0]);
        try (FileSystem files = FileSystems.newFileSystem(jar);
                URLClassLoader classes =
                        new URLClassLoader(new URL[] {jar.toUri().toURL()});
                Stream<Path> all = Files.walk(files.getPath("dev/cinnabar"))) {
            ClassFile format = ClassFile.of(ClassFile.ClassHierarchyResolverOption.of(
                    ClassHierarchyResolver.ofResourceParsing(classes).cached()));
            for (Path file : all.filter(FoldHandlers::isOwnTopLevelClass).toList()) {
                new FoldHandlers(format.parse(Files.readAllBytes(file))).fold(format, file);
            }
        }
    }

    private static boolean isOwnTopLevelClass(Path file) {
        return !file.startsWith("dev/cinnabar/shaded") && file.toString().matches("[^$]*\\.class");
    }

    private void fold(ClassFile format, Path file) throws IOException {
        List<ClassDesc> nest = new ArrayList<>(List.of(folded));
        host.findAttribute(Attributes.nestMembers())
                .ifPresent(old -> old.nestMembers().forEach(member -> nest.add(member.asSymbol())));
        byte[] changed = format.transformClass(
                host,
                ClassTransform.transformingMethodBodies(
                                method -> method.methodName().stringValue().startsWith("declare"), this::replace)
                        .andThen(ClassTransform.dropping(NestMembersAttribute.class::isInstance))
                        .andThen(ClassTransform.endHandler(type -> type.with(NestMembersAttribute.ofSymbols(nest)))));
        if (!lambdas.isEmpty()) {
            Files.write(file, changed);
            Files.write(file.resolveSibling(folded.displayName() + ".class"), format.build(folded, this::describe));
        }
    }

    private void replace(CodeBuilder code, CodeElement element) {
        if (element instanceof InvokeDynamicInstruction site
                && site.bootstrapMethod().methodName().equals("metafactory")
                && site.typeSymbol().parameterCount() == 0
                && site.bootstrapArgs().get(0) instanceof MethodTypeDesc erased
                && site.bootstrapArgs().get(1) instanceof DirectMethodHandleDesc target
                && needsOnlyCasts(erased, target.invocationType())) {
            code.new_(folded).dup().loadConstant(lambdas.size()).invokespecial(folded, INIT_NAME, CONSTRUCTOR);
            Signature signature = new Signature(site.name().stringValue(), erased);
            lambdas.add(new Lambda(lambdas.size(), site.typeSymbol().returnType(), signature, target));
        } else {
            code.with(element);
        }
    }

    private static boolean needsOnlyCasts(MethodTypeDesc erased, MethodTypeDesc target) {
        return Stream.concat(erased.parameterList().stream(), target.parameterList().stream())
                        .noneMatch(ClassDesc::isPrimitive)
                && (erased.returnType().equals(CD_void)
                        || !(erased.returnType().isPrimitive()
                                || target.returnType().isPrimitive()));
    }

    private void describe(ClassBuilder type) {
        type.withFlags(ClassFile.ACC_FINAL | ClassFile.ACC_SUPER | ClassFile.ACC_SYNTHETIC)
                .withVersion(host.majorVersion(), host.minorVersion())
                .withInterfaceSymbols(
                        lambdas.stream().map(Lambda::implemented).distinct().toList())
                .with(NestHostAttribute.of(host.thisClass().asSymbol()))
                .withField(NUMBER, CD_int, ClassFile.ACC_PRIVATE | ClassFile.ACC_FINAL)
                .withMethodBody(
                        INIT_NAME,
                        CONSTRUCTOR,
                        0,
                        code -> code.aload(0)
                                .invokespecial(CD_Object, INIT_NAME, MTD_void)
                                .aload(0)
                                .iload(1)
                                .putfield(folded, NUMBER, CD_int)
                                .return_());
        lambdas.stream()
                .collect(groupingBy(Lambda::signature, LinkedHashMap::new, toList()))
                .forEach((signature, choices) -> type.withMethodBody(
                        signature.name, signature.type, ClassFile.ACC_PUBLIC, code -> choose(code, choices)));
    }

    private void choose(CodeBuilder code, List<Lambda> choices) {
        List<SwitchCase> cases = choices.stream()
                .map(lambda -> SwitchCase.of(lambda.number, code.newLabel()))
                .toList();
        code.aload(0)
                .getfield(folded, NUMBER, CD_int)
                .tableswitch(cases.getFirst().target(), cases);
        for (int index = 0; index < choices.size(); index++) {
            call(code.labelBinding(cases.get(index).target()), choices.get(index));
        }
    }

    private static void call(CodeBuilder code, Lambda lambda) {
        DirectMethodHandleDesc target = lambda.target;
        if (target.kind() == DirectMethodHandleDesc.Kind.CONSTRUCTOR) {
            code.new_(target.owner()).dup();
        }
        List<ClassDesc> parameters = target.invocationType().parameterList();
        for (int index = 0; index < parameters.size(); index++) {
            code.aload(code.parameterSlot(index)).checkcast(parameters.get(index));
        }
        MethodTypeDesc type = MethodTypeDesc.ofDescriptor(target.lookupDescriptor());
        switch (target.kind()) {
            case STATIC, INTERFACE_STATIC ->
                code.invokestatic(target.owner(), target.methodName(), type, target.isOwnerInterface());
            case VIRTUAL -> code.invokevirtual(target.owner(), target.methodName(), type);
            case INTERFACE_VIRTUAL -> code.invokeinterface(target.owner(), target.methodName(), type);
            case CONSTRUCTOR -> code.invokespecial(target.owner(), INIT_NAME, type);
            default -> throw new IllegalArgumentException("a lambda cannot be made of " + target);
        }
        ClassDesc result = lambda.signature.type.returnType();
        if (result.equals(CD_void)) {
            code.return_();
        } else {
            code.checkcast(result).areturn();
        }
    }
}
