package dev.cinnabar.commands.strings;

import static dev.cinnabar.commands.CommandFlag.DENYOOM;
import static dev.cinnabar.commands.CommandFlag.FAST;
import static dev.cinnabar.commands.CommandFlag.READONLY;
import static dev.cinnabar.commands.CommandFlag.WRITE;
import static dev.cinnabar.commands.KeyUse.ACCESS;
import static dev.cinnabar.commands.KeyUse.DELETE;
import static dev.cinnabar.commands.KeyUse.INSERT;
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
import dev.cinnabar.commands.TimeForm;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.commands.keys.ExpiryCommands;
import dev.cinnabar.keyspace.Entry;
import dev.cinnabar.keyspace.Event;
import dev.cinnabar.keyspace.Type;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.CommandException;
import org.jspecify.annotations.Nullable;

/** Commands that read, replace or delete one whole string. */
public final class StringCommands {
    private final Strings strings;
    private final StringDigests digests;
    private final WriteOptions options = new WriteOptions();

    private StringCommands(Workspace workspace) {
        strings = new Strings(workspace);
        digests = new StringDigests(strings, workspace.memory());
    }

    public static void declare(Declarations all) {
        Family<StringCommands> family = all.family("string", StringCommands::new, Category.STRING);
        declareReads(family);
        declareWrites(family);
    }

    private static void declareReads(Family<StringCommands> family) {
        family.add("get", 2, StringCommands::get)
                .flags(READONLY, FAST)
                .key(1, RO, ACCESS)
                .syntax("key")
                .summary("Returns a string.");
        family.add("digest", 2, StringCommands::digest)
                .flags(READONLY, FAST)
                .key(1, RO, ACCESS)
                .since("8.4.0")
                .syntax("key")
                .summary("Returns the XXH3 hash of a string, for IFDEQ and IFDNE.");
        family.add("getex", -2, StringCommands::getex)
                .flags(WRITE, FAST)
                .key(1, RW, ACCESS, UPDATE)
                .since("6.2.0")
                .syntax("key [" + TimeForm.OPTIONS + " | PERSIST]")
                .summary("Returns a string, and sets or drops its deadline.");
        family.add("getdel", 2, StringCommands::getdel)
                .flags(WRITE, FAST)
                .key(1, RW, ACCESS, DELETE)
                .since("6.2.0")
                .syntax("key")
                .summary("Returns a string and deletes it.");
        family.add("getset", 3, StringCommands::getset)
                .flags(WRITE, DENYOOM, FAST)
                .key(1, RW, ACCESS, UPDATE)
                .syntax("key value")
                .deprecated("6.2.0", "SET ... GET")
                .summary("Stores a string and returns the one that it replaces.");
    }

    private static void declareWrites(Family<StringCommands> family) {
        family.add("set", -3, StringCommands::set)
                .flags(WRITE, DENYOOM)
                .brief()
                .key(1, RW, ACCESS, UPDATE, VARIABLE_FLAGS)
                .syntax("key value [NX | XX | " + Condition.COMPARISONS + "] [GET] [" + TimeForm.OPTIONS
                        + " | KEEPTTL]")
                .summary("Stores a string in place of whatever the key held.");
        family.add("setnx", 3, StringCommands::setnx)
                .flags(WRITE, DENYOOM, FAST)
                .key(1, OW, INSERT)
                .syntax("key value")
                .deprecated("2.6.12", "SET ... NX")
                .summary("Stores a string unless the key exists.");
        family.add("setex", 4, (self, call) -> self.setFor(call, Expiry.EX, "setex"))
                .flags(WRITE, DENYOOM)
                .brief()
                .key(1, OW, UPDATE)
                .since("2.0.0")
                .syntax("key seconds:int value")
                .deprecated("2.6.12", "SET ... EX")
                .summary("Stores a string for some seconds.");
        family.add("psetex", 4, (self, call) -> self.setFor(call, Expiry.PX, "psetex"))
                .flags(WRITE, DENYOOM)
                .brief()
                .key(1, OW, UPDATE)
                .since("2.6.0")
                .syntax("key milliseconds:int value")
                .deprecated("2.6.12", "SET ... PX")
                .summary("Stores a string for some milliseconds.");
        family.add("delex", -2, StringCommands::delex)
                .flags(WRITE, FAST)
                .key(1, RW, DELETE, VARIABLE_FLAGS)
                .since("8.4.0")
                .syntax("key [" + Condition.COMPARISONS + "]")
                .summary("Deletes a key if its value or digest is, or is not, the one given.");
    }

    private void get(Call call) {
        strings.reply(call.keys().read(call.args().get(1), Type.STRING), call.reply());
    }

    private void digest(Call call) {
        Entry entry = call.keys().read(call.args().get(1), Type.STRING);
        if (entry == null) {
            call.reply().nil();
        } else {
            call.reply().bulk(digests.of(entry));
        }
    }

