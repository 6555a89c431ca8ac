package dev.cinnabar.commands.monitoring;

import static dev.cinnabar.commands.CommandFlag.READONLY;

import dev.cinnabar.commands.Call;
import dev.cinnabar.commands.Declaration;
import dev.cinnabar.commands.Declarations;
import dev.cinnabar.commands.Family;
import dev.cinnabar.commands.InfoSection;
import dev.cinnabar.commands.KeyUse;
import dev.cinnabar.commands.limits.Compaction;
import dev.cinnabar.keyspace.Entry;
import dev.cinnabar.keyspace.Store;
import dev.cinnabar.memory.Heap;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.CommandException;
import dev.cinnabar.resp.ReplyWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** MEMORY. Its reports are other views of the memory section of INFO. */
final class MemoryCommands {
    private static final long DEFAULT_SAMPLES = 5;

    /** Less than this is not worth a remark. */
    private static final long NOTABLE_BYTES = 64L << 20;

    private MemoryCommands() {}

    static void declare(Declarations all) {
        Family<MemoryCommands> family = all.family("server", _ -> new MemoryCommands());
        family.container("memory").since("4.0.0").summary("Commands about memory.");
        family.help("memory").since("4.0.0");
        family.add("memory|usage", -3, MemoryCommands::usage)
                .flags(READONLY)
                .key(2, KeyUse.RO)
                .since("4.0.0")
                .syntax("key [SAMPLES count:int]")
                .summary("Returns the bytes that a key and its value take.");
        report(family.add("memory|stats", 2, MemoryCommands::stats)).summary("Returns what the memory is used for.");
        report(family.add("memory|doctor", 2, MemoryCommands::doctor))
                .summary("Names what wastes memory, with advice.");
        report(family.add("memory|malloc-stats", 2, MemoryCommands::allocatorStats))
                .summary("Returns the allocator's figures.");
        family.add("memory|purge", 2, MemoryCommands::purge)
                .tips("request_policy:all_shards", "response_policy:all_succeeded")
                .since("4.0.0")
                .summary("Gives unused memory back to the system now, not within two seconds.");
    }

    private static Declaration report(Declaration subcommand) {
        return subcommand
                .tips("nondeterministic_output", "request_policy:all_shards", "response_policy:special")
                .since("4.0.0");
    }

    private void usage(Call call) {
        Arguments args = call.args();
        long samples = DEFAULT_SAMPLES;
        for (int i = 3; i < args.count(); i += 2) {
            samples = args.is(i, "SAMPLES") && i + 1 < args.count() ? args.integer(i + 1) : -1;
            if (samples < 0) {
                throw CommandException.syntax();
            }
        }
        Entry entry = call.keys().find(args.get(2));
        if (entry == null) {
            call.reply().nil();
        } else {
            call.reply().integer(call.keys().values().bytes(entry, samples) + Store.TABLE_BYTES_PER_KEY);
        }
    }

    private void stats(Call call) {
        Figures info = Figures.of(call);
        Store store = call.server().store();
        Map<String, Object> stats = new LinkedHashMap<>();
        stats.put("peak.allocated", info.bytes("used_memory_peak"));
        stats.put("total.allocated", info.bytes("used_memory"));
        stats.put("startup.allocated", info.bytes("used_memory_startup"));
        stats.put("replication.backlog", info.bytes("mem_replication_backlog"));
        stats.put("clients.slaves", info.bytes("mem_clients_slaves"));
        stats.put("clients.normal", info.bytes("mem_clients_normal"));
        stats.put("aof.buffer", info.bytes("mem_aof_buffer"));
        stats.put("lua.caches", info.bytes("used_memory_scripts_eval"));
        stats.put("functions.caches", info.bytes("used_memory_functions"));
        long keys = 0;
        for (int database = 0; database < store.databaseCount(); database++) {
            long size = store.census(database).keys();
            if (size > 0) {
                Map<String, Object> tables = new LinkedHashMap<>();
                tables.put("overhead.hashtable.main", size * Store.TABLE_BYTES_PER_KEY);
                tables.put("overhead.hashtable.expires", 0L);
                stats.put("db." + database, tables);
                keys += size;
            }
        }
        stats.put("overhead.total", info.bytes("used_memory_overhead"));
        stats.put("keys.count", keys);
        stats.put("keys.bytes-per-key", keys == 0 ? 0 : info.bytes("used_memory") / keys);
        stats.put("dataset.bytes", info.bytes("used_memory_dataset"));
        stats.put("dataset.percentage", 100 * info.ratio("used_memory_dataset", "used_memory"));
        stats.put("peak.percentage", 100 * info.ratio("used_memory", "used_memory_peak"));
        addFragmentation(info, stats);
        write(stats, call.reply());
    }

