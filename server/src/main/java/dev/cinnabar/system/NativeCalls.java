package dev.cinnabar.system;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandle;
import java.util.Optional;

/** Functions of the C library that the server can do without. */
final class NativeCalls {
    private NativeCalls() {}

    /** Empty if the system lacks it, or without the launcher's flag for native access, as the JVM would print a warning. */
    static Optional<MethodHandle> find(String name, FunctionDescriptor signature) {
        if (!NativeCalls.class.getModule().isNativeAccessEnabled()) {
            return Optional.empty();
        }
        Linker linker = Linker.nativeLinker();
        return linker.defaultLookup().find(name).map(symbol -> linker.downcallHandle(symbol, signature));
    }
}
