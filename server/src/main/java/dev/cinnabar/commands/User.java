package dev.cinnabar.commands;

import org.jspecify.annotations.Nullable;

/** Who a client acts as. All the user's clients share one, so a change of rules reaches them at once. Thread-safe. */
public final class User {
    public static final String DEFAULT_NAME = "default";

    private final String name;
    private volatile @Nullable Restrictions restrictions;
    private volatile boolean open;

    public User(String name) {
        this.name = name;
    }

    public String name() {
        return name;
    }

    /** Null if the user may do anything. */
    public @Nullable Restrictions restrictions() {
        return restrictions;
    }

    /** Whether the user is switched on and needs no password. */
    public boolean isOpen() {
        return open;
    }

    public void update(@Nullable Restrictions restrictions, boolean open) {
        this.restrictions = restrictions;
        this.open = open;
    }
}
