package dev.cinnabar.commands;

/** What those who start a server tell INFO about how it runs. Thread-safe. */
public final class Surroundings {
    public volatile String transport = "";
    public volatile String supervisor = "no";

    private Surroundings() {}

    public static Surroundings of(Server server) {
        return server.feature(Surroundings.class, _ -> new Surroundings());
    }
}
