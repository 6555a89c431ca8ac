package dev.cinnabar.commands.connection;

import static dev.cinnabar.commands.CommandFlag.ADMIN;

import dev.cinnabar.commands.Call;
import dev.cinnabar.commands.Category;
import dev.cinnabar.commands.Client;
import dev.cinnabar.commands.ClientDescription;
import dev.cinnabar.commands.Clients;
import dev.cinnabar.commands.Declarations;
import dev.cinnabar.commands.Family;
import dev.cinnabar.commands.acl.Acl;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.CommandException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The subcommands of CLIENT that list and close connections. They roam, so that the clients' states hold still. */
public final class ClientListCommands {
    private static final String TYPES = "TYPE <NORMAL | MASTER | REPLICA | PUBSUB>";

    private ClientListCommands() {}

    public static void declare(Declarations all) {
        Family<ClientListCommands> family =
                all.family("connection", _ -> new ClientListCommands(), Category.CONNECTION);
        ClientCommands.usual(family.add("client|info", 2, (_, call) -> describe(call, Stream.of(call.client()))))
                .roaming()
                .tips("nondeterministic_output")
                .since("6.2.0")
                .summary("Describes this connection.");
        ClientCommands.usual(family.add("client|list", -2, ClientListCommands::list))
                .flags(ADMIN)
                .roaming()
                .tips("nondeterministic_output")
                .since("2.4.0")
                .syntax("[" + TYPES + " | ID client-id:int...]")
                .summary("Describes connections, one on each line.");
        ClientCommands.usual(family.add("client|kill", -3, ClientListCommands::kill))
                .flags(ADMIN)
                .roaming()
                .since("2.4.0")
                .syntax(
                        "<address | <ID client-id:int | " + TYPES
                                + " | USER username | ADDR address | LADDR address | SKIPME <YES | NO> | MAXAGE seconds:int>...>")
                .summary("Closes the connections that pass every filter.");
    }

    private void list(Call call) {
        Arguments args = call.args();
        Clients clients = call.server().clients();
        if (args.count() == 2) {
            describe(call, clients.all().stream());
        } else if (args.count() == 4 && args.is(2, "TYPE")) {
            describe(call, clients.all().stream().filter(ofType(args, 3)));
        } else if (args.count() > 3 && args.is(2, "ID")) {
            describe(
                    call,
                    IntStream.range(3, args.count())
                            .mapToLong(i -> args.integer(i, "ERR Invalid client ID"))
                            .boxed()
                            .flatMap(id -> Stream.ofNullable(clients.find(id))));
        } else {
            throw CommandException.syntax();
        }
    }

    private void kill(Call call) {
        if (call.args().count() > 3) {
            call.reply().integer(close(call, filters(call)));
        } else if (close(
                        call,
                        client ->
                                client.link().remoteAddress().equals(call.args().text(2)))
                > 0) {
            call.reply().ok();
        } else {
            throw new CommandException("ERR No such client");
        }
    }

    /** Of two filters of one kind, the later counts. */
    private static Predicate<Client> filters(Call call) {
        Map<String, Predicate<Client>> filters = new HashMap<>();
        filters.put("SKIPME", client -> client.id() != call.client().id());
        for (int i = 2; i < call.args().count(); i += 2) {
            if (i + 1 == call.args().count()) {
                throw CommandException.syntax();
            }
            String kind = call.args().text(i).toUpperCase(Locale.ROOT);
            filters.put(kind, filter(call, kind, i + 1));
        }
        return client -> filters.values().stream().allMatch(filter -> filter.test(client));
    }

    private static Predicate<Client> filter(Call call, String kind, int index) {
        Arguments args = call.args();
        String text = args.text(index);
        return switch (kind) {
            case "ID" -> {
                long id = args.integer(index, 1, Long.MAX_VALUE, "ERR client-id should be greater than 0");
                yield client -> client.id() == id;
            }
            case "MAXAGE" -> {
                long seconds = args.integer(index, "ERR maxage is not an integer or out of range");
                if (seconds <= 0) {
                    throw new CommandException("ERR maxage should be greater than 0");
                }
                yield client -> ClientDescription.secondsSince(
                                client.connectedAtMillis(), call.keys().now())
                        >= seconds;
            }
            case "USER" -> {
                if (!Acl.of(call.server()).hasUser(text)) {
                    throw new CommandException("ERR No such user '" + text + "'");
                }
                yield client -> client.user().name().equals(text);
            }
            case "SKIPME" -> {
                if (!args.is(index, "YES") && !args.is(index, "NO")) {
                    throw CommandException.syntax();
                }
                yield client ->
                        args.is(index, "NO") || client.id() != call.client().id();
            }
            case "TYPE" -> ofType(args, index);
            case "ADDR" -> client -> client.link().remoteAddress().equals(text);
            case "LADDR" -> client -> client.link().localAddress().equals(text);
            default -> throw CommandException.syntax();
        };
    }

    private static Predicate<Client> ofType(Arguments args, int index) {
        return switch (args.text(index).toLowerCase(Locale.ROOT)) {
            case "normal" -> client -> !client.isSubscriber() && !client.isReplica() && !client.isReplaying();
            case "pubsub" -> Client::isSubscriber;
            case "master" -> Client::isReplaying;
            case "replica", "slave" -> Client::isReplica;
            default -> throw new CommandException("ERR Unknown client type '" + args.text(index) + "'");
        };
    }

    private static int close(Call call, Predicate<Client> filter) {
        List<Client> chosen =
                call.server().clients().all().stream().filter(filter).toList();
        chosen.forEach(client -> client.dismissedBy(call.client()));
        return chosen.size();
    }

    private static void describe(Call call, Stream<Client> clients) {
        call.reply()
                .verbatim(
                        "txt",
                        clients.map(client ->
                                        ClientDescription.of(client, call.keys().now()) + "\n")
                                .collect(Collectors.joining()));
    }
}
