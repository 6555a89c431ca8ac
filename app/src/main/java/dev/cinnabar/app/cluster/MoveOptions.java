package dev.cinnabar.app.cluster;

import dev.cinnabar.app.client.ToolException;
import picocli.CommandLine.Option;

/** How keys travel. */
final class MoveOptions {
    @Option(
            names = "--cluster-timeout",
            paramLabel = "<ms>",
            description = "How long a move may stall (default 60000).")
    int timeoutMillis = 60_000;

    @Option(
            names = "--cluster-pipeline",
            paramLabel = "<keys>",
            description = "The keys in each MIGRATE (default 100).")
    int keysAtOnce = 100;

    @Option(names = "--cluster-replace", description = "Let MIGRATE overwrite a key that its target has too.")
    boolean replaces;

    void check() {
        ToolException.require(timeoutMillis > 0, "--cluster-timeout must be positive");
        ToolException.require(keysAtOnce > 0, "--cluster-pipeline must be positive");
    }
}
