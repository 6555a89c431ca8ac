package dev.cinnabar.keyspace;

import dev.cinnabar.config.KeyspaceEvents.Flag;

/** A keyspace event: the class that subscribers enable, and the name that they receive. */
public record Event(Flag category, String name) {
    public static final Event DEL = new Event(Flag.GENERIC, "del");
    public static final Event EXPIRE = new Event(Flag.GENERIC, "expire");
    public static final Event PERSIST = new Event(Flag.GENERIC, "persist");

    // The keyspace sends these itself.
    static final Event EXPIRED = new Event(Flag.EXPIRED, "expired");
    static final Event EVICTED = new Event(Flag.EVICTED, "evicted");
    static final Event NEW = new Event(Flag.NEW_KEY, "new");
    static final Event MISS = new Event(Flag.KEY_MISS, "keymiss");
    static final Event OVERWRITTEN = new Event(Flag.OVERWRITTEN, "overwritten");
    static final Event TYPE_CHANGED = new Event(Flag.TYPE_CHANGED, "type_changed");
}
