package dev.cinnabar.system;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What the whole process uses. The figures come from Linux's {@code /proc}, and are empty on other systems. */
public final class ProcessUsage {
    private static final Pattern RESIDENT_KILOBYTES = Pattern.compile("VmRSS:\\s*(\\d+)");
    private static final Pattern OPEN_FILES = Pattern.compile("Max open files\\s*(\\d+)");
    private static final Pattern MACHINE_KILOBYTES = Pattern.compile("MemTotal:\\s*(\\d+)");

    /** The 12th and 13th fields after the program's name, which is in brackets and may hold anything. */
    private static final Pattern USER_AND_SYSTEM_TICKS = Pattern.compile(".*\\)(?: \\S+){11} (\\d+) (\\d+)");

    private static final double TICKS_PER_SECOND = 100;

    public static final OptionalLong MACHINE_BYTES = bytes(MACHINE_KILOBYTES, "meminfo");

    private ProcessUsage() {}

    public static Optional<ProcessorTime> processorTime() {
        return ProcessorTime.exact().or(ProcessUsage::timeInTicks);
    }

    /** The JVM has already raised it as far as it may. */
    public static OptionalLong descriptorLimit() {
        Matcher found = OPEN_FILES.matcher(read("self/limits"));
        return found.find() ? OptionalLong.of(Long.parseLong(found.group(1))) : OptionalLong.empty();
    }

    public static OptionalLong residentBytes() {
        return bytes(RESIDENT_KILOBYTES, "self/status");
    }

    private static OptionalLong bytes(Pattern kilobytes, String file) {
        Matcher found = kilobytes.matcher(read(file));
        return found.find() ? OptionalLong.of(1024 * Long.parseLong(found.group(1))) : OptionalLong.empty();
    }

    private static Optional<ProcessorTime> timeInTicks() {
        Matcher ticks = USER_AND_SYSTEM_TICKS.matcher(read("self/stat"));
        return ticks.lookingAt()
                ? Optional.of(new ProcessorTime(
                        Long.parseLong(ticks.group(1)) / TICKS_PER_SECOND,
                        Long.parseLong(ticks.group(2)) / TICKS_PER_SECOND))
                : Optional.empty();
    }

    private static String read(String file) {
        try {
            return Files.readString(Path.of("/proc", file), ISO_8859_1);
        } catch (IOException notLinux) {
            return "";
        }
    }
}
