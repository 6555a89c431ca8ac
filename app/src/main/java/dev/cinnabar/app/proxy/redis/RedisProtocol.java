package dev.cinnabar.app.proxy.redis;

import dev.cinnabar.app.proxy.core.Buffer;
import dev.cinnabar.app.proxy.core.Client;
import dev.cinnabar.app.proxy.core.Link;
import dev.cinnabar.app.proxy.core.PoolOptions;
import dev.cinnabar.app.proxy.core.Protocol;
import dev.cinnabar.app.proxy.core.Request;
import dev.cinnabar.app.proxy.core.Session;
import dev.cinnabar.catalog.Catalog;
import dev.cinnabar.commands.Command;
import dev.cinnabar.commands.CommandFlag;
import dev.cinnabar.commands.CommandTable;
import dev.cinnabar.net.Requests;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** RESP2 and RESP3, routed by the server's own declarations of its commands. */
public final class RedisProtocol implements Protocol {
    static final int RESP2 = 0;
    static final int RESP3 = 1;

    /** What is worked out once about a command. */
    private record Plan(Handling handling, boolean suitsReplicas, Consumer<Request> merge) {}

    private final CommandTable commands = new CommandTable(Catalog.commands(), List.of());
    private final Plan[] plans;
    private final AtomicLong clientIds = new AtomicLong();

    public RedisProtocol() {
        List<Command> all = commands.all();
        plans = new Plan[all.stream().mapToInt(Command::id).max().orElseThrow() + 1];

        for (Command command : all) {
            boolean suitsReplicas =
                    command.has(CommandFlag.READONLY) && !command.name().endsWith("scan");
            plans[command.id()] = new Plan(Handling.of(command), suitsReplicas, Merges.of(command));
        }
    }

    @Override
    public Session newSession(Client client) {
        return new RedisSession(this, client, clientIds.incrementAndGet());
    }

    @Override
    public Framer newFramer() {
        return new RespFramer();
    }

    @Override
    public void greet(Link link, PoolOptions.Servers options) {
        if (!options.user().isEmpty()) {
            require(link, "AUTH", options.user(), options.password());
        } else if (!options.password().isEmpty()) {
            require(link, "AUTH", options.password());
        }
        if (link.dialect() == RESP3) {
            require(link, "HELLO", "3");
        }
        if (options.database() != 0) {
            require(link, "SELECT", Integer.toString(options.database()));
        }
    }

    @Override
    public byte[] probe() {
        return Requests.of("PING");
    }

    @Override
    public boolean showsHealth(Buffer reply) {
        return !Resp.isError(reply);
    }

    @Override
    public void writeFailure(Buffer reply, String cause) {
        Resp.error(reply, "ERR proxy: " + cause);
    }

    CommandTable commands() {
        return commands;
    }

    Handling handlingOf(Command command) {
        return plans[command.id()].handling;
    }

    Consumer<Request> mergeOf(Command command) {
        return plans[command.id()].merge;
    }

    /** All reads do, but for those with a cursor, which is good on one server only. */
    boolean suitsReplicas(Command command) {
        return plans[command.id()].suitsReplicas;
    }

    /** Only the code of a refused AUTH is passed on, as a server that does not know the command quotes its arguments. */
    private static void require(Link link, String... words) {
        link.greet(Requests.of(words), answered -> {
            if (Resp.isError(answered.reply())) {
                String error = answered.reply().toString().substring(1).strip();
                link.fail("it refused " + words[0] + ": " + (words[0].equals("AUTH") ? error.split(" ", 2)[0] : error));
            }
        });
    }
}
