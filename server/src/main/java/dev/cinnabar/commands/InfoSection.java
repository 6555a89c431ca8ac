package dev.cinnabar.commands;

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
    }

    private final String title;

    InfoSection(String title) {
        this.title = title;
    }

    public String title() {
        return title;
    }
}
