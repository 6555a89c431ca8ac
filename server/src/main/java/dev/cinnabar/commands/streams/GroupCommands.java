package dev.cinnabar.commands.streams;

import static dev.cinnabar.commands.CommandFlag.DENYOOM;
import static dev.cinnabar.commands.CommandFlag.WRITE;
import static dev.cinnabar.commands.KeyUse.DELETE;
import static dev.cinnabar.commands.KeyUse.INSERT;
import static dev.cinnabar.commands.KeyUse.RW;
import static dev.cinnabar.commands.KeyUse.UPDATE;
import static dev.cinnabar.memory.Memory.NULL;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Call;
import dev.cinnabar.commands.Category;
import dev.cinnabar.commands.Declarations;
import dev.cinnabar.commands.Family;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.keyspace.Event;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.CommandException;
import dev.cinnabar.structures.stream.Group;
import dev.cinnabar.structures.stream.Groups;
import dev.cinnabar.structures.stream.Stream;
import dev.cinnabar.structures.stream.StreamId;

/** XGROUP. */
final class GroupCommands {
    private static final Event CREATED = Streams.event("xgroup-create");
    private static final Event MOVED = Streams.event("xgroup-setid");
    private static final Event DESTROYED = Streams.event("xgroup-destroy");
    private static final Event CONSUMER_DELETED = Streams.event("xgroup-delconsumer");

    private static final int FIRST_OPTION = 5;

    private record Options(boolean makesStream, long entriesRead) {}

    private final Streams streams;
    private final IdSyntax ids = new IdSyntax();
    private final StreamId id = new StreamId();

    private GroupCommands(Workspace workspace) {
        streams = new Streams(workspace);
    }

    static void declare(Declarations all) {
        Family<GroupCommands> family = all.family("stream", GroupCommands::new, Category.STREAM);
        family.container("xgroup").since("5.0.0").summary("Manages consumer groups and their consumers.");
        family.add("xgroup|create", -5, GroupCommands::create)
                .flags(WRITE, DENYOOM)
                .key(2, RW, INSERT)
                .since("5.0.0")
                .syntax("key group <id | $> [MKSTREAM] [ENTRIESREAD entriesread:int]")
                .summary("Makes a group, which will read from after the given ID.");
        family.add("xgroup|setid", -5, GroupCommands::setId)
                .flags(WRITE)
                .key(2, RW, UPDATE)
                .since("5.0.0")
                .syntax("key group <id | $> [ENTRIESREAD entriesread:int]")
                .summary("Has a group read from after the given ID.");
        family.add("xgroup|destroy", 4, GroupCommands::destroy)
                .flags(WRITE)
                .key(2, RW, DELETE)
                .since("5.0.0")
                .syntax("key group")
                .summary("Removes a group with its consumers and its pending list.");
        family.add("xgroup|createconsumer", 5, GroupCommands::createConsumer)
                .flags(WRITE, DENYOOM)
                .key(2, RW, INSERT)
                .since("6.2.0")
                .syntax("key group consumer")
                .summary("Adds a consumer to a group.");
        family.add("xgroup|delconsumer", 5, GroupCommands::deleteConsumer)
                .flags(WRITE)
                .key(2, RW, DELETE)
                .since("5.0.0")
                .syntax("key group consumer")
                .summary("Removes a consumer, and counts the pending entries that went with it.");
        family.help("xgroup").since("5.0.0");
    }

    private void create(Call call) {
        Arguments args = call.args();
        Options options = options(args, true);
        Slice key = args.get(2);
        Stream stream = options.makesStream ? streams.write(key) : existing(args);
        if (args.count() > FIRST_OPTION + 3) {
            throw CommandException.badSubcommand(args, "XGROUP");
        }
        if (!args.is(4, "$")) {
            ids.exact(args.get(4), id);
        } else if (stream != null) {
            id.set(stream.lastId());
        } else {
            id.set(0, 0);
        }
        if (stream == null) {
            stream = streams.open(streams.create(key));
            call.keys().lapsed(key);
        } else if (stream.groups().find(args.get(3)) != null) {
            throw new CommandException("BUSYGROUP Consumer Group name already exists");
        }
        stream.groups().add(args.get(3)).moveTo(id, entriesRead(options, stream));
        report(call, CREATED);
        call.reply().ok();
    }

    private void setId(Call call) {
        Arguments args = call.args();
        Options options = options(args, false);
        Stream stream = existing(args);
        Group group = Streams.subcommandGroup(stream, args);
        if (args.count() > FIRST_OPTION + 2) {
            throw CommandException.badSubcommand(args, "XGROUP");
        }
        group.moveTo(args.is(4, "$") ? stream.lastId() : ids.bound(args.get(4), 0, id), entriesRead(options, stream));
        report(call, MOVED);
        call.reply().ok();
    }

    private void destroy(Call call) {
        Slice key = call.args().get(2);
        Groups groups = existing(call.args()).groups();
        Group group = groups.find(call.args().get(3));
        if (group != null) {
            call.keys().garbage().release(groups.remove(group));
            report(call, DESTROYED);
            streams.wakeReaders(key);
        }
        call.reply().flag(group != null);
    }

    private void createConsumer(Call call) {
        Arguments args = call.args();
        Group group = Streams.subcommandGroup(existing(args), args);
        boolean isNew = group.consumers().find(args.get(4)) == NULL;
        if (isNew) {
            streams.meetConsumer(args.get(2), group, args.get(4));
        }
        call.reply().flag(isNew);
    }

    private void deleteConsumer(Call call) {
        Arguments args = call.args();
        Group group = Streams.subcommandGroup(existing(args), args);
        long consumer = group.consumers().find(args.get(4));
        call.reply().integer(consumer == NULL ? 0 : group.consumers().pendingCount(consumer));
        if (consumer != NULL) {
            streams.removeConsumer(args.get(2), group, consumer);
            report(call, CONSUMER_DELETED);
        }
    }

    private static void report(Call call, Event event) {
        call.keys().countChanges(1);
        call.keys().announce(call.args().get(2), event);
    }

    private Stream existing(Arguments args) {
        Stream stream = streams.write(args.get(2));
        if (stream == null) {
            throw new CommandException("ERR The XGROUP subcommand requires the key to exist. Note that for CREATE you"
                    + " may want to use the MKSTREAM option to create an empty stream automatically.");
        }
        return stream;
    }

    private static Options options(Arguments args, boolean creating) {
        boolean makesStream = false;
        long entriesRead = Group.UNKNOWN;
        for (int i = FIRST_OPTION; i < args.count(); i++) {
            if (creating && args.is(i, "MKSTREAM")) {
                makesStream = true;
            } else if (args.is(i, "ENTRIESREAD") && i + 1 < args.count()) {
                entriesRead = args.integer(++i);
                if (entriesRead < Group.UNKNOWN) {
                    throw new CommandException("ERR value for ENTRIESREAD must be positive or -1");
                }
            } else {
                throw CommandException.badSubcommand(args, "XGROUP");
            }
        }
        return new Options(makesStream, entriesRead);
    }

    /** A group cannot have read more than was ever added. */
    private static long entriesRead(Options options, Stream stream) {
        return Math.min(options.entriesRead, stream.entriesAdded());
    }
}
