package dev.cinnabar.app.client;

import java.io.Console;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Who to be on a server. Without a password nothing is sent. */
public record Login(@Nullable String user, @Nullable String password) {
    public static final Login NONE = new Login(null, null);

    public Login {
        ToolException.require(user == null || password != null, "the user " + user + " needs a password");
    }

    /** Asks on the terminal, which does not show the answer. */
    @SuppressWarnings("SystemConsoleNull") // From JDK 25 on, it is null again unless there is a terminal.
    public static Login ask(@Nullable String user, String prompt) {
        Console console = System.console();
        char[] password = console == null ? null : console.readPassword("%s: ", prompt);
        if (password == null) {
            throw new ToolException("a password can only be asked for on a terminal");
        }
        return new Login(user, new String(password));
    }

    /** The option of MIGRATE that logs in to its target. */
    public List<String> forMigrate() {
        if (password == null) {
            return List.of();
        }
        return user == null ? List.of("AUTH", password) : List.of("AUTH2", user, password);
    }

    /** Proxies and old servers know no users, so none is named unless it was given. */
    void present(Connection connection) {
        if (password == null) {
            return;
        }
        Reply reply = user == null ? connection.attempt("AUTH", password) : connection.attempt("AUTH", user, password);
        ToolException.require( // That refusal would quote the password.
                !reply.text().startsWith("ERR unknown command"),
                connection.address() + " refused AUTH: it has no such command");
        if (!reply.text().contains("without any password configured")) {
            connection.accept("AUTH", reply);
        }
    }

    @Override
    public String toString() {
        return user == null ? "default" : user;
    }
}
