package dev.cinnabar.memory;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.invoke.MethodHandle;
import java.nio.file.Path;
import java.util.Optional;

/** The system's cache of files, in which a snapshot would otherwise take as much memory again as the data. */
public final class PageCache {
    private static final int O_RDONLY = 0;
    private static final int POSIX_FADV_DONTNEED = 4;

    private static final Optional<MethodHandle> OPEN =
            NativeCalls.find("open", FunctionDescriptor.of(JAVA_INT, ADDRESS, JAVA_INT));
    private static final Optional<MethodHandle> ADVISE = NativeCalls.find(
            "posix_fadvise", FunctionDescriptor.of(JAVA_INT, JAVA_INT, JAVA_LONG, JAVA_LONG, JAVA_INT));
    private static final Optional<MethodHandle> CLOSE =
            NativeCalls.find("close", FunctionDescriptor.of(JAVA_INT, JAVA_INT));

    private PageCache() {}

    /** Hints that the first so many bytes of the file will not be read soon. */
    public static void release(Path file, long bytes) {
        if (ADVISE.isEmpty()) {
            return;
        }
        try (Arena arena = Arena.ofConfined()) {
            int descriptor = (int) OPEN.orElseThrow().invokeExact(arena.allocateFrom(file.toString()), O_RDONLY);
            if (descriptor >= 0) {
                int _ = (int) ADVISE.orElseThrow().invokeExact(descriptor, 0L, bytes, POSIX_FADV_DONTNEED);
                int _ = (int) CLOSE.orElseThrow().invokeExact(descriptor);
            }
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
    }
}
