package dev.cinnabar.commands.acl;

/** How rules are put into words. The two differ only for odd patterns, which Redis's wording does not carry back. */
enum Wording {
    AS_REDIS,
    FOR_FILE
}
