package dev.cinnabar.commands.streams;

import static dev.cinnabar.commands.CommandFlag.READONLY;
import static dev.cinnabar.commands.KeyUse.ACCESS;
import static dev.cinnabar.commands.KeyUse.RO;
import static dev.cinnabar.structures.stream.PendingList.NOBODY;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Call;
import dev.cinnabar.commands.Category;
import dev.cinnabar.commands.Declaration;
import dev.cinnabar.commands.Declarations;
import dev.cinnabar.commands.Family;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.CommandException;
import dev.cinnabar.resp.ReplyWriter;
import dev.cinnabar.structures.stream.Consumers;
import dev.cinnabar.structures.stream.EntryCursor;
import dev.cinnabar.structures.stream.Group;
import dev.cinnabar.structures.stream.PendingList;
import dev.cinnabar.structures.stream.Producers;
import dev.cinnabar.structures.stream.Stream;
import dev.cinnabar.structures.stream.StreamId;
import org.jspecify.annotations.Nullable;

/** XINFO. */
final class InfoCommands {
    private static final long DEFAULT_COUNT = 10;
    private static final int COMMON_FIELDS = 13;

    private final Streams streams;
    private final EntryWriter writer;
    private final StreamId id = new StreamId();

    private InfoCommands(Workspace workspace) {
        streams = new Streams(workspace);
        writer = new EntryWriter();
    }

    static void declare(Declarations all) {
        Family<InfoCommands> family = all.family("stream", InfoCommands::new, Category.STREAM);
        family.container("xinfo").since("5.0.0").summary("Describes streams, groups and consumers.");
        subcommand(family.add("xinfo|stream", -3, InfoCommands::stream))
                .syntax("key [FULL [COUNT count:int]]")
                .summary("Describes a stream; in full, with its groups and the start of each list.");
        subcommand(family.add("xinfo|groups", 3, InfoCommands::groups))
                .syntax("key")
                .summary("Describes the groups of a stream.");
        subcommand(family.add("xinfo|consumers", 4, InfoCommands::consumers))
                .tips("nondeterministic_output")
                .syntax("key group")
                .summary("Describes the consumers of a group.");
        family.help("xinfo").since("5.0.0");
    }

    private static Declaration subcommand(Declaration command) {
        return command.flags(READONLY).key(2, RO, ACCESS).since("5.0.0");
    }

    private void stream(Call call) {
        Stream stream = existing(call);
        Arguments args = call.args();
        if (args.count() == 3) {
            describeBriefly(call.reply(), stream);
            return;
        }
        if (!args.is(3, "FULL") || (args.count() != 4 && !(args.count() == 6 && args.is(4, "COUNT")))) {
            throw CommandException.badSubcommand(args, "XINFO");
        }
        long count = args.count() == 6 ? args.integer(5) : DEFAULT_COUNT;
        describeFully(call.reply(), stream, count < 0 ? DEFAULT_COUNT : count == 0 ? Long.MAX_VALUE : count);
    }

    private void describeBriefly(ReplyWriter reply, Stream stream) {
        reply.map(COMMON_FIELDS + 3);
        commonFields(reply, stream);
        field(reply, "groups", stream.groups().count());
        EntryCursor cursor = stream.cursor();
        entryField(reply, "first-entry", cursor.first() ? cursor : null);
        entryField(reply, "last-entry", cursor.last() ? cursor : null);
    }

    private void describeFully(ReplyWriter reply, Stream stream, long limit) {
        reply.map(COMMON_FIELDS + 2);
        commonFields(reply, stream);
        reply.bulk("entries");
        stream.cursor().first();
        writer.entries(reply, stream.cursor(), Math.min(limit, stream.length()));
        reply.bulk("groups");
        reply.array(stream.groups().count());
        stream.groups().forEach(group -> describeFully(reply, stream, group, limit));
    }

    private void commonFields(ReplyWriter reply, Stream stream) {
        field(reply, "length", stream.length());
        field(reply, "radix-tree-keys", stream.blockCount());
        field(reply, "radix-tree-nodes", stream.indexNodeCount());
        field(reply, "last-generated-id", stream.lastId());
        field(reply, "max-deleted-entry-id", stream.maxDeletedId());
        field(reply, "entries-added", stream.entriesAdded());
        field(reply, "recorded-first-entry-id", stream.firstId());
        Producers producers = stream.producers();
        field(reply, "idmp-duration", producers.durationSeconds());
        field(reply, "idmp-maxsize", producers.maxSize());
        field(reply, "pids-tracked", producers.count());
        field(reply, "iids-tracked", producers.tracked());
        field(reply, "iids-added", producers.added());
        field(reply, "iids-duplicates", producers.duplicates());
    }

