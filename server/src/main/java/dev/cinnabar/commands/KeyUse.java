package dev.cinnabar.commands;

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
    VARIABLE_FLAGS
}
