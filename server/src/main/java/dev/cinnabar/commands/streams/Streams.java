package dev.cinnabar.commands.streams;

import static dev.cinnabar.memory.Memory.NULL;
import static dev.cinnabar.structures.stream.PendingList.NOBODY;
import static java.util.Objects.requireNonNull;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Blocking;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.config.Config;
import dev.cinnabar.config.KeyspaceEvents.Flag;
import dev.cinnabar.config.Settings;
import dev.cinnabar.keyspace.Entry;
import dev.cinnabar.keyspace.Event;
import dev.cinnabar.keyspace.Keyspace;
import dev.cinnabar.keyspace.Kind;
import dev.cinnabar.keyspace.Type;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.CommandException;
import dev.cinnabar.structures.Budget;
import dev.cinnabar.structures.stream.Group;
import dev.cinnabar.structures.stream.PendingList;
import dev.cinnabar.structures.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Opens streams, groups and consumers for one family of handlers. There is one view, so each lookup ends the last.
 *
 * <p>As in Redis, only a change to the entries counts as a change to the key for WATCH and tracking. A change to groups
 * or counters is counted and logged, and at most announced.
 */
final class Streams {
    private static final Event CONSUMER_CREATED = event("xgroup-createconsumer");

    private static final int ENTRIES_TIDIED_AT_ONCE = 128;

    private final Budget budget = new Budget();
    private final Keyspace keys;
    private final Config config;
    private final Blocking blocking;
    private final Stream stream;
    private final GroupEffects groupEffects;

    Streams(Workspace workspace) {
        keys = workspace.keys();
        config = workspace.config();
        blocking = workspace.blocking();
        groupEffects = new GroupEffects(workspace);
        stream = new Stream(workspace.allocator(), workspace.newTable());
    }

    static Event event(String name) {
        return new Event(Flag.STREAM, name);
    }

    static CommandException noSuchKey() {
        return new CommandException("ERR no such key");
    }

    Stream open(Entry entry) {
        return stream.open(entry.address());
    }

    @Nullable
    Stream read(Slice key) {
        Entry entry = keys.read(key, Type.STREAM);
        return entry == null ? null : open(entry);
    }

    @Nullable
    Stream write(Slice key) {
        Entry entry = keys.write(key, Type.STREAM);
        return entry == null ? null : open(entry);
    }

    /** Opens for writing, but counts as a hit or a miss, as Redis's commands on pending entries do. */
    @Nullable
    Stream consume(Slice key) {
        return keys.read(key, Type.STREAM) == null ? null : write(key);
    }

    Entry create(Slice key) {
        Entry entry = keys.create(key, Kind.STREAM, Stream.ROOT_BYTES);
        stream.create(entry.address())
                .producers()
                .configure(config.get(Settings.STREAM_IDMP_DURATION), config.get(Settings.STREAM_IDMP_MAXSIZE));
        return entry;
    }

    GroupEffects groupEffects() {
        return groupEffects;
    }

    /** The stream that was opened last. */
    Stream current() {
        return stream;
    }

    /** The group of a command that starts {@code key group}. */
    static Group group(@Nullable Stream stream, Arguments args) {
        Group group = stream == null ? null : stream.groups().find(args.get(2));
        if (group == null) {
            throw new CommandException(noGroup(args, 1, 2));
        }
        return group;
    }

    static String noGroup(Arguments args, int keyIndex, int groupIndex) {
        return "NOGROUP No such key '" + args.text(keyIndex) + "' or consumer group '" + args.text(groupIndex) + "'";
    }

    /** The group of a subcommand that starts {@code key group}. */
    static Group subcommandGroup(Stream stream, Arguments args) {
        Group group = stream.groups().find(args.get(3));
        if (group == null) {
            throw new CommandException(
                    "NOGROUP No such consumer group '" + args.text(3) + "' for key name '" + args.text(2) + "'");
        }
        return group;
    }

    /** Finds or makes a consumer, and notes that it was seen. */
    long meetConsumer(Slice key, Group group, Slice name) {
        group.tidy(budget.refill(ENTRIES_TIDIED_AT_ONCE)); // The sweep may be off, as on a replica.
        long consumer = group.consumers().find(name);
        if (consumer == NULL) {
            consumer = group.consumers().add(name, keys.now());
            keys.announce(key, CONSUMER_CREATED);
            groupEffects.consumerCreated(key, group, name);
        }
        group.consumers().setSeenTime(consumer, keys.now());
        return consumer;
    }

    /** Quick however many entries are pending with it: the sweep frees most of them. */
    void removeConsumer(Slice key, Group group, long consumer) {
        stream.groups().removeConsumer(group, consumer, budget.refill(ENTRIES_TIDIED_AT_ONCE));
        if (stream.groups().isUntidy()) {
            requireNonNull(keys.write(key)).notePartDeadline(StreamLayout.AT_ONCE);
        }
    }

    /** Never negative, though the loop that delivered it may have read the clock later than this one. */
    long idleMillis(PendingList list, long pending) {
        return Math.max(0, keys.now() - list.deliveryTime(pending));
    }

    /** A released entry is idle enough for anyone. */
    boolean isIdleFor(long millis, PendingList list, long pending) {
        return list.owner(pending) == NOBODY || idleMillis(list, pending) >= millis;
    }

    /** Has the blocked readers look again after a change to a group. */
    void wakeReaders(Slice key) {
        blocking.keyChanged(keys.database(), key);
    }
}
