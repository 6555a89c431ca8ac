package dev.cinnabar.app;

import dev.cinnabar.catalog.Catalog;
import dev.cinnabar.config.ConfigLoader;
import dev.cinnabar.engine.Engine;
import dev.cinnabar.engine.Platform;
import java.util.List;

/** The entry point behind {@code bin/cinnabar}. */
public final class Main {
    private Main() {}

    public static void main(String[] args) {
        if (args.length == 0 || !args[0].equals("server")) {
            System.out.println("Usage: cinnabar server [redis.conf] [--name value ...]");
            return;
        }
        try (Engine engine = new Engine(
                ConfigLoader.load(List.of(args).subList(1, args.length), System.in),
                Catalog.commands(),
                Platform.fastest(System.getLogger("dev.cinnabar")))) {
            engine.listen();
            System.exit(engine.server().lifetime().await() == null ? 0 : 1);
        }
    }
}
