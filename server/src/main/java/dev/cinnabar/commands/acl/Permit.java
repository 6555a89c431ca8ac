package dev.cinnabar.commands.acl;

import static dev.cinnabar.commands.UsedKeys.ALL_PASS;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Command;
import dev.cinnabar.commands.CommandFlag;
import dev.cinnabar.resp.Arguments;
import org.jspecify.annotations.Nullable;

/** A {@link Selector} made ready for requests. Null patterns allow everything. */
record Permit(
        CommandSet commands,
        @Nullable KeyPatterns keys,
        @Nullable ChannelPatterns channels) {

    boolean allowsEverything() {
        return keys == null && channels == null && commands.hasAll();
    }

    boolean readsAllKeys() {
        return keys == null || keys.readsAll();
    }

    boolean allowsChannel(Slice name, boolean isPattern) {
        return channels == null || channels.allows(name, isPattern);
    }

    /** The index of the first word that is not allowed, which is 0 for the command itself, or {@code ALL_PASS}. */
    int firstFailing(Command command, Arguments args) {
        if (!commands.allows(command, args)) {
            return 0;
        }
        if (command.has(CommandFlag.PUBSUB)) {
            return channels == null ? ALL_PASS : channels.firstFailing(command, args);
        }
        return keys == null ? ALL_PASS : command.usedKeys().firstFailing(args, keys);
    }
}
