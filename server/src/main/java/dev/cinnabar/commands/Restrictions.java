package dev.cinnabar.commands;

import dev.cinnabar.resp.Arguments;
import org.jspecify.annotations.Nullable;

/** What a user may do, at one moment. A request that is allowed allocates nothing. Its arity must have been checked. */
public interface Restrictions {
    /** When a request is checked, which decides the words of a refusal. */
    enum Occasion {
        /** As it arrives, or as its wait ends. */
        REQUEST,
        /** Once more, as EXEC comes to it. */
        EXEC,
        SCRIPT
    }

    boolean allows(Command command, Arguments args);

    /** Whether the request is allowed by rules that also let it read any key at all. */
    boolean allowsWithAnyKey(Command command, Arguments args);

    /** The error for a request that is not allowed, which is also counted and put in the ACL log; otherwise null. */
    @Nullable
    String refusal(Workspace workspace, Client client, Command command, Arguments args, Occasion occasion);
}
