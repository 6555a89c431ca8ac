package dev.cinnabar.system;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.Optional;

/** The process's time from {@code getrusage}, which counts microseconds where the JDK and {@code /proc} count 10 ms. */
public record ProcessorTime(double userSeconds, double systemSeconds) {
    private static final int RUSAGE_SELF = 0;
    private static final long RUSAGE_BYTES = 144;
    private static final long TIMEVAL_BYTES = 16;

    private static final Optional<MethodHandle> GETRUSAGE =
            NativeCalls.find("getrusage", FunctionDescriptor.of(JAVA_INT, JAVA_INT, ADDRESS));

    static Optional<ProcessorTime> exact() {
        return GETRUSAGE.flatMap(ProcessorTime::read);
    }

    private static Optional<ProcessorTime> read(MethodHandle getrusage) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment usage = arena.allocate(RUSAGE_BYTES, Long.BYTES);
            return NativeCalls.call(getrusage, RUSAGE_SELF, usage) == 0
                    ? Optional.of(new ProcessorTime(seconds(usage, 0), seconds(usage, TIMEVAL_BYTES)))
                    : Optional.empty();
        }
    }

    private static double seconds(MemorySegment usage, long timeval) {
        return usage.get(JAVA_LONG, timeval) + usage.get(JAVA_INT, timeval + Long.BYTES) / 1e6;
    }
}
