package dev.cinnabar.commands.streams;

import static dev.cinnabar.commands.CommandFlag.DENYOOM;
import static dev.cinnabar.commands.CommandFlag.FAST;
import static dev.cinnabar.commands.CommandFlag.WRITE;
import static dev.cinnabar.commands.KeyUse.DELETE;
import static dev.cinnabar.commands.KeyUse.RW;
import static dev.cinnabar.commands.KeyUse.UPDATE;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Call;
import dev.cinnabar.commands.Category;
import dev.cinnabar.commands.Declarations;
import dev.cinnabar.commands.Family;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.config.Config;
import dev.cinnabar.config.Settings;
import dev.cinnabar.keyspace.Entry;
import dev.cinnabar.keyspace.Event;
import dev.cinnabar.keyspace.Keyspace;
import dev.cinnabar.keyspace.Type;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.CommandException;
import dev.cinnabar.structures.stream.BlockLimits;
import dev.cinnabar.structures.stream.Group;
import dev.cinnabar.structures.stream.Stream;
import dev.cinnabar.structures.stream.StreamId;

/** Commands that work at the ends of a stream. */
final class AddCommands {
    private static final Event ADDED = Streams.event("xadd");
    private static final Event ID_SET = Streams.event("xsetid");

    private record ConfiguredLimits(Config config) implements BlockLimits {
        @Override
        public long maxEntries() {
            return config.get(Settings.STREAM_NODE_MAX_ENTRIES);
        }

        @Override
        public long maxBytes() {
            return config.get(Settings.STREAM_NODE_MAX_BYTES);
        }
    }

    private final Streams streams;
    private final EntryWriter writer;
    private final BlockLimits limits;
    private final TrimOptions trimming;
    private final AddRequest request;
    private final IdSyntax ids = new IdSyntax();
    private final StreamId lastId = new StreamId();
    private final StreamId maxDeletedId = new StreamId();

    private AddCommands(Workspace workspace) {
        streams = new Streams(workspace);
        writer = new EntryWriter();
        limits = new ConfiguredLimits(workspace.config());
        trimming = new TrimOptions(workspace.keys(), limits);
        request = new AddRequest(trimming);
    }

    static void declare(Declarations all) {
        Family<AddCommands> family = all.family("stream", AddCommands::new, Category.STREAM);
        family.add("xadd", -5, AddCommands::xadd)
                .flags(WRITE, DENYOOM, FAST)
                .key(1, RW, UPDATE)
                .tips("nondeterministic_output")
                .since("5.0.0")
                .syntax("key [NOMKSTREAM] " + TrimOptions.REFERENCES_SYNTAX + " [IDMPAUTO pid | IDMP pid iid] ["
                        + TrimOptions.RULE_SYNTAX + "] <* | id> (field value)...")
                .summary("Adds an entry to the end of a stream, and may trim its start.");
        family.add("xtrim", -4, AddCommands::xtrim)
                .flags(WRITE)
                .key(1, RW, DELETE)
                .tips("nondeterministic_output")
                .since("5.0.0")
                .syntax("key " + TrimOptions.RULE_SYNTAX + " " + TrimOptions.REFERENCES_SYNTAX)
                .summary("Removes the oldest entries of a stream.");
        family.add("xsetid", -3, AddCommands::xsetid)
                .flags(WRITE, DENYOOM, FAST)
                .key(1, RW, UPDATE)
                .since("5.0.0")
                .syntax("key last-id [ENTRIESADDED entries-added:int] [MAXDELETEDID max-deleted-id]")
                .summary("Sets the last ID of a stream, and what it knows of its past.");
    }

