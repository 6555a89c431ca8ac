package dev.cinnabar.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The CPU time of some processes, from Linux's scheduler. The figure for a whole process moves only in steps of 10 ms. */
final class CpuClock {
    private final List<Process> processes;

    /** A thread that has ended keeps its last reading. */
    private final Map<Path, Long> nanosByThread = new HashMap<>();

    CpuClock(Process... processes) {
        this.processes = List.of(processes);
    }

    long nanos() throws IOException {
        for (Process process : processes) {
            try (Stream<Path> threads = Files.list(Path.of("/proc/" + process.pid() + "/task"))) {
                for (Path thread : threads.toList()) {
                    read(thread);
                }
            }
        }
        return nanosByThread.values().stream().mapToLong(Long::longValue).sum();
    }

    private void read(Path thread) throws IOException {
        try {
            nanosByThread.put(
                    thread,
                    Long.valueOf(Files.readString(thread.resolve("schedstat")).split(" ", -1)[0]));
        } catch (NoSuchFileException ended) {
            // It has its last reading.
        }
    }
}
