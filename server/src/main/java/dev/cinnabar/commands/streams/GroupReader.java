package dev.cinnabar.commands.streams;

import static dev.cinnabar.commands.streams.ReadOptions.NOT_GIVEN;
import static dev.cinnabar.memory.Memory.NULL;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.keyspace.Keyspace;
import dev.cinnabar.resp.ReplyWriter;
import dev.cinnabar.structures.LongList;
import dev.cinnabar.structures.stream.EntryCursor;
import dev.cinnabar.structures.stream.Group;
import dev.cinnabar.structures.stream.PendingList;
import dev.cinnabar.structures.stream.Stream;
import dev.cinnabar.structures.stream.StreamId;

/** What XREADGROUP does with each stream, which must be the one that is open. */
final class GroupReader {
    /** How often a blocked claimer looks for entries that others have been given meanwhile, at most. */
    private static final long LEAST_POLL_MILLIS = 100;

    /** A pending entry's record, and its places in two half-full trees. */
    private static final long BYTES_PER_DELIVERY = 160;

    private static final int DELIVERIES_WITHOUT_ROOM = 1000;

    private final Keyspace keys;
    private final Streams streams;
    private final Stream stream;
    private final EntryCursor cursor;
    private final EntryWriter writer;
    private final ReadOptions options;
    private final StreamId id = new StreamId();
    private final LongList chosen = new LongList();
    private long newCount;
    private long millisUntilClaimable;

    GroupReader(Keyspace keys, Streams streams, EntryWriter writer, ReadOptions options) {
        this.keys = keys;
        this.streams = streams;
        this.writer = writer;
        this.options = options;
        stream = streams.current();
        cursor = stream.cursor();
    }

    void start() {
        millisUntilClaimable = Math.max(options.claimIdleMillis, LEAST_POLL_MILLIS);
    }

    /** After {@link #gather} has found nothing in any stream: when to look again. */
    long millisUntilClaimable() {
        return millisUntilClaimable;
    }

    /** Answers with the consumer's pending entries from this ID on. */
    void repeat(ReplyWriter reply, Slice key, Group group, long consumer, StreamId from) {
        PendingList list = group.pending();
        long first = list.positionFrom(consumer, from);
        long count = list.countFrom(first, options.limit);
        reply.array(count);
        for (long position = first; count-- > 0; position = list.nextPosition(position)) {
            long pending = list.pendingAt(position);
            if (cursor.seek(list.id(pending, id))) {
                writer.entry(reply, cursor);
                list.assign(pending, consumer, keys.now());
                list.countDelivery(pending);
                streams.groupEffects().delivered(key, group, pending);
            } else {
                reply.array(2);
                writer.id(reply, id);
                reply.nilArray();
            }
        }
    }

    /** Chooses the idle entries to claim and the new ones to deliver, and tells whether there are any. */
    boolean gather(Group group) {
        chosen.clear();
        if (options.claimIdleMillis != NOT_GIVEN) {
            chooseIdle(group.pending());
        }
        newCount = cursor.after(group.lastId()) ? cursor.countToEnd(options.limit - chosen.size()) : 0;
        if (!keys.hasRoomFor((chosen.size() + newCount) * BYTES_PER_DELIVERY)) { // The rest is for later reads.
            chosen.truncate(Math.min(chosen.size(), DELIVERIES_WITHOUT_ROOM));
            newCount = Math.min(newCount, DELIVERIES_WITHOUT_ROOM - chosen.size());
        }
        return chosen.size() + newCount > 0;
    }

    private void chooseIdle(PendingList list) {
        long pending = list.idlest();
        for (; pending != NULL && chosen.size() < options.limit; pending = list.lessIdle(pending)) {
            long millisToGo = options.claimIdleMillis - streams.idleMillis(list, pending);
            if (millisToGo > 0) {
                millisUntilClaimable = Math.min(millisUntilClaimable, millisToGo);
                return;
            }
            if (stream.contains(list.id(pending, id))) {
                chosen.accept(pending);
            }
        }
    }

    /** Answers with what was gathered. */
    void deliver(ReplyWriter reply, Slice key, Group group, long consumer) {
        PendingList list = group.pending();
        reply.array(chosen.size() + newCount);
        for (int i = 0; i < chosen.size(); i++) {
            long pending = chosen.get(i);
            cursor.seek(list.id(pending, id));
            writeEntry(reply, streams.idleMillis(list, pending), list.deliveries(pending));
            list.assign(pending, consumer, keys.now());
            list.countDelivery(pending);
            streams.groupEffects().delivered(key, group, pending);
        }
        if (chosen.size() > 0) {
            cursor.after(group.lastId());
        }
        for (long i = 0; i < newCount; i++) {
            writeEntry(reply, 0, 0);
            stream.advance(group, cursor.id());
            if (options.needsAck) {
                long pending = list.findOrAdd(cursor.id());
                list.assign(pending, consumer, keys.now());
                list.setDeliveries(pending, 1);
                streams.groupEffects().delivered(key, group, pending);
            }
            cursor.next();
        }
        keys.countChanges(1);
        if (newCount > 0) {
            streams.groupEffects().moved(key, group);
        }
        if (chosen.size() > 0 || options.needsAck) {
            group.consumers().setActiveTime(consumer, keys.now());
        }
    }

    /** With CLAIM, each entry also tells of its past. */
    private void writeEntry(ReplyWriter reply, long idleMillis, long earlierDeliveries) {
        if (options.claimIdleMillis == NOT_GIVEN) {
            writer.entry(reply, cursor);
        } else {
            reply.array(4);
            writer.idAndFields(reply, cursor);
            reply.integer(idleMillis);
            reply.integer(earlierDeliveries);
        }
    }
}
