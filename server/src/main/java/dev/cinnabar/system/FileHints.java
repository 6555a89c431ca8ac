package dev.cinnabar.system;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.invoke.MethodHandle;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.IntConsumer;

/** Linux's hints about files. The JDK hides its descriptors, so each opens the file anew. A failure costs only speed. */
public final class FileHints {
    private static final int O_RDONLY = 0;
    private static final int O_WRONLY = 1;
    private static final int POSIX_FADV_DONTNEED = 4;
    private static final int FALLOC_FL_KEEP_SIZE = 1;

    private static final Optional<MethodHandle> OPEN =
            NativeCalls.find("open", FunctionDescriptor.of(JAVA_INT, ADDRESS, JAVA_INT));
    private static final Optional<MethodHandle> ADVISE = NativeCalls.find(
            "posix_fadvise", FunctionDescriptor.of(JAVA_INT, JAVA_INT, JAVA_LONG, JAVA_LONG, JAVA_INT));
    private static final Optional<MethodHandle> ALLOCATE =
            NativeCalls.find("fallocate", FunctionDescriptor.of(JAVA_INT, JAVA_INT, JAVA_INT, JAVA_LONG, JAVA_LONG));
    private static final Optional<MethodHandle> CLOSE =
            NativeCalls.find("close", FunctionDescriptor.of(JAVA_INT, JAVA_INT));

    private FileHints() {}

    public static void uncache(Path file, long bytes) {
        ADVISE.ifPresent(advise -> give(
                file, O_RDONLY, descriptor -> NativeCalls.call(advise, descriptor, 0L, bytes, POSIX_FADV_DONTNEED)));
    }

    public static void reserve(Path file, long from, long bytes) {
        ALLOCATE.ifPresent(allocate -> give(
                file,
                O_WRONLY,
                descriptor -> NativeCalls.call(allocate, descriptor, FALLOC_FL_KEEP_SIZE, from, bytes)));
    }

    private static void give(Path file, int mode, IntConsumer hint) {
        try (Arena arena = Arena.ofConfined()) {
            int descriptor = (int) NativeCalls.call(OPEN.orElseThrow(), arena.allocateFrom(file.toString()), mode);
            if (descriptor >= 0) {
                hint.accept(descriptor);
                NativeCalls.call(CLOSE.orElseThrow(), descriptor);
            }
        }
    }
}
