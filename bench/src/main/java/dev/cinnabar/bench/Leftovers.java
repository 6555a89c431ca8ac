package dev.cinnabar.bench;

import dev.cinnabar.Cinnabar;
import dev.cinnabar.app.bench.Pipeline;
import dev.cinnabar.app.client.ToolException;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.management.JMException;
import javax.management.ObjectName;

/** What many starts and closes of an embedded server leave behind in a JVM. It needs Linux. */
final class Leftovers {
    /** The Java heap is resident from the start, so that its growth does not pass for a leak. */
    private static final List<String> FLAGS =
            List.of("-XX:NativeMemoryTracking=summary", "-Xms64m", "-Xmx64m", "-XX:+AlwaysPreTouch");

    private static final String LARGE_VALUE = "v".repeat(100_000);

    private Leftovers() {}

    /** Returns a table with a row before the cycles, one half way, and one after. */
    static String measure(int cycles) throws IOException {
        return FreshJvm.run(FLAGS, Leftovers.class, Integer.toString(cycles));
    }

    public static void main(String[] arguments) throws IOException, JMException {
        int cycles = Integer.parseInt(arguments[0]);
        System.out.println("\n| Cycles | Threads | Files | Native buffers, KB | Java heap, KB | Resident, KB |");
        System.out.println("|--:|--:|--:|--:|--:|--:|");
        var _ = row(0); // Looking opens files and loads classes too.
        for (int cycle = 1; cycle <= cycles; cycle++) {
            useServer();
            if (cycle == 1 || cycle == cycles / 2 || cycle == cycles) {
                System.out.println(row(cycle));
            }
        }
    }

    /** It is closed with data in it, and with a client still connected. */
    private static void useServer() {
        Cinnabar server = Cinnabar.embedded().start();
        try (Pipeline client = Servers.connect(server.port());
                server) {
            server.call("SET", "large", LARGE_VALUE);
            server.call("EVAL", "return redis.call('HSET', 'hash', 'field', 1)", 0);
            if (!client.ask("GET large").equals(LARGE_VALUE)) {
                throw new ToolException("a value came back changed");
            }
        }
    }

    private static String row(int cycle) throws IOException, JMException {
        System.gc();
        diagnose("systemTrimNativeHeap");
        try (Stream<Path> files = Files.list(Path.of("/proc/self/fd"))) {
            return "| %d | %d | %d | %d | %d | %d |"
                    .formatted(
                            cycle,
                            ManagementFactory.getThreadMXBean().getThreadCount(),
                            files.count(),
                            number("Other \\(reserved=\\d+KB, committed=(\\d+)", diagnose("vmNativeMemory", "summary")),
                            ManagementFactory.getMemoryMXBean()
                                            .getHeapMemoryUsage()
                                            .getUsed()
                                    / 1024,
                            number("VmRSS:\\s*(\\d+)", Files.readString(Path.of("/proc/self/status"))));
        }
    }

    private static long number(String pattern, String text) {
        Matcher found = Pattern.compile(pattern).matcher(text);
        return found.find() ? Long.parseLong(found.group(1)) : 0;
    }

    private static String diagnose(String command, String... options) throws JMException {
        ObjectName commands = new ObjectName("com.sun.management:type=DiagnosticCommand");
        Object[] values = options.length == 0 ? null : new Object[] {options};
        String[] types = options.length == 0 ? null : new String[] {String[].class.getName()};
        return String.valueOf(ManagementFactory.getPlatformMBeanServer().invoke(commands, command, values, types));
    }
}
