package dev.cinnabar.engine;

import static java.lang.System.Logger.Level.WARNING;

import dev.cinnabar.commands.Server;
import dev.cinnabar.config.Config;
import dev.cinnabar.config.ConfigException;
import dev.cinnabar.config.Settings;

/** Keeps {@code maxclients} so low that clients cannot take the file descriptors that the server itself needs. */
final class DescriptorLimit {
    private static final int FOR_FILES_AND_LISTENERS = 32;
    private static final int FOR_EACH_LOOP = 4;

    private DescriptorLimit() {}

    /** Lowers the setting now if it must, and refuses to have it raised too far later. */
    static void enforce(Server server, long descriptors) {
        Config config = server.config();
        long own = FOR_FILES_AND_LISTENERS + (long) FOR_EACH_LOOP * config.get(Settings.IO_THREADS);
        long possible = Math.max(1, descriptors - own);
        long wanted = config.get(Settings.MAXCLIENTS);
        if (wanted > possible) {
            config.put(Settings.MAXCLIENTS, possible);
            server.log().log(
                    WARNING,
                    "maxclients has been reduced to %d, as the process may open only %d files. For %d clients, raise 'ulimit -n' to %d."
                            .formatted(possible, descriptors, wanted, wanted + own));
        }
        config.onChange(Settings.MAXCLIENTS, clients -> {
            if (clients > possible) {
                throw new ConfigException(
                        "The operating system is not able to handle the specified number of clients, try with "
                                + possible);
            }
        });
    }
}
