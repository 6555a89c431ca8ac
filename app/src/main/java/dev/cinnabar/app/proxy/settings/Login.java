package dev.cinnabar.app.proxy.settings;

import org.jspecify.annotations.Nullable;

/** What AUTH is given. Without a user it is the default one. */
public record Login(@Nullable String user, String password) {
    @Override
    public String toString() {
        return user == null ? "default" : user;
    }
}