    private void getex(Call call) {
        options.parse(call.args(), 2);
        WriteOptions.require(!options.isConditional() && !options.get && options.expiry != Expiry.KEEPTTL);
        Slice key = call.args().get(1);
        Entry entry = call.keys().readThenWrite(key, Type.STRING);
        long deadline = entry == null ? NO_DEADLINE : options.expiry.deadline(call, options.time, "getex");
        strings.reply(entry, call.reply());
        if (entry != null && options.expiry.takesTime()) {
            call.keys().expireAt(key, entry, deadline);
            ExpiryCommands.logDeadline(call, deadline);
        } else if (entry != null
                && options.expiry == Expiry.PERSIST
                && call.keys().persist(key, entry)) {
            call.effects().instead("PERSIST").add(key).log();
        }
    }

    private void getdel(Call call) {
        Entry entry = call.keys().readThenWrite(call.args().get(1), Type.STRING);
        strings.reply(entry, call.reply());
        if (entry != null) {
            delete(call, entry);
        }
    }

    private void getset(Call call) {
        Entry old = call.keys().readThenWrite(call.args().get(1), Type.STRING);
        strings.reply(old, call.reply());
        strings.set(call.args().get(1), old, call.args().get(2), NO_DEADLINE);
        strings.logSet(call.args().get(1), call.args().get(2), NO_DEADLINE);
    }

    private void set(Call call) {
        options.parse(call.args(), 3);
        WriteOptions.require(options.expiry != Expiry.PERSIST);
        long deadline = options.expiry.deadline(call, options.time, "set");
        Slice key = call.args().get(1);
        Entry old = options.get
                ? call.keys().readThenWrite(key, Type.STRING)
                : call.keys().write(key);
        boolean admitted = !options.isConditional()
                || (options.existence.admitsKey(old != null)
                        && admits(options.comparison, old, call.args().get(options.operand)));
        if (options.get) {
            strings.reply(old, call.reply());
        } else if (admitted) {
            call.reply().ok();
        } else {
            call.reply().nil();
        }
        if (admitted) {
            store(call, old, deadline);
        }
    }

    private void store(Call call, @Nullable Entry old, long deadline) {
        Slice key = call.args().get(1);
        Slice value = call.args().get(2);
        if (options.expiry == Expiry.KEEPTTL) {
            strings.set(key, old, value, Expiry.kept(old));
            if (options.get) {
                strings.logSetKeepingDeadline(key, value);
            }
        } else if (setUntil(call, old, value, deadline) && (options.get || options.expiry.needsRestating())) {
            strings.logSet(key, value, deadline);
        }
    }

    private void setnx(Call call) {
        boolean missing = call.keys().write(call.args().get(1)) == null;
        if (missing) {
            strings.set(call.args().get(1), null, call.args().get(2), NO_DEADLINE);
        }
        call.reply().flag(missing);
    }

    private void setFor(Call call, Expiry expiry, String command) {
        long deadline = expiry.deadline(call, 2, command);
        Slice key = call.args().get(1);
        if (setUntil(call, call.keys().write(key), call.args().get(3), deadline)) {
            strings.logSet(key, call.args().get(3), deadline);
        }
        call.reply().ok();
    }

    /** Returns false if the deadline has come, which only deletes the key. */
    private boolean setUntil(Call call, @Nullable Entry old, Slice value, long deadline) {
        if (deadline != NO_DEADLINE && call.keys().hasCome(deadline)) {
            if (old != null) {
                delete(call, old);
            }
            return false;
        }
        strings.set(call.args().get(1), old, value, deadline);
        if (deadline != NO_DEADLINE) {
            call.keys().announce(call.args().get(1), Event.EXPIRE);
        }
        return true;
    }

    /** Deletes the command's key, and logs only that. */
    static void delete(Call call, Entry entry) {
        call.keys().deleteAndReport(call.args().get(1), entry);
        call.effects().insteadDelete(call.args().get(1));
    }

    private void delex(Call call) {
        Arguments args = call.args();
        if (args.count() != 2 && args.count() != 4) {
            throw CommandException.wrongArity("delex");
        }
        Entry entry =
                args.count() == 2 ? call.keys().write(args.get(1)) : call.keys().readThenWrite(args.get(1));
        if (entry == null || (args.count() == 4 && !admitsDeletion(args, entry))) {
            call.reply().integer(0);
        } else {
            delete(call, entry);
            call.reply().integer(1);
        }
    }

    private boolean admitsDeletion(Arguments args, Entry entry) {
        if (entry.type() != Type.STRING) {
            throw new CommandException("ERR Key should be of string type if conditions are specified");
        }
        Condition condition = Condition.at(args, 2);
        if (!condition.compares()) {
            throw new CommandException("ERR Invalid condition. Use IFEQ, IFNE, IFDEQ, or IFDNE");
        }
        return admits(condition, entry, args.get(3));
    }

    private boolean admits(Condition condition, @Nullable Entry entry, Slice operand) {
        if (entry == null || !condition.compares()) {
            return condition.admitsKey(entry != null);
        }
        if (entry.type() != Type.STRING) {
            throw CommandException.wrongType();
        }
        return switch (condition) {
            case IFEQ -> strings.holds(entry, operand);
            case IFNE -> !strings.holds(entry, operand);
            case IFDEQ -> digests.matches(entry, operand);
            default -> !digests.matches(entry, operand);
        };
    }
}
