package dev.cinnabar.commands;

import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** What a command does with a key: the flags of Redis's key specifications, in the order that COMMAND prints them. */
public enum KeyUse {
    RO,
    RW,
    OW,
    RM,
    ACCESS,
    UPDATE,
    INSERT,
    DELETE,
    NOT_KEY,
    INCOMPLETE,
    VARIABLE_FLAGS;

    static Set<KeyUse> setOf(KeyUse... uses) {
        return Collections.unmodifiableSet(EnumSet.copyOf(List.of(uses)));
    }
}
