package dev.cinnabar.commands.strings;

import static dev.cinnabar.commands.CommandFlag.DENYOOM;
import static dev.cinnabar.commands.CommandFlag.FAST;
import static dev.cinnabar.commands.CommandFlag.READONLY;
import static dev.cinnabar.commands.CommandFlag.WRITE;
import static dev.cinnabar.commands.KeyUse.ACCESS;
import static dev.cinnabar.commands.KeyUse.INSERT;
import static dev.cinnabar.commands.KeyUse.OW;
import static dev.cinnabar.commands.KeyUse.RO;
import static dev.cinnabar.commands.KeyUse.UPDATE;
import static dev.cinnabar.keyspace.Entry.NO_DEADLINE;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Call;
import dev.cinnabar.commands.Category;
import dev.cinnabar.commands.Declarations;
import dev.cinnabar.commands.Family;
import dev.cinnabar.commands.KeySpec;
import dev.cinnabar.commands.KeySpec.Counted;
import dev.cinnabar.commands.KeySpec.Index;
import dev.cinnabar.commands.TimeForm;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.keyspace.Entry;
import dev.cinnabar.keyspace.Event;
import dev.cinnabar.keyspace.Type;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.CommandException;

/** Commands that read or replace many strings at once. */
public final class MultipleStringCommands {
    private final Strings strings;
    private final WriteOptions options = new WriteOptions();

    private MultipleStringCommands(Workspace workspace) {
        strings = new Strings(workspace);
    }

    public static void declare(Declarations all) {
        Family<MultipleStringCommands> family = all.family("string", MultipleStringCommands::new, Category.STRING);
        family.add("mget", -2, MultipleStringCommands::mget)
                .flags(READONLY, FAST)
                .keys(1, -1, 1, RO, ACCESS)
                .tips("request_policy:multi_shard")
                .syntax("key...")
                .summary("Returns several strings, with a null for each key that holds none.");
        family.add("mset", -3, MultipleStringCommands::mset)
                .flags(WRITE, DENYOOM)
                .keys(1, -1, 2, OW, UPDATE)
                .tips("request_policy:multi_shard", "response_policy:all_succeeded")
                .since("1.0.1")
                .syntax("(key value)...")
                .summary("Stores several strings at once.");
        family.add("msetnx", -3, MultipleStringCommands::msetnx)
                .flags(WRITE, DENYOOM)
                .keys(1, -1, 2, OW, INSERT)
                .since("1.0.1")
                .syntax("(key value)...")
                .summary("Stores several strings if none of their keys exists.");
        family.add("msetex", -4, MultipleStringCommands::msetex)
                .flags(WRITE, DENYOOM)
                .keys(new KeySpec(new Index(1), new Counted(0, 1, 2), OW, UPDATE))
                .tips("request_policy:multi_shard", "response_policy:all_succeeded")
                .since("8.4.0")
                .syntax("numkeys:int (key value)... [NX | XX] [" + TimeForm.OPTIONS + " | KEEPTTL]")
                .summary("Stores several strings with one deadline.");
    }

    private void mget(Call call) {
        Arguments args = call.args();
        call.reply().array(args.count() - 1);
        for (int index = 1; index < args.count(); index++) {
            Entry entry = call.keys().read(args.get(index));
            strings.reply(entry != null && entry.type() == Type.STRING ? entry : null, call.reply());
        }
    }

    private void mset(Call call) {
        requirePairs(call.args(), "mset");
        setAll(call);
        call.reply().ok();
    }

    private void msetnx(Call call) {
        requirePairs(call.args(), "msetnx");
        boolean admitted = admitsAll(call, Condition.NX, 1, call.args().count());
        if (admitted) {
            setAll(call);
        }
        call.reply().flag(admitted);
    }

    private void setAll(Call call) {
        Arguments args = call.args();
        for (int index = 1; index < args.count(); index += 2) {
            strings.set(args.get(index), call.keys().write(args.get(index)), args.get(index + 1), NO_DEADLINE);
        }
    }

    private void msetex(Call call) {
        Arguments args = call.args();
        long pairs = args.integer(1, 1, Integer.MAX_VALUE, "ERR invalid numkeys value");
        if (2 + 2 * pairs > args.count()) {
            throw new CommandException("ERR wrong number of key-value pairs");
        }
        int end = 2 + 2 * (int) pairs;
        options.parse(args, end);
        WriteOptions.require(!options.comparison.compares() && !options.get && options.expiry != Expiry.PERSIST);
        long deadline = options.expiry.deadline(call, options.time, "msetex");
        boolean admitted = !options.isConditional() || admitsAll(call, options.existence, 2, end);
        for (int index = 2; admitted && index < end; index += 2) {
            Slice key = args.get(index);
            Entry old = call.keys().write(key);
            strings.replace(
                    key, old, args.get(index + 1), options.expiry == Expiry.KEEPTTL ? Expiry.kept(old) : deadline);
            if (deadline != NO_DEADLINE) {
                call.keys().announce(key, Event.EXPIRE); // Unlike SET, this command announces the deadline first.
            }
            call.keys().changed(key, Strings.SET);
        }
        if (admitted && options.expiry.needsRestating()) {
            call.effects()
                    .instead("MSETEX")
                    .add(args, 1, end)
                    .add("PXAT")
                    .add(deadline)
                    .log();
        }
        call.reply().flag(admitted);
    }

    private static boolean admitsAll(Call call, Condition condition, int from, int to) {
        for (int index = from; index < to; index += 2) {
            if (!condition.admitsKey(call.keys().write(call.args().get(index)) != null)) {
                return false;
            }
        }
        return true;
    }

    private static void requirePairs(Arguments args, String command) {
        if (args.count() % 2 == 0) {
            throw CommandException.wrongArity(command);
        }
    }
}
