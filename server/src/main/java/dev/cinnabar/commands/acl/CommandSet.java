package dev.cinnabar.commands.acl;

import dev.cinnabar.commands.Command;
import dev.cinnabar.commands.CommandFlag;
import dev.cinnabar.resp.Arguments;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/** {@link CommandRules}, worked out for each command. It does not change once it is in use. */
final class CommandSet {
    private final boolean[] allowed;

    /** For each command that is not allowed as a whole, the first arguments, in upper case, with which it is. */
    private final List<List<String>> firstWords;

    CommandSet(int commands, boolean all) {
        allowed = new boolean[commands];
        Arrays.fill(allowed, all);
        firstWords = new ArrayList<>(Collections.nCopies(commands, List.of()));
    }

    /** Applies to its subcommands too. */
    void put(Command command, boolean allow) {
        allowed[command.id()] = allow;
        firstWords.set(command.id(), List.of());
        command.subcommands().all().forEach(subcommand -> put(subcommand, allow));
    }

    void allowWithFirstWord(Command command, String word) {
        if (firstWords.get(command.id()).isEmpty()) {
            firstWords.set(command.id(), new ArrayList<>());
        }
        StringBuilder upper = new StringBuilder();
        word.chars().forEach(c -> upper.appendCodePoint(c <= 'z' ? Character.toUpperCase(c) : c));
        firstWords.get(command.id()).add(upper.toString());
    }

    boolean hasAll() {
        return IntStream.range(0, allowed.length).allMatch(id -> allowed[id]);
    }

    /** Nobody can be kept from logging in as someone else, or from leaving. */
    boolean allows(Command command, Arguments args) {
        return allowed[command.id()] || command.has(CommandFlag.NO_AUTH) || hasFirstWord(command, args);
    }

    private boolean hasFirstWord(Command command, Arguments args) {
        List<String> words = firstWords.get(command.id());
        for (int i = 0; i < words.size(); i++) {
            if (args.is(1, words.get(i))) {
                return true;
            }
        }
        return false;
    }
}