    private void describeFully(ReplyWriter reply, Stream stream, Group group, long limit) {
        reply.map(8);
        field(reply, "name", group.name());
        progressFields(reply, stream, group);
        field(reply, "pel-count", group.pending().count());
        field(reply, "nacked-count", group.pending().releasedCount());
        pendingField(reply, group, NOBODY, limit);
        Consumers consumers = group.consumers();
        reply.bulk("consumers");
        reply.array(consumers.count());
        for (long consumer : consumers.all()) {
            reply.map(5);
            field(reply, "name", consumers.name(consumer));
            field(reply, "seen-time", consumers.seenTime(consumer));
            field(reply, "active-time", consumers.activeTime(consumer));
            field(reply, "pel-count", consumers.pendingCount(consumer));
            pendingField(reply, group, consumer, limit);
        }
    }

    /** The rows of a whole group name their owners. */
    private void pendingField(ReplyWriter reply, Group group, long consumer, long limit) {
        PendingList list = group.pending();
        long position = list.positionFrom(consumer, id.set(0, 0));
        long count = list.countFrom(position, limit);
        reply.bulk("pending");
        reply.array(count);
        for (; count > 0; count--, position = list.nextPosition(position)) {
            long pending = list.pendingAt(position);
            reply.array(consumer == NOBODY ? 4 : 3);
            writer.id(reply, list.id(pending, id));
            if (consumer == NOBODY) {
                reply.bulk(group.ownerName(pending));
            }
            reply.integer(list.deliveryTime(pending));
            reply.integer(list.deliveries(pending));
        }
    }

    private void groups(Call call) {
        Stream stream = existing(call);
        ReplyWriter reply = call.reply();
        reply.array(stream.groups().count());
        stream.groups().forEach(group -> {
            reply.map(6);
            field(reply, "name", group.name());
            field(reply, "consumers", group.consumers().count());
            field(reply, "pending", group.pending().count());
            progressFields(reply, stream, group);
        });
    }

    private void progressFields(ReplyWriter reply, Stream stream, Group group) {
        field(reply, "last-delivered-id", group.lastId());
        reply.bulk("entries-read");
        if (group.entriesRead() == Group.UNKNOWN) {
            reply.nil();
        } else {
            reply.integer(group.entriesRead());
        }
        reply.bulk("lag");
        stream.lag(group).ifPresentOrElse(reply::integer, reply::nil);
    }

    private void consumers(Call call) {
        Consumers consumers =
                Streams.subcommandGroup(existing(call), call.args()).consumers();
        ReplyWriter reply = call.reply();
        long now = call.keys().now();
        reply.array(consumers.count());
        for (long consumer : consumers.all()) {
            long active = consumers.activeTime(consumer);
            reply.map(4);
            field(reply, "name", consumers.name(consumer));
            field(reply, "pending", consumers.pendingCount(consumer));
            field(reply, "idle", Math.max(0, now - consumers.seenTime(consumer)));
            field(reply, "inactive", active == Consumers.NEVER_ACTIVE ? active : Math.max(0, now - active));
        }
    }

    private Stream existing(Call call) {
        Stream stream = streams.read(call.args().get(2));
        if (stream == null) {
            throw Streams.noSuchKey();
        }
        return stream;
    }

    private void entryField(ReplyWriter reply, String name, @Nullable EntryCursor cursor) {
        reply.bulk(name);
        if (cursor == null) {
            reply.nil();
        } else {
            writer.entry(reply, cursor);
        }
    }

    private void field(ReplyWriter reply, String name, StreamId value) {
        reply.bulk(name);
        writer.id(reply, value);
    }

    private static void field(ReplyWriter reply, String name, Slice value) {
        reply.bulk(name);
        reply.bulk(value);
    }

    private static void field(ReplyWriter reply, String name, long value) {
        reply.bulk(name);
        reply.integer(value);
    }
}
