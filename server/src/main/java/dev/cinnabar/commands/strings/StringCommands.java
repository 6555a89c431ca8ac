package dev.cinnabar.commands.strings;

import static dev.cinnabar.commands.CommandFlag.DENYOOM;
import static dev.cinnabar.commands.CommandFlag.FAST;
import static dev.cinnabar.commands.CommandFlag.READONLY;
import static dev.cinnabar.commands.CommandFlag.WRITE;
import static dev.cinnabar.commands.KeyUse.ACCESS;
import static dev.cinnabar.commands.KeyUse.OW;
import static dev.cinnabar.commands.KeyUse.RO;
import static dev.cinnabar.commands.KeyUse.RW;
import static dev.cinnabar.commands.KeyUse.UPDATE;
import static dev.cinnabar.commands.KeyUse.VARIABLE_FLAGS;
import static dev.cinnabar.keyspace.Entry.NO_DEADLINE;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Call;
import dev.cinnabar.commands.Category;
import dev.cinnabar.commands.Declarations;
import dev.cinnabar.commands.Family;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.config.KeyspaceEvents.Flag;
import dev.cinnabar.keyspace.Entry;
import dev.cinnabar.keyspace.Event;
import dev.cinnabar.keyspace.Keyspace;
import dev.cinnabar.keyspace.Type;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.CommandException;

/** Commands that read or replace whole strings. */
public final class StringCommands {
    private static final Event SET = new Event(Flag.STRING, "set");

    private final Strings strings;

    private StringCommands(Workspace workspace) {
        strings = new Strings(workspace);
    }

    public static void declare(Declarations all) {
        Family<StringCommands> family = all.family("string", StringCommands::new, Category.STRING);
        family.add("get", 2, StringCommands::get)
                .flags(READONLY, FAST)
                .key(1, RO, ACCESS)
                .syntax("key")
                .summary("Returns a string.");
        family.add("mget", -2, StringCommands::mget)
                .flags(READONLY, FAST)
                .keys(1, -1, 1, RO, ACCESS)
                .tips("request_policy:multi_shard")
                .syntax("key...")
                .summary("Returns several strings, with a null for each key that holds none.");
        family.add("set", -3, StringCommands::set)
                .flags(WRITE, DENYOOM)
                .brief()
                .key(1, RW, ACCESS, UPDATE, VARIABLE_FLAGS)
                .syntax("key value [EX seconds:int]")
                .summary("Stores a string in place of whatever the key held.");
        family.add("mset", -3, StringCommands::mset)
                .flags(WRITE, DENYOOM)
                .keys(1, -1, 2, OW, UPDATE)
                .tips("request_policy:multi_shard", "response_policy:all_succeeded")
                .since("1.0.1")
                .syntax("(key value)...")
                .summary("Stores several strings at once.");
    }

    private void get(Call call) {
        strings.reply(call.keys().read(call.args().get(1), Type.STRING), call.reply());
    }

    private void mget(Call call) {
        Arguments args = call.args();
        call.reply().array(args.count() - 1);
        for (int index = 1; index < args.count(); index++) {
            Entry entry = call.keys().read(args.get(index));
            strings.reply(entry != null && entry.type() == Type.STRING ? entry : null, call.reply());
        }
    }

    private void set(Call call) {
        Arguments args = call.args();
        long deadline = NO_DEADLINE;
        if (args.count() == 5 && args.is(3, "EX")) {
            deadline = call.keys().now()
                    + 1000 * args.integer(4, 1, Integer.MAX_VALUE, "ERR invalid expire time in 'set' command");
        } else if (args.count() > 3) {
            throw CommandException.syntax();
        }
        store(call.keys(), args.get(1), args.get(2), deadline);
        call.reply().ok();
    }

    private void mset(Call call) {
        Arguments args = call.args();
        if (args.count() % 2 == 0) {
            throw CommandException.wrongArity("mset");
        }
        for (int index = 1; index < args.count(); index += 2) {
            store(call.keys(), args.get(index), args.get(index + 1), NO_DEADLINE);
        }
        call.reply().ok();
    }

    private void store(Keyspace keys, Slice key, Slice value, long deadline) {
        Entry old = keys.write(key);
        Type oldType = old == null ? null : old.type();
        strings.put(key, old, value, deadline);
        if (oldType != null) {
            keys.announceOverwrite(key, oldType, Type.STRING);
        }
        keys.changed(key, SET);
        if (deadline != NO_DEADLINE) {
            keys.announce(key, Event.EXPIRE);
        }
    }
}
