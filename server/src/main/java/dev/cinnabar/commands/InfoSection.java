package dev.cinnabar.commands;

import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.Map;

/** The sections of INFO, in order. A feature adds its fields with {@link Declarations#info}. */
public enum InfoSection {
    SERVER("Server"),
    CLIENTS("Clients"),
    MEMORY("Memory"),
    PERSISTENCE("Persistence"),
    THREADS("Threads"),
    STATS("Stats"),
    REPLICATION("Replication"),
    CPU("CPU"),
    HOTKEYS("Hotkeys"),
    MODULES("Modules"),
    COMMANDSTATS("Commandstats"),
    ERRORSTATS("Errorstats"),
    LATENCYSTATS("Latencystats"),
    CLUSTER("Cluster"),
    KEYSPACE("Keyspace"),
    KEYSIZES("Keysizes"),
    SENTINEL("Sentinel");

    /** Writes some of a section's fields. It runs on any thread and holds no lock, and must be quick. */
    public interface Source {
        void report(Server server, Fields fields);
    }

    public interface Fields {
        void put(String name, Object value);

        /** Also puts the size in a larger unit, for people. */
        default void putSize(String name, long bytes) {
            String units = "BKMGTPE";
            int unit = (Long.SIZE - 1 - Long.numberOfLeadingZeros(bytes | 1)) / 10;
            BigDecimal amount = BigDecimal.valueOf(Math.round(bytes / Math.pow(1024, unit) * 100), 2);
            put(name, bytes);
            put(name + "_human", (unit == 0 ? Long.toString(bytes) : amount.toPlainString()) + units.charAt(unit));
        }
    }

    private final String title;

    InfoSection(String title) {
        this.title = title;
    }

    /** A sentinel has few of the sections, and one of its own. */
    public boolean appliesTo(Server server) {
        return switch (this) {
            case SERVER, CLIENTS, STATS, CPU -> true;
            case SENTINEL -> server.config().isSentinel();
            default -> !server.config().isSentinel();
        };
    }

    public String title() {
        return title;
    }

    /** The others are costly, and printed only by name or for {@code all}. */
    public boolean isDefault() {
        return this != COMMANDSTATS && this != LATENCYSTATS && this != KEYSIZES;
    }

    /** Its fields as they stand, in order. */
    public Map<String, String> read(Server server) {
        Map<String, String> found = new LinkedHashMap<>();
        Fields fields = (name, value) -> found.put(name, value.toString());
        server.commands().infoSources(this).forEach(source -> source.report(server, fields));
        return found;
    }
}
