package dev.cinnabar.commands;

import java.math.BigDecimal;

/** The sections of INFO, in order. A feature adds its fields with {@link Declarations#info}. */
public enum InfoSection {
    SERVER("Server"),
    CLIENTS("Clients"),
    MEMORY("Memory"),
    PERSISTENCE("Persistence"),
    STATS("Stats"),
    REPLICATION("Replication"),
    CPU("CPU"),
    MODULES("Modules"),
    COMMANDSTATS("Commandstats"),
    ERRORSTATS("Errorstats"),
    CLUSTER("Cluster"),
    KEYSPACE("Keyspace");

    /** Writes some of a section's fields. It runs on any loop and holds no lock, and must be quick. */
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

    public String title() {
        return title;
    }
}
