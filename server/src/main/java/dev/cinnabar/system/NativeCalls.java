package dev.cinnabar.system;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandle;
import java.util.Optional;

/** The one way to the functions of the C library. */
public final class NativeCalls {
    private NativeCalls() {}

    /** For a function that the caller cannot do without. */
    public static MethodHandle require(String name, FunctionDescriptor signature) {
        return link(name, signature).orElseThrow(() -> new IllegalStateException("the C library has no " + name));
    }

    /** Empty if the system lacks it, or without the launcher's flag for native access, as the JVM would print a warning. */
    static Optional<MethodHandle> find(String name, FunctionDescriptor signature) {
        return NativeCalls.class.getModule().isNativeAccessEnabled() ? link(name, signature) : Optional.empty();
    }

    /** Calls a function that returns an integer of any width. */
    public static long call(MethodHandle function, Object... arguments) {
        try {
            return ((Number) function.invokeWithArguments(arguments)).longValue();
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
    }

    private static Optional<MethodHandle> link(String name, FunctionDescriptor signature) {
        Linker linker = Linker.nativeLinker();
        return linker.defaultLookup().find(name).map(symbol -> linker.downcallHandle(symbol, signature));
    }
}