    private static void addFragmentation(Figures info, Map<String, Object> stats) {
        stats.put("allocator.allocated", info.bytes("allocator_allocated"));
        stats.put("allocator.active", info.bytes("allocator_active"));
        stats.put("allocator.resident", info.bytes("allocator_resident"));
        stats.put("allocator-fragmentation.ratio", info.ratio("allocator_active", "allocator_allocated"));
        stats.put("allocator-fragmentation.bytes", info.bytes("allocator_frag_bytes"));
        stats.put("allocator-rss.ratio", info.ratio("allocator_resident", "allocator_active"));
        stats.put("allocator-rss.bytes", info.bytes("allocator_rss_bytes"));
        stats.put("rss-overhead.ratio", info.ratio("used_memory_rss", "allocator_resident"));
        stats.put("rss-overhead.bytes", info.bytes("rss_overhead_bytes"));
        stats.put("fragmentation", info.ratio("used_memory_rss", "used_memory"));
        stats.put("fragmentation.bytes", info.bytes("mem_fragmentation_bytes"));
    }

    private static void write(Object value, ReplyWriter reply) {
        switch (value) {
            case Long number -> reply.integer(number);
            case Double number -> reply.real(number);
            case Map<?, ?> map -> {
                reply.map(map.size());
                map.forEach((name, part) -> {
                    reply.bulk(name.toString());
                    write(part, reply);
                });
            }
            default -> throw new IllegalArgumentException(value.toString());
        }
    }

    private void doctor(Call call) {
        Figures info = Figures.of(call);
        List<String> findings = new ArrayList<>();
        if (info.bytes("allocator_frag_bytes") > Math.max(NOTABLE_BYTES, info.bytes("used_memory") / 4)) {
            findings.add(info.megabytes("allocator_frag_bytes") + " lie unused between values. That is usual just after"
                    + " many deletions, and shrinks as the server packs what is left.");
        }
        if (info.bytes("mem_clients_normal") > NOTABLE_BYTES) {
            findings.add("Clients' buffers hold " + info.megabytes("mem_clients_normal") + ". CLIENT LIST shows whose,"
                    + " under tot-mem; client-output-buffer-limit and maxmemory-clients bound them.");
        }
        if (info.bytes("mem_clients_slaves") > NOTABLE_BYTES) {
            findings.add(info.megabytes("mem_clients_slaves") + " wait to be sent to replicas, which do not keep up.");
        }
        if (info.bytes("used_memory_scripts_eval") > NOTABLE_BYTES) {
            findings.add("Cached scripts take " + info.megabytes("used_memory_scripts_eval")
                    + ". Pass values as arguments, instead of making a script for each.");
        }
        call.reply()
                .verbatim(
                        "txt", (findings.isEmpty() ? "No memory problem found." : String.join("\n", findings)) + "\n");
    }

    private void allocatorStats(Call call) {
        String text = Figures.of(call).fields.entrySet().stream()
                .filter(field -> field.getKey().startsWith("allocator_"))
                .map(field -> field.getKey() + ":" + field.getValue() + "\n")
                .collect(Collectors.joining());
        call.reply().verbatim("txt", text);
    }

    private void purge(Call call) {
        Heap heap = call.server().store().heap();
        call.keys().allocator().flush();
        heap.markIdle();
        boolean more = true;
        while (more) {
            more = heap.releaseSome();
        }
        Compaction.of(call.server()).request();
        call.reply().ok();
    }

    /** A field that INFO does not have counts as 0. */
    private record Figures(Map<String, String> fields) {
        static Figures of(Call call) {
            return new Figures(InfoSection.MEMORY.read(call.server()));
        }

        long bytes(String field) {
            return Long.parseLong(fields.getOrDefault(field, "0"));
        }

        String megabytes(String field) {
            return (bytes(field) >> 20) + " MB";
        }

        double ratio(String part, String whole) {
            return (double) bytes(part) / Math.max(1, bytes(whole));
        }
    }
}
