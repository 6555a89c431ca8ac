package dev.cinnabar.cluster.bus;

import dev.cinnabar.bytes.Slice;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One message on the bus. Whatever its type, it says how its sender stands. */
record Packet(PacketType type, Sender sender, Body body) {
    /**
     * @param contact has no IP address unless the sender announces one
     * @param primaryId null for a primary. A replica gives its primary's slots and epoch.
     * @param paused whether it has paused its clients for a manual failover, so that its offset is final
     * @param forced whether it asks for votes although its primary has not failed
     */
    record Sender(
            String id,
            Contact contact,
            @Nullable String primaryId,
            SlotSet slots,
            long configEpoch,
            long currentEpoch,
            long replicationOffset,
            boolean refusesFailover,
            boolean seesClusterUp,
            boolean knowsExtensions,
            boolean paused,
            boolean forced) {}

    sealed interface Body {}

    record Nothing() implements Body {}

    /** Of a PING, PONG or MEET. */
    record Gossip(List<Rumour> rumours, @Nullable Extensions extensions) implements Body {}

    record Failure(String id) implements Body {}

    /** Corrects a node that claims slots which this member holds under a later epoch. */
    record Update(String id, long configEpoch, SlotSet slots) implements Body {}

    record Publication(Slice channel, Slice message) implements Body {}

    /** What the sender thinks of a third node. The times are in Unix seconds. */
    record Rumour(
            String id,
            Contact contact,
            boolean isReplica,
            Member.Health health,
            long pingSentAt,
            long pongReceivedAt) {}

    /**
     * Texts that are absent are empty.
     *
     * @param forgotten the IDs of removed nodes, each with the seconds for which it must stay out
     * @param secret the password for connections between nodes, of which the cluster settles on the least
     */
    record Extensions(String hostname, String humanName, String shardId, Map<String, Long> forgotten, String secret) {}
}