    private void xadd(Call call) {
        request.parse(call.args(), call.client().isReplaying());
        Keyspace keys = call.keys();
        Slice key = call.args().get(1);
        Entry entry = keys.write(key, Type.STREAM);
        if (entry == null && !request.mayCreate()) {
            call.reply().nil();
            return;
        }
        if (request.textBytes() > Stream.MAX_ENTRY_BYTES) {
            throw new CommandException("ERR Elements are too large to be stored");
        }
        if (entry == null) {
            entry = streams.create(key); // Any ID that the request accepts suits a new stream.
        }
        Stream stream = streams.open(entry);
        Slice message = request.isIdempotent() ? request.message() : null;
        StreamId known = message == null ? null : stream.producers().find(request.producer(), message);
        if (message != null && request.isDuplicate(known != null)) {
            stream.producers().countDuplicate();
            keys.countChanges(1);
            writer.id(call.reply(), known == null ? stream.lastId() : known);
            return;
        }
        StreamId id = request.idAfter(stream.lastId(), keys.now());
        stream.append(id, request, limits);
        if (message != null && known == null) {
            stream.producers().record(request.producer(), message, id, keys.now());
            entry.notePartDeadline(stream.producers().nextDeadline());
        }
        keys.changed(key, ADDED);
        trimming.apply(key, stream);
        if (call.effects().isOn() && !request.isDeterministic()) {
            request.spell(call.effects().instead("XADD"), stream).log();
        }
        writer.id(call.reply(), id);
    }

    private void xtrim(Call call) {
        Arguments args = call.args();
        trimming.reset();
        for (int index = 2, next; index < args.count(); index = next) {
            next = trimming.accept(args, index);
            if (next == index) {
                throw CommandException.syntax();
            }
        }
        trimming.finish(true, call.client().isReplaying());
        Stream stream = streams.write(args.get(1));
        long removed = stream == null ? 0 : trimming.apply(args.get(1), stream);
        if (stream != null && removed > 0 && trimming.isApproximate()) {
            trimming.spell(call.effects().instead("XTRIM").add(args.get(1)), args, stream)
                    .log();
        }
        call.reply().integer(removed);
    }

    private void xsetid(Call call) {
        Arguments args = call.args();
        ids.exact(args.get(2), lastId);
        long entriesAdded = parseHistory(args);
        Stream stream = streams.write(args.get(1));
        if (stream == null) {
            throw Streams.noSuchKey();
        }
        refuseBefore(stream.maxDeletedId(), "current max_deleted_entry_id");
        if (stream.cursor().last()) {
            refuseBefore(stream.cursor().id(), "the target stream top item");
        }
        if (entriesAdded != Group.UNKNOWN && entriesAdded < stream.length()) {
            throw new CommandException(
                    "ERR The entries_added specified in XSETID is smaller than the target stream length");
        }
        stream.setLastId(lastId);
        if (entriesAdded != Group.UNKNOWN) {
            stream.setEntriesAdded(entriesAdded);
        }
        if (!maxDeletedId.isZero()) {
            stream.setMaxDeletedId(maxDeletedId);
        }
        call.keys().countChanges(1);
        call.keys().announce(args.get(1), ID_SET);
        call.reply().ok();
    }

    /** Reads XSETID's options, and returns the number of entries added if that is one of them. */
    private long parseHistory(Arguments args) {
        long entriesAdded = Group.UNKNOWN;
        maxDeletedId.set(0, 0);
        for (int i = 3; i < args.count(); i += 2) {
            if (args.is(i, "ENTRIESADDED") && i + 1 < args.count()) {
                entriesAdded = args.integer(i + 1);
                if (entriesAdded < 0) {
                    throw new CommandException("ERR entries_added must be positive");
                }
            } else if (args.is(i, "MAXDELETEDID") && i + 1 < args.count()) {
                refuseBefore(ids.exact(args.get(i + 1), maxDeletedId), "the provided max_deleted_entry_id");
            } else {
                throw CommandException.syntax();
            }
        }
        return entriesAdded;
    }

    private void refuseBefore(StreamId least, String what) {
        if (lastId.isBefore(least)) {
            throw new CommandException("ERR The ID specified in XSETID is smaller than " + what);
        }
    }
}
