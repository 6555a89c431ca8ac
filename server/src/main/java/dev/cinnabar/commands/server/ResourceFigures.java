package dev.cinnabar.commands.server;

import dev.cinnabar.commands.Declarations;
import dev.cinnabar.commands.InfoSection;
import dev.cinnabar.commands.InfoSection.Fields;
import dev.cinnabar.commands.Server;
import dev.cinnabar.commands.limits.MemoryLimit;
import dev.cinnabar.keyspace.Store;
import dev.cinnabar.memory.Heap;
import dev.cinnabar.stats.Counter;
import dev.cinnabar.system.ProcessUsage;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** The sections of INFO about memory and processor time. */
final class ResourceFigures {
    /** Tools expect these, though nothing is ever forked or copied on write. */
    private static final List<String> OF_FORKS = List.of(
            "current_cow_peak",
            "current_cow_size",
            "rdb_last_cow_size",
            "aof_last_cow_size",
            "module_fork_in_progress",
            "module_fork_last_cow_size");

    private ResourceFigures() {}

    static void declare(Declarations all) {
        all.info(InfoSection.MEMORY, ResourceFigures::memory);
        all.info(InfoSection.PERSISTENCE, (_, fields) -> OF_FORKS.forEach(name -> fields.put(name, 0)));
        all.info(InfoSection.CPU, (_, fields) -> processorTime(fields));
    }

    private static void memory(Server server, Fields fields) {
        long used = MemoryLimit.of(server).usedBytes();
        fields.putSize("used_memory", used);
        ProcessUsage.residentBytes().ifPresent(resident -> {
            fields.putSize("used_memory_rss", resident);
            compare("mem_fragmentation", resident, used, fields);
            compare("rss_overhead", resident, server.store().heap().committedBytes(), fields);
        });
        long peak = server.statistics().trends().peakMemory(used);
        fields.putSize("used_memory_peak", peak);
        fields.put("used_memory_peak_perc", percentage(used, peak));
        breakdown(server, used, fields);
        allocator(server.store().heap(), fields);
        ProcessUsage.MACHINE_BYTES.ifPresent(bytes -> fields.putSize("total_system_memory", bytes));
        fields.put("mem_clients_normal", ClientBuffers.survey(server).totalBytes());
        fields.putSize(
                "java_heap_used",
                Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory());
        fields.put("mem_not_counted_for_evict", 0);
        fields.put("mem_allocator", "cinnabar");
        fields.put("lazyfree_pending_objects", server.store().pendingGarbage());
        fields.put("lazyfreed_objects", server.statistics().total(Counter.LAZYFREED_OBJECTS));
    }

    /** The tables are estimated from the number of keys. An empty server has allocated nothing. */
    private static void breakdown(Server server, long used, Fields fields) {
        Store store = server.store();
        long keys = IntStream.range(0, store.databaseCount())
                .mapToLong(database -> store.census(database).keys())
                .sum();
        long overhead = Math.clamp(used - store.heap().usedBytes() + keys * Store.TABLE_BYTES_PER_KEY, 0, used);
        fields.put("used_memory_overhead", overhead);
        fields.put("used_memory_startup", 0);
        fields.put("used_memory_dataset", used - overhead);
        fields.put("used_memory_dataset_perc", percentage(used - overhead, used));
    }

    /** Active memory is the chunks that hold any block. */
    private static void allocator(Heap heap, Fields fields) {
        long allocated = heap.usedBytes();
        long resident = heap.committedBytes();
        fields.put("allocator_allocated", allocated);
        long active = heap.occupiedBytes();
        fields.put("allocator_active", active);
        fields.put("allocator_resident", resident);
        compare("allocator_frag", active, allocated, fields);
        compare("allocator_rss", resident, active, fields);
    }

    private static void compare(String name, long outer, long inner, Fields fields) {
        fields.put(name + "_ratio", InfoCommand.twoDecimals(inner == 0 ? 1 : (double) outer / inner));
        fields.put(name + "_bytes", outer - inner);
    }

    private static String percentage(long part, long whole) {
        return InfoCommand.twoDecimals(100.0 * part / Math.max(1, whole)) + "%";
    }

    private static void processorTime(Fields fields) {
        ProcessUsage.processorTime().ifPresent(time -> {
            fields.put("used_cpu_sys", String.format(Locale.ROOT, "%.6f", time.systemSeconds()));
            fields.put("used_cpu_user", String.format(Locale.ROOT, "%.6f", time.userSeconds()));
            fields.put("used_cpu_sys_children", "0.000000");
            fields.put("used_cpu_user_children", "0.000000");
        });
    }
}
