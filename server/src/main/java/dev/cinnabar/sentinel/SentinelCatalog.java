package dev.cinnabar.sentinel;

import static dev.cinnabar.commands.CommandFlag.ADMIN;
import static dev.cinnabar.commands.CommandFlag.ALLOW_BUSY;
import static dev.cinnabar.commands.CommandFlag.FAST;
import static dev.cinnabar.commands.CommandFlag.LOADING;
import static dev.cinnabar.commands.CommandFlag.NOSCRIPT;
import static dev.cinnabar.commands.CommandFlag.NO_MULTI;
import static dev.cinnabar.commands.CommandFlag.PUBSUB;
import static dev.cinnabar.commands.CommandFlag.STALE;
import static java.lang.System.Logger.Level.WARNING;

import dev.cinnabar.commands.Call;
import dev.cinnabar.commands.Category;
import dev.cinnabar.commands.Declaration;
import dev.cinnabar.commands.Declarations;
import dev.cinnabar.commands.Family;
import dev.cinnabar.commands.InfoSection;
import dev.cinnabar.commands.acl.AclCommands;
import dev.cinnabar.commands.connection.ClientCommands;
import dev.cinnabar.commands.connection.ClientListCommands;
import dev.cinnabar.commands.connection.ConnectionCommands;
import dev.cinnabar.commands.connection.SessionCommands;
import dev.cinnabar.commands.connection.UnblockCommand;
import dev.cinnabar.commands.introspection.CommandCommands;
import dev.cinnabar.commands.pubsub.PubSubCommands;
import dev.cinnabar.commands.server.InfoCommand;
import dev.cinnabar.commands.tracking.TrackingCommands;
import dev.cinnabar.resp.CommandException;
import dev.cinnabar.resp.ReplyWriter;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** Everything that a sentinel's clients can do: some of a server's commands, three that differ, and SENTINEL. */
public final class SentinelCatalog {
    static final String NOT_SAVED = "ERR Failed to save config file. Check server logs.";

    private SentinelCatalog() {}

    public static Declarations commands() {
        Declarations all = new Declarations();
        InfoCommand.declare(all);
        CommandCommands.declare(all);
        all.only("ping"::equals, ConnectionCommands::declare);
        all.only(Set.of("hello", "auth")::contains, SessionCommands::declare);
        all.only(name -> !name.equals("client|no-touch"), ClientCommands::declare);
        ClientListCommands.declare(all);
        TrackingCommands.declare(all);
        UnblockCommand.declare(all);
        AclCommands.declare(all);
        all.only(name -> name.matches("p?(un)?subscribe"), PubSubCommands::declare);

        Family<Sentinel> family = all.family("sentinel", workspace -> SentinelService.of(workspace).sentinel);
        declareOwnVersions(family);
        family.container("sentinel")
                .flags(ADMIN)
                .since("2.8.4")
                .summary("Commands about the groups that a sentinel watches.");
        family.help("sentinel").since("6.2.0");
        QueryCommands.declare(family);
        ControlCommands.declare(family);
        OptionCommands.declare(family);
        all.info(InfoSection.SENTINEL, (server, fields) -> report(SentinelService.of(server).sentinel, fields));
        return all;
    }

    /** Declares a subcommand of SENTINEL. */
    static Declaration add(Family<Sentinel> family, String word, int arity, BiConsumer<Sentinel, Call> handler) {
        return family.add("sentinel|" + word, arity, (sentinel, call) -> {
                    sentinel.clock.read();
                    handler.accept(sentinel, call);
                })
                .flags(ADMIN)
                .since("2.8.4");
    }

    static String word(Call call, int index) {
        return call.args().get(index).toString();
    }

    /** The group that the first argument after the subcommand names. */
    static Group group(Sentinel sentinel, Call call) {
        Group group = sentinel.group(word(call, 2));
        if (group == null) {
            throw new CommandException("ERR No such master with that name");
        }
        return group;
    }

    /** As in Redis, a change that cannot be saved holds all the same. */
    static void saveAndReply(Sentinel sentinel, ReplyWriter reply) {
        if (sentinel.save()) {
            reply.ok();
        } else {
            reply.error(NOT_SAVED);
        }
    }

    private static void declareOwnVersions(Family<Sentinel> family) {
        family.add("role", 1, SentinelCatalog::role)
                .flags(NOSCRIPT, LOADING, STALE, FAST)
                .categories(Category.ADMIN, Category.DANGEROUS)
                .since("2.8.12")
                .summary("Says that this is a sentinel, and names its groups.");
        family.add("publish", 3, SentinelCatalog::publish)
                .flags(PUBSUB, LOADING, STALE, FAST)
                .since("2.0.0")
                .syntax("channel message")
                .summary("Takes another sentinel's greeting.");
        family.add("shutdown", -1, (_, call) -> shutdown(call))
                .flags(ADMIN, NOSCRIPT, LOADING, STALE, NO_MULTI, ALLOW_BUSY)
                .syntax("[NOSAVE | SAVE] [NOW] [FORCE] [ABORT]")
                .summary("Stops the sentinel.");
    }

    private static void role(Sentinel sentinel, Call call) {
        call.reply().array(2);
        call.reply().bulk("sentinel");
        call.reply().array(sentinel.groups().size());
        sentinel.groups().forEach(group -> call.reply().bulk(group.name));
    }

    private static void publish(Sentinel sentinel, Call call) {
        if (!word(call, 1).equals(Hello.CHANNEL)) {
            throw new CommandException("ERR Only HELLO messages are accepted by Sentinel instances.");
        }
        sentinel.clock.read();
        sentinel.gossip.hear(word(call, 2));
        call.reply().integer(1);
    }

    private static void shutdown(Call call) {
        if (call.args().count() == 2 && call.args().is(1, "ABORT")) {
            throw new CommandException("ERR No shutdown in progress.");
        }
        for (int index = 1; index < call.args().count(); index++) {
            if (Stream.of("NOSAVE", "SAVE", "NOW", "FORCE")
                    .noneMatch(call.args().get(index)::is)) {
                throw CommandException.syntax();
            }
        }
        call.server().log().log(WARNING, "User requested shutdown...");
        call.client().link().closeAfterReply();
        call.server().lifetime().stop();
    }

    private static void report(Sentinel sentinel, InfoSection.Fields fields) {
        Clock clock = sentinel.clock;
        fields.put("sentinel_masters", sentinel.groups().size());
        fields.put("sentinel_tilt", clock.isTilted() ? 1 : 0);
        fields.put("sentinel_tilt_since_seconds", clock.isTilted() ? clock.since(clock.tiltedAt()) / 1000 : -1);
        fields.put("sentinel_total_tilt", clock.tilts());
        fields.put("sentinel_running_scripts", sentinel.scripts.running());
        fields.put("sentinel_scripts_queue_length", sentinel.scripts.jobs.size());
        fields.put(
                "sentinel_simulate_failure_flags",
                sentinel.crashPoints.stream().mapToInt(point -> point.bit).sum());
        int index = 0;
        for (Group group : sentinel.groups()) {
            Member primary = group.primary();
            String status = group.agreement().isReached() ? "odown" : primary.isDown() ? "sdown" : "ok";
            fields.put(
                    "master" + index++,
                    "name=" + group.name + ",status=" + status + ",address=" + sentinel.names.shown(primary.address)
                            + ":"
                            + primary.address.port() + ",slaves=" + group.replicas.size() + ",sentinels="
                            + (group.peers.size() + 1));
        }
    }
}
