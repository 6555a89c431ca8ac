package dev.cinnabar.commands.introspection;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Command;
import dev.cinnabar.commands.KeyUse;
import dev.cinnabar.resp.Arguments;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** A key of one request, and what that request does with it. This is more exact than its command's key specifications. */
record UsedKey(Slice name, Set<KeyUse> uses) {
    /** None at all if a count of keys makes no sense. */
    static List<UsedKey> allIn(Command command, Arguments request) {
        List<UsedKey> keys = new ArrayList<>();
        command.usedKeys().firstFailing(request, (key, uses) -> {
            Set<KeyUse> exact = EnumSet.copyOf(uses);
            exact.removeAll(Set.of(KeyUse.VARIABLE_FLAGS, KeyUse.INCOMPLETE));
            return keys.add(new UsedKey(key, exact));
        });
        return keys;
    }
}
