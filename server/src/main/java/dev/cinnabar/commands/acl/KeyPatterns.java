package dev.cinnabar.commands.acl;

import dev.cinnabar.bytes.Glob;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.KeyUse;
import dev.cinnabar.commands.UsedKeys;
import java.util.Map;
import java.util.Set;

/** A selector's key patterns. One pattern must grant all that a request does with a key. Immutable. */
final class KeyPatterns implements UsedKeys.Test {
    /** Most patterns are plain text and a star, and are decided by that text alone. */
    private record Grant(Slice glob, Slice plainStart, boolean takesAnyRest, KeyAccess access) {
        static Grant of(String glob, KeyAccess access) {
            String start = glob.split("[*?\\[\\\\]", 2)[0];
            return new Grant(Slice.of(glob), Slice.of(start), !start.isEmpty() && glob.equals(start + "*"), access);
        }

        boolean matches(Slice key) {
            return key.startsWith(plainStart) && (takesAnyRest || Glob.matches(glob, key, false));
        }
    }

    private final Grant[] grants;
    private final boolean readsAll;

    KeyPatterns(Map<String, KeyAccess> patterns) {
        grants = patterns.entrySet().stream()
                .map(entry -> Grant.of(entry.getKey(), entry.getValue()))
                .toArray(Grant[]::new);
        readsAll = patterns.getOrDefault("*", KeyAccess.WRITE) != KeyAccess.WRITE;
    }

    boolean readsAll() {
        return readsAll;
    }

    @Override
    public boolean passes(Slice key, Set<KeyUse> uses) {
        for (Grant grant : grants) {
            if (grant.matches(key) && grant.access.covers(uses)) {
                return true;
            }
        }
        return false;
    }
}
