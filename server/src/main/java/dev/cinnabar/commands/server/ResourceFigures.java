package dev.cinnabar.commands.server;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.cinnabar.commands.Declarations;
import dev.cinnabar.commands.InfoSection;
import dev.cinnabar.commands.InfoSection.Fields;
import dev.cinnabar.commands.Server;
import dev.cinnabar.memory.ProcessorTime;
import dev.cinnabar.stats.Counter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The sections of INFO about memory and processor time. The process's own figures come from Linux's {@code /proc}, and are
 * left out on other systems.
 */
final class ResourceFigures {
    private static final Pattern RESIDENT_KILOBYTES = Pattern.compile("VmRSS:\\s*(\\d+)");

    /** The 12th and 13th fields after the program's name, which is in brackets and may hold anything. */
    private static final Pattern USER_AND_SYSTEM_TICKS = Pattern.compile(".*\\)(?: \\S+){11} (\\d+) (\\d+)");

    private static final double TICKS_PER_SECOND = 100;

    private ResourceFigures() {}

    static void declare(Declarations all) {
        all.info(InfoSection.MEMORY, ResourceFigures::memory);
        all.info(InfoSection.CPU, (_, fields) -> processorTime(fields));
    }

    private static void memory(Server server, Fields fields) {
        long used = server.store().heap().usedBytes();
        fields.putSize("used_memory", used);
        Matcher resident = RESIDENT_KILOBYTES.matcher(ownProcess("status"));
        if (resident.find()) {
            fields.putSize("used_memory_rss", 1024 * Long.parseLong(resident.group(1)));
        }
        fields.putSize("used_memory_peak", server.statistics().trends().peakMemory(used));
        fields.put("allocator_allocated", used);
        fields.put("allocator_resident", server.store().heap().committedBytes());
        fields.putSize(
                "java_heap_used",
                Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory());
        fields.put("mem_not_counted_for_evict", 0);
        fields.put("mem_allocator", "cinnabar");
        fields.put("lazyfree_pending_objects", server.store().pendingGarbage());
        fields.put("lazyfreed_objects", server.statistics().total(Counter.LAZYFREED_OBJECTS));
    }

    private static void processorTime(Fields fields) {
        ProcessorTime.exact().or(ResourceFigures::timeInTicks).ifPresent(time -> {
            fields.put("used_cpu_sys", String.format(Locale.ROOT, "%.6f", time.systemSeconds()));
            fields.put("used_cpu_user", String.format(Locale.ROOT, "%.6f", time.userSeconds()));
        });
    }

    private static Optional<ProcessorTime> timeInTicks() {
        Matcher ticks = USER_AND_SYSTEM_TICKS.matcher(ownProcess("stat"));
        return ticks.lookingAt()
                ? Optional.of(new ProcessorTime(
                        Long.parseLong(ticks.group(1)) / TICKS_PER_SECOND,
                        Long.parseLong(ticks.group(2)) / TICKS_PER_SECOND))
                : Optional.empty();
    }

    private static String ownProcess(String file) {
        try {
            return Files.readString(Path.of("/proc/self", file), ISO_8859_1);
        } catch (IOException notLinux) {
            return "";
        }
    }
}
