package dev.cinnabar.commands.pubsub;

import static dev.cinnabar.commands.CommandFlag.DENYOOM;
import static dev.cinnabar.commands.CommandFlag.FAST;
import static dev.cinnabar.commands.CommandFlag.LOADING;
import static dev.cinnabar.commands.CommandFlag.MAY_REPLICATE;
import static dev.cinnabar.commands.CommandFlag.NOSCRIPT;
import static dev.cinnabar.commands.CommandFlag.PUBSUB;
import static dev.cinnabar.commands.CommandFlag.STALE;
import static dev.cinnabar.commands.KeyUse.NOT_KEY;
import static dev.cinnabar.commands.pubsub.Topic.CHANNEL;
import static dev.cinnabar.commands.pubsub.Topic.PATTERN;
import static dev.cinnabar.commands.pubsub.Topic.SHARD_CHANNEL;

import dev.cinnabar.bytes.Glob;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Call;
import dev.cinnabar.commands.Client;
import dev.cinnabar.commands.Command;
import dev.cinnabar.commands.Declaration;
import dev.cinnabar.commands.Declarations;
import dev.cinnabar.commands.Family;
import dev.cinnabar.commands.InfoSection;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.CommandException;
import dev.cinnabar.resp.ReplyWriter;
import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Commands that subscribe, publish, and list what is subscribed to. */
public final class PubSubCommands {
    private static final Set<String> ALSO_FOR_SUBSCRIBERS = Set.of("ping", "quit", "reset");

    private final Subscriptions subscriptions;
    private final Publisher publisher;

    private PubSubCommands(Workspace workspace) {
        subscriptions = Subscriptions.of(workspace.server());
        publisher = new Publisher(workspace);
    }

    /** Whether a RESP2 subscriber may send it. The replies of other commands could not be told from messages. */
    public static boolean isForSubscribers(Command command) {
        return command.name().endsWith("subscribe") || ALSO_FOR_SUBSCRIBERS.contains(command.name());
    }

    /** Whether the test accepts each of the client's subscriptions, given its name and whether that is a pattern. */
    public static boolean listensOnlyTo(Client client, BiPredicate<Slice, Boolean> test) {
        Subscriber subscriber = client.state(Subscriber.class);
        return subscriber == null
                || Stream.of(Topic.values())
                        .allMatch(topic ->
                                subscriber.list(topic).stream().allMatch(name -> test.test(name, topic == PATTERN)));
    }

    public static void declare(Declarations all) {
        Family<PubSubCommands> family = all.family("pubsub", PubSubCommands::new);
        declareSubscribing(family);
        declarePublishing(family);
        declareListing(family);
        all.info(
                InfoSection.CLIENTS,
                (server, fields) -> fields.put(
                        "pubsub_clients", Subscriptions.of(server).subscribers.get()));
        all.info(InfoSection.STATS, (server, fields) -> {
            Subscriptions subscriptions = Subscriptions.of(server);
            fields.put("pubsub_channels", subscriptions.audiences(CHANNEL).size());
            fields.put("pubsub_patterns", subscriptions.audiences(PATTERN).size());
            fields.put(
                    "pubsubshard_channels",
                    subscriptions.audiences(SHARD_CHANNEL).size());
        });
    }

    private static void declareSubscribing(Family<PubSubCommands> family) {
        subscribing(family, CHANNEL).syntax("channel...").summary("Listens to channels.");
        unsubscribing(family, CHANNEL).syntax("[channel...]").summary("Stops listening to some or all channels.");
        subscribing(family, PATTERN)
                .syntax("pattern:pattern...")
                .summary("Listens to every channel that matches a pattern.");
        unsubscribing(family, PATTERN)
                .syntax("[pattern:pattern...]")
                .summary("Stops listening to some or all patterns.");
        subscribing(family, SHARD_CHANNEL)
                .keys(1, -1, 1, NOT_KEY)
                .since("7.0.0")
                .syntax("shardchannel...")
                .summary("Listens to shard channels.");
        unsubscribing(family, SHARD_CHANNEL)
                .keys(1, -1, 1, NOT_KEY)
                .since("7.0.0")
                .syntax("[shardchannel...]")
                .summary("Stops listening to some or all shard channels.");
    }

    private static void declarePublishing(Family<PubSubCommands> family) {
        common(family.add("publish", 3, PubSubCommands::publish))
                .flags(FAST, MAY_REPLICATE)
                .since("2.0.0")
                .syntax("channel message")
                .summary("Sends a message to a channel's subscribers, and counts the deliveries.");
        common(family.add("spublish", 3, PubSubCommands::spublish))
                .flags(FAST, MAY_REPLICATE)
                .key(1, NOT_KEY)
                .since("7.0.0")
                .syntax("shardchannel message")
                .summary("Sends a message to a shard channel's subscribers, and counts them.");
    }

