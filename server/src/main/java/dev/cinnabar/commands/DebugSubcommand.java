package dev.cinnabar.commands;

import java.util.function.Consumer;

/** One of DEBUG's subcommands. Its counts of words include DEBUG and its own name. */
public record DebugSubcommand(
        String name, int leastWords, int mostWords, String syntax, String summary, Consumer<Call> handler) {}
