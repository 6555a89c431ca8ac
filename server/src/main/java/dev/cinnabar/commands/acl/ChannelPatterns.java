package dev.cinnabar.commands.acl;

import dev.cinnabar.bytes.Glob;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Command;
import dev.cinnabar.commands.UsedKeys;
import dev.cinnabar.resp.Arguments;
import java.util.Collection;

/** A selector's channel patterns. Immutable. */
final class ChannelPatterns {
    private final Slice[] patterns;

    ChannelPatterns(Collection<String> patterns) {
        this.patterns = patterns.stream().map(Slice::of).toArray(Slice[]::new);
    }

    /** A pattern may be subscribed to only if the very same one is granted. */
    boolean allows(Slice name, boolean isPattern) {
        for (Slice pattern : patterns) {
            if (isPattern ? pattern.equals(name) : Glob.matches(pattern, name, false)) {
                return true;
            }
        }
        return false;
    }

    /** The index of the first channel that is not allowed, or {@link UsedKeys#ALL_PASS}. Anyone may unsubscribe. */
    int firstFailing(Command command, Arguments args) {
        int last = switch (command.name()) {
            case "publish", "spublish" -> 1;
            case "subscribe", "ssubscribe", "psubscribe" -> args.count() - 1;
            default -> 0;
        };
        for (int index = 1; index <= last; index++) {
            if (!allows(args.get(index), command.name().equals("psubscribe"))) {
                return index;
            }
        }
        return UsedKeys.ALL_PASS;
    }
}
