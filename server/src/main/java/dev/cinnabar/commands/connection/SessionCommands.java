package dev.cinnabar.commands.connection;

import static dev.cinnabar.commands.CommandFlag.ALLOW_BUSY;
import static dev.cinnabar.commands.CommandFlag.FAST;
import static dev.cinnabar.commands.CommandFlag.LOADING;
import static dev.cinnabar.commands.CommandFlag.NOSCRIPT;
import static dev.cinnabar.commands.CommandFlag.NO_AUTH;
import static dev.cinnabar.commands.CommandFlag.STALE;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Call;
import dev.cinnabar.commands.Category;
import dev.cinnabar.commands.Client;
import dev.cinnabar.commands.Declaration;
import dev.cinnabar.commands.Declarations;
import dev.cinnabar.commands.Errands;
import dev.cinnabar.commands.Family;
import dev.cinnabar.commands.InternalLogin;
import dev.cinnabar.commands.Secrets;
import dev.cinnabar.commands.Server;
import dev.cinnabar.commands.User;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.commands.acl.Acl;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.CommandException;

/** Commands that begin, restart and end a session. */
public final class SessionCommands {
    private final Acl acl;

    private SessionCommands(Workspace workspace) {
        acl = Acl.of(workspace.server());
    }

    public static void declare(Declarations all) {
        Family<SessionCommands> family = all.family("connection", SessionCommands::new, Category.CONNECTION);
        alwaysAllowed(family.add("hello", -1, SessionCommands::hello))
                .secrets(Secrets.after("AUTH", 2))
                .since("6.0.0")
                .syntax("[protover:int [AUTH username password] [SETNAME clientname]]")
                .summary("Chooses the protocol, logs in, names the connection, and describes the server.");
        alwaysAllowed(family.add("auth", -2, SessionCommands::auth))
                .secrets(Secrets.from(1))
                .syntax("[username] password")
                .summary("Logs in.");
        alwaysAllowed(family.add("reset", 1, SessionCommands::reset))
                .roaming()
                .lockFreeWhenBusy()
                .unqueued()
                .since("6.2.0")
                .summary("Makes the connection as it was when new.");
        alwaysAllowed(family.add("quit", -1, SessionCommands::quit))
                .unqueued()
                .deprecated("7.2.0", "closing the socket")
                .summary("Closes the connection.");
        family.add("echo", 2, (_, call) -> call.reply().bulk(call.args().get(1)))
                .flags(LOADING, STALE, FAST)
                .syntax("message")
                .summary("Answers with the message.");
    }

    private static Declaration alwaysAllowed(Declaration command) {
        return command.flags(NOSCRIPT, LOADING, STALE, FAST, NO_AUTH, ALLOW_BUSY);
    }

    private void hello(Call call) {
        Arguments args = call.args();
        Client client = call.client();
        Hello hello = Hello.parse(args, client.isResp3(), client.preferences().name);
        if (hello.credentials() > 0) {
            acl.logIn(call, args.get(hello.credentials()), args.get(hello.credentials() + 1));
        } else if (!client.isAuthenticated()) {
            throw Hello.notLoggedIn();
        }
        client.preferences().name = hello.name();
        client.setResp3(hello.resp3());
        call.reply().setResp3(hello.resp3());
        Server server = call.server();
        String role = server.store().isReplica() ? "replica" : "master";
        Hello.greet(call.reply(), client.id(), server.mode(), server.config().isSentinel() ? null : role);
    }

    private void auth(Call call) {
        Arguments args = call.args();
        if (args.count() > 3) {
            throw CommandException.syntax();
        }
        if (args.count() == 2 && !acl.defaultUserHasPassword()) {
            throw new CommandException("ERR AUTH <password> called without any password configured for the default"
                    + " user. Are you sure your configuration is correct?");
        }
        Slice name = args.count() == 2 ? Slice.of(User.DEFAULT_NAME) : args.get(1);
        if (name.equals(Slice.of(InternalLogin.NAME))) {
            InternalLogin.of(call.server()).logIn(call.client(), args.get(2));
        } else {
            acl.logIn(call, name, args.get(args.count() - 1));
        }
        call.reply().ok();
    }

    private void reset(Call call) {
        Client client = call.client();

        client.preferences().reset();
        client.select(0);
        client.setResp3(false);
        client.logOut(call.server());
        if (call.keys().guard().isRoaming()) {
            client.releaseStates(call.workspace());
            call.reply().status("RESET");
        } else {
            client.link().suspend();
            Errands.of(call.server()).add(call.workspace(), holder -> {
                client.releaseStates(holder);
                client.link().resume("+RESET\r\n".getBytes(ISO_8859_1));
            });
        }
    }

    private void quit(Call call) {
        call.reply().ok();
        call.client().link().closeAfterReply();
    }
}
