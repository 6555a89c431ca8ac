package dev.cinnabar.commands.pubsub;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Client;
import dev.cinnabar.commands.Server;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.resp.ReplyWriter;
import java.util.List;
import java.util.function.Predicate;

/** What a cluster asks of publish and subscribe. Where there is a workspace, it must hold the roaming token. */
public final class ClusterChannels {
    private ClusterChannels() {}

    public static void relayTo(Server server, Subscriptions.Relay relay) {
        Subscriptions.of(server).relay = relay;
    }

    /** Gives this node's subscribers a message that was published on another. */
    public static void deliver(Workspace workspace, Slice channel, Slice message, boolean toShard) {
        Publisher publisher = workspace.tool(Publisher.class, Publisher::new);
        if (toShard) {
            publisher.publish(Topic.SHARD_CHANNEL, channel, message);
        } else {
            publisher.publish(channel, message);
        }
    }

    /** Ends the subscriptions to shard channels that have gone to another shard, and tells their clients. */
    public static void close(Workspace workspace, Predicate<Slice> isGone) {
        Subscriptions all = Subscriptions.of(workspace.server());
        ReplyWriter notice = workspace.newReplyWriter();
        for (Audience audience : List.copyOf(all.audiences(Topic.SHARD_CHANNEL).values())) {
            for (Client client : isGone.test(audience.name) ? audience.roll() : new Client[0]) {
                Subscriber subscriber = Subscriber.of(client, all);
                subscriber.unsubscribe(
                        Topic.SHARD_CHANNEL, audience.name, workspace.keys().guard());
                notice.setResp3(client.isResp3());
                int left = subscriber.countBeside(Topic.SHARD_CHANNEL);
                PubSubCommands.confirm(notice, Topic.SHARD_CHANNEL.unsubscribe, audience.name, left);
                workspace.server().post().sendReply(client, notice.take());
                client.link().noticeInbox();
                subscriber.retireIfIdle();
            }
        }
    }
}
