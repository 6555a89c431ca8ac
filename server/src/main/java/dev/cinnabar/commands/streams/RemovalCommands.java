package dev.cinnabar.commands.streams;

import static dev.cinnabar.commands.CommandFlag.FAST;
import static dev.cinnabar.commands.CommandFlag.WRITE;
import static dev.cinnabar.commands.KeyUse.DELETE;
import static dev.cinnabar.commands.KeyUse.RW;
import static dev.cinnabar.commands.KeyUse.UPDATE;

import dev.cinnabar.commands.Call;
import dev.cinnabar.commands.Category;
import dev.cinnabar.commands.Declarations;
import dev.cinnabar.commands.Family;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.keyspace.Event;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.CommandException;
import dev.cinnabar.resp.ReplyWriter;
import dev.cinnabar.structures.stream.Group;
import dev.cinnabar.structures.stream.References;
import dev.cinnabar.structures.stream.Stream;
import dev.cinnabar.structures.stream.Stream.Deletion;

/** Commands that delete or acknowledge entries by ID. */
final class RemovalCommands {
    private static final Event DELETED = Streams.event("xdel");
    private static final String IDS_SYNTAX = TrimOptions.REFERENCES_SYNTAX + " (IDS numids:int id...)";

    // What XDELEX and XACKDEL say of each ID.
    private static final int NOT_FOUND = -1;
    private static final int DONE = 1;
    private static final int STILL_NEEDED = 2;

    private record Options(References references, int firstId, int idCount) {}

    private final Streams streams;
    private final IdList ids = new IdList();

    private RemovalCommands(Workspace workspace) {
        streams = new Streams(workspace);
    }

    static void declare(Declarations all) {
        Family<RemovalCommands> family = all.family("stream", RemovalCommands::new, Category.STREAM);
        family.add("xdel", -3, RemovalCommands::xdel)
                .flags(WRITE, FAST)
                .key(1, RW, DELETE)
                .since("5.0.0")
                .syntax("key id...")
                .summary("Deletes entries, and counts those that were there.");
        family.add("xdelex", -5, RemovalCommands::xdelex)
                .flags(WRITE, FAST)
                .key(1, RW, DELETE)
                .since("8.2.0")
                .syntax("key " + IDS_SYNTAX)
                .summary("Deletes entries, with a choice of what to do where groups still need them.");
        family.add("xack", -4, RemovalCommands::xack)
                .flags(WRITE, FAST)
                .key(1, RW, UPDATE)
                .since("5.0.0")
                .syntax("key group id...")
                .summary("Takes entries off a group's pending list.");
        family.add("xackdel", -6, RemovalCommands::xackdel)
                .flags(WRITE, FAST)
                .key(1, RW, UPDATE, DELETE)
                .since("8.2.0")
                .syntax("key group " + IDS_SYNTAX)
                .summary("Takes entries off a group's pending list and deletes them.");
    }

    private void xdel(Call call) {
        Arguments args = call.args();
        Stream stream = streams.write(args.get(1));
        if (stream == null) {
            call.reply().integer(0);
            return;
        }
        ids.parse(args, 2, args.count() - 2);
        long before = stream.length();
        for (int i = 0; i < ids.size(); i++) {
            stream.delete(ids.get(i), References.KEEPREF);
        }
        reportDeletions(call, stream, before);
        call.reply().integer(before - stream.length());
    }

    private void xack(Call call) {
        Arguments args = call.args();
        Stream stream = streams.consume(args.get(1));
        Group group = stream == null ? null : stream.groups().find(args.get(2));
        int acknowledged = 0;
        if (group != null) {
            ids.parse(args, 3, args.count() - 3);
            for (int i = 0; i < ids.size(); i++) {
                acknowledged += group.pending().remove(ids.get(i)) ? 1 : 0;
            }
        }
        if (acknowledged > 0) {
            call.keys().countChanges(acknowledged);
        }
        call.reply().integer(acknowledged);
    }

    private void xdelex(Call call) {
        Stream stream = streams.write(call.args().get(1));
        Options options = options(call.args(), 2);
        if (stream == null) {
            replyNoneFound(call.reply(), options);
            return;
        }
        ids.parse(call.args(), options.firstId, options.idCount);
        long before = stream.length();
        call.reply().array(ids.size());
        for (int i = 0; i < ids.size(); i++) {
            call.reply()
                    .integer(
                            switch (stream.delete(ids.get(i), options.references)) {
                                case DELETED -> DONE;
                                case ABSENT -> NOT_FOUND;
                                case STILL_NEEDED -> STILL_NEEDED;
                            });
        }
        if (options.references == References.DELREF) {
            call.keys().countChanges(0); // Groups may have lost entries that the stream no longer had.
        }
        reportDeletions(call, stream, before);
    }

    private void xackdel(Call call) {
        Stream stream = streams.consume(call.args().get(1));
        Options options = options(call.args(), 3);
        Group group = stream == null ? null : stream.groups().find(call.args().get(2));
        if (stream == null || group == null) {
            replyNoneFound(call.reply(), options);
            return;
        }
        ids.parse(call.args(), options.firstId, options.idCount);
        long before = stream.length();
        call.reply().array(ids.size());
        for (int i = 0; i < ids.size(); i++) {
            if (group.pending().remove(ids.get(i))) {
                boolean needed = stream.delete(ids.get(i), options.references) == Deletion.STILL_NEEDED;
                call.keys().countChanges(1);
                call.reply().integer(needed ? STILL_NEEDED : DONE);
            } else {
                call.reply().integer(NOT_FOUND);
            }
        }
        reportDeletions(call, stream, before);
    }

    private static Options options(Arguments args, int first) {
        References references = null;
        int firstId = 0;
        int idCount = 0;
        for (int i = first; i < args.count(); ) {
            if (args.is(i, "IDS") && i + 1 < args.count()) {
                long count = args.integer(i + 1, 1, Long.MAX_VALUE, "ERR Number of IDs must be a positive integer");
                firstId = i + 2;
                if (count > args.count() - firstId) {
                    throw new CommandException("ERR The `numids` parameter must match the number of arguments");
                }
                idCount = (int) count;
                i = firstId + idCount;
            } else if (references != null || (references = TrimOptions.references(args.get(i++))) == null) {
                throw CommandException.syntax();
            }
        }
        if (idCount == 0) {
            throw new CommandException("ERR IDS option is required");
        }
        return new Options(references == null ? References.KEEPREF : references, firstId, idCount);
    }

    private static void replyNoneFound(ReplyWriter reply, Options options) {
        reply.array(options.idCount);
        for (int i = 0; i < options.idCount; i++) {
            reply.integer(NOT_FOUND);
        }
    }

    private static void reportDeletions(Call call, Stream stream, long lengthBefore) {
        if (stream.length() < lengthBefore) {
            call.keys().changed(call.args().get(1), DELETED, lengthBefore - stream.length());
        }
    }
}
