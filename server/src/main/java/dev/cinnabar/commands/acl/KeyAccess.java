package dev.cinnabar.commands.acl;

import dev.cinnabar.commands.KeyUse;
import java.util.Set;

/** What a key pattern grants. A use that neither reads nor writes the value, such as that of EXISTS, needs any of them. */
enum KeyAccess {
    READ("%R~"),
    WRITE("%W~"),
    BOTH("~");

    final String prefix;

    KeyAccess(String prefix) {
        this.prefix = prefix;
    }

    boolean covers(Set<KeyUse> uses) {
        return switch (this) {
            case BOTH -> true;
            case WRITE -> !uses.contains(KeyUse.ACCESS);
            case READ ->
                !uses.contains(KeyUse.UPDATE) && !uses.contains(KeyUse.INSERT) && !uses.contains(KeyUse.DELETE);
        };
    }
}
