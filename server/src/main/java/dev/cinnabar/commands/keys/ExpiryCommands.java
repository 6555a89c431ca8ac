package dev.cinnabar.commands.keys;

import static dev.cinnabar.commands.CommandFlag.FAST;
import static dev.cinnabar.commands.CommandFlag.READONLY;
import static dev.cinnabar.commands.CommandFlag.WRITE;
import static dev.cinnabar.commands.KeyUse.ACCESS;
import static dev.cinnabar.commands.KeyUse.RO;
import static dev.cinnabar.commands.KeyUse.RW;
import static dev.cinnabar.commands.KeyUse.UPDATE;
import static dev.cinnabar.keyspace.Entry.NO_DEADLINE;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Call;
import dev.cinnabar.commands.Category;
import dev.cinnabar.commands.Declaration;
import dev.cinnabar.commands.Declarations;
import dev.cinnabar.commands.Family;
import dev.cinnabar.commands.TimeForm;
import dev.cinnabar.keyspace.Entry;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.CommandException;

/** Commands that set, read and drop a key's deadline. */
public final class ExpiryCommands {

    private boolean onlyFirst;
    private boolean onlyReplace;
    private boolean onlyLater;
    private boolean onlyEarlier;

    private ExpiryCommands() {}

    public static void declare(Declarations all) {
        Family<ExpiryCommands> family = all.family("generic", _ -> new ExpiryCommands(), Category.KEYSPACE);
        setter(family, "expire", TimeForm.EX).summary("Has a key deleted after some seconds.");
        setter(family, "pexpire", TimeForm.PX).since("2.6.0").summary("Has a key deleted after some milliseconds.");
        setter(family, "expireat", TimeForm.EXAT)
                .since("1.2.0")
                .summary("Has a key deleted at a Unix time in seconds.");
        setter(family, "pexpireat", TimeForm.PXAT)
                .since("2.6.0")
                .summary("Has a key deleted at a Unix time in milliseconds.");
        getter(family, "ttl", TimeForm.EX)
                .tips("nondeterministic_output")
                .summary("Tells how many seconds a key has left.");
        getter(family, "pttl", TimeForm.PX)
                .tips("nondeterministic_output")
                .since("2.6.0")
                .summary("Tells how many milliseconds a key has left.");
        getter(family, "expiretime", TimeForm.EXAT).since("7.0.0").summary("Returns a key's deadline in Unix seconds.");
        getter(family, "pexpiretime", TimeForm.PXAT)
                .since("7.0.0")
                .summary("Returns a key's deadline in Unix milliseconds.");
        family.add("persist", 2, ExpiryCommands::persist)
                .flags(WRITE, FAST)
                .key(1, RW, UPDATE)
                .since("2.2.0")
                .syntax("key")
                .summary("Drops a key's deadline.");
    }

    private static Declaration setter(Family<ExpiryCommands> family, String name, TimeForm form) {
        return family.add(name, -3, (self, call) -> self.expire(call, name, form))
                .flags(WRITE, FAST)
                .key(1, RW, UPDATE)
                .syntax("key " + form.syntax + " [NX | XX | GT | LT]");
    }

    private static Declaration getter(Family<ExpiryCommands> family, String name, TimeForm form) {
        return family.add(name, 2, (_, call) -> report(call, form))
                .flags(READONLY, FAST)
                .key(1, RO, ACCESS)
                .syntax("key");
    }

    private void expire(Call call, String name, TimeForm form) {
        parseConditions(call.args());
        long time = call.args().integer(2);
        long deadline;
        try {
            deadline = Math.addExact(form.origin(call.keys().now()), Math.multiplyExact(time, form.millisPerUnit));
        } catch (ArithmeticException overflow) {
            throw CommandException.invalidExpireTime(name);
        }
        Slice key = call.args().get(1);
        Entry entry = call.keys().write(key);
        if (entry == null || !admits(entry.deadline(), deadline)) {
            call.reply().integer(0);
        } else {
            call.keys().expireAt(key, entry, deadline);
            logDeadline(call, deadline);
            call.reply().integer(1);
        }
    }

    /** Logs what {@code expireAt} did to the command's key, in words that mean the same at any time. */
    public static void logDeadline(Call call, long deadline) {
        if (call.keys().hasCome(deadline)) {
            call.effects().insteadDelete(call.args().get(1));
        } else {
            call.effects()
                    .instead("PEXPIREAT")
                    .add(call.args().get(1))
                    .add(deadline)
                    .log();
        }
    }

    private void parseConditions(Arguments args) {
        onlyFirst = onlyReplace = onlyLater = onlyEarlier = false;
        for (int index = 3; index < args.count(); index++) {
            if (args.is(index, "NX")) {
                onlyFirst = true;
            } else if (args.is(index, "XX")) {
                onlyReplace = true;
            } else if (args.is(index, "GT")) {
                onlyLater = true;
            } else if (args.is(index, "LT")) {
                onlyEarlier = true;
            } else {
                throw new CommandException("ERR Unsupported option " + args.text(index));
            }
        }
        if (onlyFirst && (onlyReplace || onlyLater || onlyEarlier)) {
            throw new CommandException("ERR NX and XX, GT or LT options at the same time are not compatible");
        }
        if (onlyLater && onlyEarlier) {
            throw new CommandException("ERR GT and LT options at the same time are not compatible");
        }
    }

    /** No deadline counts as later than any. */
    private boolean admits(long present, long wanted) {
        if (present == NO_DEADLINE) {
            return !onlyReplace && !onlyLater;
        }
        return !onlyFirst && (!onlyLater || wanted > present) && (!onlyEarlier || wanted < present);
    }

    private static void report(Call call, TimeForm form) {
        Entry entry = call.keys().inspect(call.args().get(1));
        if (entry == null || entry.deadline() == NO_DEADLINE) {
            call.reply().integer(entry == null ? -2 : -1);
        } else {
            long millis = entry.deadline() - form.origin(call.keys().now());
            call.reply().integer(form.millisPerUnit == 1 ? millis : (millis + 500) / 1000);
        }
    }

    private void persist(Call call) {
        Entry entry = call.keys().write(call.args().get(1));
        call.reply().flag(entry != null && call.keys().persist(call.args().get(1), entry));
    }
}
