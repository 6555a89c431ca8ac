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
import dev.cinnabar.commands.Versions;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.commands.acl.Acl;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.CommandException;
import dev.cinnabar.resp.ReplyWriter;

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
        alwaysAllowed(family.add("quit", -1, SessionCommands::quit)).unqueued().summary("Closes the connection.");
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
        boolean resp3 = args.count() == 1 ? client.isResp3() : wantsResp3(args);
        int credentials = 0;
        String name = client.preferences().name;
        for (int i = 2; i < args.count(); i += 2) {
            if (args.is(i, "AUTH") && i + 2 < args.count()) {
                credentials = ++i;
            } else if (args.is(i, "SETNAME") && i + 1 < args.count()) {
                name = ClientCommands.name(args.get(i + 1));
            } else {
                throw new CommandException("ERR Syntax error in HELLO option '" + args.text(i) + "'");
            }
        }
        if (credentials > 0) {
            acl.logIn(call, args.get(credentials), args.get(credentials + 1));
        } else if (!client.isAuthenticated()) {
            throw new CommandException("NOAUTH HELLO must be called with the client already authenticated, otherwise"
                    + " the HELLO <proto> AUTH <user> <pass> option can be used to authenticate the client and select"
                    + " the RESP protocol version at the same time");
        }
        client.preferences().name = name;
        client.setResp3(resp3);
        call.reply().setResp3(resp3);
        greet(call.reply(), client, call.server());
    }

    private static boolean wantsResp3(Arguments args) {
        long version = args.integer(
                1, Long.MIN_VALUE, Long.MAX_VALUE, "ERR Protocol version is not an integer or out of range");
        if (version != 2 && version != 3) {
            throw new CommandException("NOPROTO unsupported protocol version");
        }
        return version == 3;
    }

    private static void greet(ReplyWriter reply, Client client, Server server) {
        boolean sentinel = server.config().isSentinel();
        reply.map(sentinel ? 6 : 7);
        reply.bulk("server");
        reply.bulk("redis"); // Jedis turns its cache off for any other name.
        reply.bulk("version");
        reply.bulk(Versions.REDIS);
        reply.bulk("proto");
        reply.integer(client.isResp3() ? 3 : 2);
        reply.bulk("id");
        reply.integer(client.id());
        reply.bulk("mode");
        reply.bulk(server.mode());
        if (!sentinel) {
            reply.bulk("role");
            reply.bulk(server.store().isReplica() ? "replica" : "master");
        }
        reply.bulk("modules");
        reply.array(0);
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
