package dev.cinnabar.app.proxy.redis;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.cinnabar.app.proxy.core.Client;
import dev.cinnabar.app.proxy.core.Pool;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Command;
import dev.cinnabar.commands.Versions;
import dev.cinnabar.commands.connection.ClientCommands;
import dev.cinnabar.commands.connection.Hello;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.CommandException;
import dev.cinnabar.resp.ReplyWriter;
import java.security.MessageDigest;
import java.util.Map;

/** The commands about one client's connection, which the proxy answers itself, and the state that they keep. */
final class LocalCommands {
    private static final String DEFAULT_USER = "default";
    private static final int MOST_INPUT_BEFORE_AUTH = 1 << 20;

    private final Client client;
    private final long id;
    private final Transaction transaction;
    private final Subscriber subscriber;
    private final ReplyWriter reply = new ReplyWriter(_ -> {});
    private boolean loggedIn;
    private String name = "";

    LocalCommands(Client client, long id, Transaction transaction, Subscriber subscriber) {
        this.client = client;
        this.id = id;
        this.transaction = transaction;
        this.subscriber = subscriber;
        setLoggedIn(passwords().isEmpty());
    }

    static boolean mayChangeProtocol(Command command) {
        return command.name().equals("hello") || command.name().equals("reset");
    }

    boolean isLoggedIn() {
        return loggedIn;
    }

    long heldBytes() {
        return name.length();
    }

    void run(Command command, Arguments args) {
        switch (command.name()) {
            case "ping" -> ping(args);
            case "echo" -> reply.bulk(args.get(1));
            case "quit" -> {
                reply.ok();
                client.leave();
            }
            case "reset" -> reset();
            case "auth" -> auth(args);
            case "hello" -> hello(args);
            case "select" -> select(args);
            case "info" -> info();
            case "client|id" -> reply.integer(id);
            case "client|setname" -> {
                name = ClientCommands.name(args.get(2));
                reply.ok();
            }
            case "client|getname" -> getName();
            case "client|setinfo" -> setInfo(args);
            default -> throw new IllegalArgumentException(command.name());
        }
        client.reply(reply.take());
    }

    private void ping(Arguments args) {
        if (args.count() > 2) {
            throw CommandException.wrongArity("ping");
        }
        if (subscriber.restrictsCommands()) {
            reply.array(2);
            reply.bulk("pong");
            reply.bulk(args.count() == 2 ? args.get(1) : Slice.of(""));
        } else if (args.count() == 2) {
            reply.bulk(args.get(1));
        } else {
            reply.status("PONG");
        }
    }

    private void reset() {
        transaction.discard();
        subscriber.reset();
        setResp3(false);
        name = "";
        setLoggedIn(passwords().isEmpty());
        reply.status("RESET");
    }

    private void auth(Arguments args) {
        if (args.count() > 3) {
            throw CommandException.syntax();
        }
        if (args.count() == 2 && passwords().isEmpty()) {
            throw new CommandException("ERR AUTH <password> called without any password configured for the default"
                    + " user. Are you sure your configuration is correct?");
        }
        logIn(args.count() == 2 ? DEFAULT_USER : args.get(1).toString(), args.get(args.count() - 1));
        reply.ok();
    }

    private void logIn(String user, Slice password) {
        Map<String, String> passwords = passwords();
        String expected = passwords.get(user);
        boolean right = expected == null
                ? passwords.isEmpty() && user.equals(DEFAULT_USER)
                : MessageDigest.isEqual(password.toByteArray(), expected.getBytes(ISO_8859_1));
        if (!right) {
            throw new CommandException("WRONGPASS invalid username-password pair or user is disabled.");
        }
        setLoggedIn(true);
    }

    private void hello(Arguments args) {
        Hello hello = Hello.parse(args, reply.isResp3(), name);
        if (hello.credentials() > 0) {
            logIn(args.get(hello.credentials()).toString(), args.get(hello.credentials() + 1));
        } else if (!loggedIn) {
            throw Hello.notLoggedIn();
        }
        name = hello.name();
        setResp3(hello.resp3());
        Hello.greet(reply, id, "standalone", "master");
    }

    private void select(Arguments args) {
        if (args.integer(1) != 0) {
            throw new CommandException("ERR DB index is out of range; a pool of the proxy has only database 0");
        }
        reply.ok();
    }

    /** Nothing is kept, as only CLIENT LIST and CLIENT INFO would show it. */
    private void setInfo(Arguments args) {
        if (!args.is(2, "LIB-NAME") && !args.is(2, "LIB-VER")) {
            throw new CommandException("ERR Unrecognized option '" + args.text(2) + "'");
        }
        reply.ok();
    }

    private void getName() {
        if (name.isEmpty()) {
            reply.nil();
        } else {
            reply.bulk(name);
        }
    }

    /** What client libraries look for when they connect. */
    private void info() {
        Pool pool = client.lane().pool();
        String text = """
                # Server
                redis_version:%s
                cinnabar_version:%s
                redis_mode:standalone

                # Clients
                connected_clients:%s

                # Persistence
                loading:0

                # Replication
                role:master

                # Cluster
                cluster_enabled:0

                # Proxy
                shards:%s
                """.formatted(
                        Versions.REDIS,
                        Versions.CINNABAR,
                        pool.counts().get(Pool.Count.CLIENT_CONNECTIONS),
                        client.lane().router().primaries().size());
        reply.verbatim("txt", text.replace("\n", "\r\n"));
    }

    private void setResp3(boolean resp3) {
        reply.setResp3(resp3);
        client.setDialect(resp3 ? RedisProtocol.RESP3 : RedisProtocol.RESP2);
    }

    private void setLoggedIn(boolean value) {
        loggedIn = value;
        client.limitInput(value ? Client.MOST_INPUT_BYTES : MOST_INPUT_BEFORE_AUTH);
    }

    private Map<String, String> passwords() {
        return client.lane().pool().options().clients().passwords();
    }
}
