package dev.cinnabar.cluster.moves;

import dev.cinnabar.bytes.HashSlots;
import dev.cinnabar.commands.Command;
import dev.cinnabar.commands.Server;
import dev.cinnabar.persistence.aof.Vocabulary;
import dev.cinnabar.resp.Arguments;
import java.net.ProtocolException;
import java.util.function.IntConsumer;

/** Tells which command some words from a log are, and in which slot it works. One thread uses it at a time. */
final class SlotFinder {
    static final int NO_SLOT = -1;

    private final Vocabulary vocabulary;
    private final IntConsumer keyNoter = this::noteKey;
    private int keyIndex;

    SlotFinder(Server server) {
        vocabulary = new Vocabulary(server.commands());
    }

    Command command(Arguments words) throws ProtocolException {
        Command command = vocabulary.find(words);
        if (command == null || !command.accepts(words.count())) {
            throw new ProtocolException("the command '" + words.text(0, 64) + "' is not known here");
        }
        return command;
    }

    /** In a cluster, all keys of one command share a slot. */
    int slot(Command command, Arguments words) {
        keyIndex = 0;
        command.forEachKeyIndex(words, keyNoter);
        return keyIndex == 0 ? NO_SLOT : HashSlots.of(words.get(keyIndex));
    }

    private void noteKey(int index) {
        keyIndex = index;
    }
}
