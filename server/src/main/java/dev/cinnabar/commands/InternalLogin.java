package dev.cinnabar.commands;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.resp.CommandException;
import java.security.MessageDigest;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** How one node of a cluster logs in at another: with the secret that they share over the bus. Thread-safe. */
public final class InternalLogin {
    /** It has a space, so no user can have it. */
    public static final String NAME = "internal connection";

    private final User user = new User("(superuser)");
    private volatile @Nullable Supplier<String> secret;

    private InternalLogin() {}

    public static InternalLogin of(Server server) {
        return server.feature(InternalLogin.class, _ -> new InternalLogin());
    }

    public void accept(Supplier<String> presentSecret) {
        secret = presentSecret;
    }

    public void logIn(Client client, Slice password) {
        Supplier<String> expected = secret;
        if (expected == null) {
            throw new CommandException("ERR Cannot authenticate as an internal connection on non-cluster instances");
        } else if (!MessageDigest.isEqual(Slice.of(expected.get()).toByteArray(), password.toByteArray())) {
            throw new CommandException("WRONGPASS invalid internal password");
        }
        client.actAs(user, true);
    }

    public boolean isInternal(Client client) {
        return client.user().equals(user);
    }
}
