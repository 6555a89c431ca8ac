package dev.cinnabar.commands.keys;

import static dev.cinnabar.commands.CommandFlag.DENYOOM;
import static dev.cinnabar.commands.CommandFlag.FAST;
import static dev.cinnabar.commands.CommandFlag.WRITE;
import static dev.cinnabar.commands.KeyUse.ACCESS;
import static dev.cinnabar.commands.KeyUse.DELETE;
import static dev.cinnabar.commands.KeyUse.INSERT;
import static dev.cinnabar.commands.KeyUse.OW;
import static dev.cinnabar.commands.KeyUse.RO;
import static dev.cinnabar.commands.KeyUse.RW;
import static dev.cinnabar.commands.KeyUse.UPDATE;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Call;
import dev.cinnabar.commands.Category;
import dev.cinnabar.commands.Declarations;
import dev.cinnabar.commands.Family;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.commands.strings.Strings;
import dev.cinnabar.config.KeyspaceEvents.Flag;
import dev.cinnabar.keyspace.Entry;
import dev.cinnabar.keyspace.Event;
import dev.cinnabar.keyspace.Keyspace;
import dev.cinnabar.keyspace.Kind;
import dev.cinnabar.keyspace.Type;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.CommandException;
import dev.cinnabar.structures.LoosePayload;
import org.jspecify.annotations.Nullable;

/** Commands that take a value, with its deadline, to another name or database. */
public final class TransferCommands {
    private static final Event RENAME_FROM = new Event(Flag.GENERIC, "rename_from");
    private static final Event RENAME_TO = new Event(Flag.GENERIC, "rename_to");
    private static final Event MOVE_FROM = new Event(Flag.GENERIC, "move_from");
    private static final Event MOVE_TO = new Event(Flag.GENERIC, "move_to");
    private static final Event COPY_TO = new Event(Flag.GENERIC, "copy_to");
    private static final String SAME_KEY = "ERR source and destination objects are the same";

    private final Keyspace keys;

    // The value that is on its way.
    private final LoosePayload value;
    private Kind kind = Kind.STRING_RAW;
    private long deadline;

    private TransferCommands(Workspace workspace) {
        keys = workspace.keys();
        value = new LoosePayload(workspace.allocator());
    }

    public static void declare(Declarations all) {
        Family<TransferCommands> family = all.family("generic", TransferCommands::new, Category.KEYSPACE);
        family.add("rename", 3, TransferCommands::rename)
                .flags(WRITE)
                .brief()
                .key(1, RW, ACCESS, DELETE)
                .key(2, OW, UPDATE)
                .syntax("key newkey:key")
                .summary("Gives a key another name, in place of any key that had it.");
        family.add("renamenx", 3, TransferCommands::renamenx)
                .flags(WRITE, FAST)
                .key(1, RW, ACCESS, DELETE)
                .key(2, OW, INSERT)
                .syntax("key newkey:key")
                .summary("Gives a key another name, if that is free.");
        family.add("move", 3, TransferCommands::move)
                .flags(WRITE, FAST)
                .key(1, RW, ACCESS, UPDATE)
                .syntax("key db:int")
                .summary("Takes a key to another database, if its name is free there.");
        family.add("copy", -3, TransferCommands::copy)
                .flags(WRITE, DENYOOM)
                .key(1, RO, ACCESS)
                .key(2, OW, UPDATE)
                .since("6.2.0")
                .syntax("source:key destination:key [DB destination-db:int] [REPLACE]")
                .summary("Duplicates a key under another name or in another database.");
    }

    private void rename(Call call) {
        Entry source = source(call);
        if (!call.args().get(1).equals(call.args().get(2))) {
            rename(call.args(), source, keys.write(call.args().get(2)));
        }
        call.reply().ok();
    }

    private void renamenx(Call call) {
        Entry source = source(call);
        boolean free = keys.write(call.args().get(2)) == null;
        if (free) {
            rename(call.args(), source, null);
        }
        call.reply().flag(free);
    }

    private Entry source(Call call) {
        Entry source = keys.write(call.args().get(1));
        if (source == null) {
            throw new CommandException("ERR no such key");
        }
        return source;
    }

    private void rename(Arguments args, Entry source, @Nullable Entry target) {
        describe(source);
        keys.values().detach(source, value);
        Type replaced = place(args.get(2), target);
        keys.changed(args.get(1), RENAME_FROM, 0);
        report(args.get(2), RENAME_TO, replaced);
    }

    private void move(Call call) {
        call.server().refuseInCluster("ERR MOVE is not allowed in cluster mode");
        int from = keys.database();
        int to = database(call, 2);
        if (from == to) {
            throw new CommandException(SAME_KEY);
        }
        Slice key = call.args().get(1);
        Entry source = keys.write(key);
        keys.select(to);
        if (source == null || keys.write(key) != null) {
            call.reply().integer(0);
            return;
        }
        describe(source);
        keys.values().detach(source, value);
        place(key, null);
        keys.select(from);
        keys.changed(key, MOVE_FROM, 0);
        keys.select(to);
        keys.changed(key, MOVE_TO);
        call.reply().integer(1);
    }

    private void copy(Call call) {
        Arguments args = call.args();
        int database = keys.database();
        boolean replace = false;
        for (int index = 3; index < args.count(); index++) {
            if (args.is(index, "REPLACE")) {
                replace = true;
            } else if (args.is(index, "DB") && index + 1 < args.count()) {
                database = database(call, ++index);
            } else {
                throw CommandException.syntax();
            }
        }
        if (database == keys.database() && args.get(1).equals(args.get(2))) {
            throw new CommandException(SAME_KEY);
        }
        Entry source = keys.read(args.get(1));
        keys.select(database);
        Entry target = source == null ? null : keys.write(args.get(2));
        if (source == null || (target != null && !replace)) {
            call.reply().integer(0);
            return;
        }
        describe(source);
        keys.values().duplicate(source, value);
        report(args.get(2), COPY_TO, place(args.get(2), target));
        call.reply().integer(1);
    }

    private static int database(Call call, int index) {
        return call.server().requireDatabase(call.args().integer(index, Integer.MIN_VALUE, Integer.MAX_VALUE));
    }

    private void describe(Entry source) {
        kind = source.kind();
        deadline = source.deadline();
    }

    /** Returns the type of the value that it replaces. The key counts as new even then. */
    private @Nullable Type place(Slice key, @Nullable Entry old) {
        Type replaced = old == null ? null : old.type();
        if (old != null) {
            keys.delete(old);
        }
        keys.values().put(key, null, Strings.kindUnder(key, kind, value.length()), value, deadline);
        return replaced;
    }

    private void report(Slice key, Event event, @Nullable Type replaced) {
        keys.changed(key, event);
        if (replaced != null) {
            keys.announceOverwrite(key, replaced, kind.type());
        }
    }
}