    private static void declareListing(Family<PubSubCommands> family) {
        family.container("pubsub").since("2.8.0").summary("Shows what is subscribed to.");
        common(family.add("pubsub|channels", -2, (self, call) -> self.list(call, CHANNEL)))
                .since("2.8.0")
                .syntax("[pattern:pattern]")
                .summary("Lists the channels that have subscribers.");
        common(family.add("pubsub|numpat", 2, PubSubCommands::countPatterns))
                .since("2.8.0")
                .summary("Counts the different patterns that have subscribers.");
        common(family.add("pubsub|numsub", -2, (self, call) -> self.count(call, CHANNEL)))
                .since("2.8.0")
                .syntax("[channel...]")
                .summary("Counts the subscribers of each channel, without those of patterns.");
        common(family.add("pubsub|shardchannels", -2, (self, call) -> self.list(call, SHARD_CHANNEL)))
                .since("7.0.0")
                .syntax("[pattern:pattern]")
                .summary("Lists the shard channels that have subscribers.");
        common(family.add("pubsub|shardnumsub", -2, (self, call) -> self.count(call, SHARD_CHANNEL)))
                .since("7.0.0")
                .syntax("[shardchannel...]")
                .summary("Counts the subscribers of each shard channel.");
        family.help("pubsub").since("6.2.0");
    }

    private static Declaration subscribing(Family<PubSubCommands> family, Topic topic) {
        return common(family.add(topic.subscribe, -2, (self, call) -> self.subscribe(call, topic)))
                .flags(DENYOOM, NOSCRIPT)
                .since("2.0.0");
    }

    private static Declaration unsubscribing(Family<PubSubCommands> family, Topic topic) {
        return common(family.add(topic.unsubscribe, -1, (self, call) -> self.unsubscribe(call, topic)))
                .flags(NOSCRIPT)
                .since("2.0.0");
    }

    private static Declaration common(Declaration command) {
        return command.flags(PUBSUB, LOADING, STALE).roaming();
    }

    private void subscribe(Call call, Topic topic) {
        if (topic == SHARD_CHANNEL && !call.mayWait()) {
            throw new CommandException("ERR SSUBSCRIBE isn't allowed for a DENY BLOCKING client");
        }
        Subscriber subscriber = Subscriber.of(call.client(), subscriptions);
        for (Slice name : call.args().from(1)) {
            subscriber.subscribe(topic, name, call.keys().guard());
            confirm(call.reply(), topic.subscribe, name, subscriber.countBeside(topic));
        }
    }

    private void unsubscribe(Call call, Topic topic) {
        Subscriber subscriber = Subscriber.of(call.client(), subscriptions);
        List<Slice> names =
                call.args().count() == 1 ? subscriber.list(topic) : call.args().from(1);
        if (names.isEmpty()) {
            confirm(call.reply(), topic.unsubscribe, null, subscriber.countBeside(topic));
        }
        for (Slice name : names) {
            subscriber.unsubscribe(topic, name, call.keys().guard());
            call.replyWithPushes(); // Events may have come until just now, and none may follow the confirmation.
            confirm(call.reply(), topic.unsubscribe, name, subscriber.countBeside(topic));
        }
        subscriber.retireIfIdle();
    }

    private void publish(Call call) {
        passOn(call, false);
        call.reply().integer(publisher.publish(call.args().get(1), call.args().get(2)));
    }

    private void spublish(Call call) {
        passOn(call, true);
        Arguments args = call.args();
        call.reply().integer(publisher.publish(SHARD_CHANNEL, args.get(1), args.get(2)));
    }

    private void passOn(Call call, boolean toShard) {
        Subscriptions.Relay relay = subscriptions.relay;
        if (relay == null) {
            call.effects().forward(call);
        } else {
            relay.publish(call.args().get(1), call.args().get(2), toShard);
        }
    }

    private void list(Call call, Topic topic) {
        Arguments args = call.args();
        if (args.count() > 3) {
            throw CommandException.badSubcommand(args, "PUBSUB");
        }
        List<Slice> names = subscriptions.audiences(topic).keySet().stream()
                .filter(name -> args.count() == 2 || Glob.matches(args.get(2), name, false))
                .toList();
        call.reply().array(names.size());
        names.forEach(call.reply()::bulk);
    }

    private void count(Call call, Topic topic) {
        Arguments args = call.args();
        call.reply().array(2L * (args.count() - 2));
        for (int index = 2; index < args.count(); index++) {
            Audience audience = subscriptions.audiences(topic).get(args.get(index));
            call.reply().bulk(args.get(index));
            call.reply().integer(audience == null ? 0 : audience.size());
        }
    }

    private void countPatterns(Call call) {
        call.reply().integer(subscriptions.audiences(PATTERN).size());
    }

    static void confirm(ReplyWriter reply, String action, @Nullable Slice name, int remaining) {
        reply.push(3);
        reply.bulk(action);
        if (name == null) {
            reply.nil();
        } else {
            reply.bulk(name);
        }
        reply.integer(remaining);
    }
}
