package dev.cinnabar.commands.strings;

import static dev.cinnabar.commands.strings.WriteOptions.require;
import static dev.cinnabar.keyspace.Entry.NO_DEADLINE;

import dev.cinnabar.bytes.LongDouble;
import dev.cinnabar.bytes.Scratch;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Call;
import dev.cinnabar.commands.Category;
import dev.cinnabar.commands.Declarations;
import dev.cinnabar.commands.TimeForm;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.keyspace.Entry;
import dev.cinnabar.keyspace.Event;
import dev.cinnabar.keyspace.Keyspace;
import dev.cinnabar.keyspace.Type;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.CommandException;
import org.jspecify.annotations.Nullable;

/** INCREX: an increment with bounds and a deadline. The options are fields, read anew for each call. */
public final class IncrexCommand {
    private static final int ABSENT = 0;

    private final Strings strings;
    private final Scratch scratch = new Scratch();

    // The indexes of the options' operands.

    private int lower;
    private int upper;
    private int time;

    private long integerStep;
    private @Nullable LongDouble floatStep;
    private boolean hasStep;
    private boolean saturate;
    private boolean onlyFirstDeadline;
    private Expiry expiry = Expiry.NONE;

    private IncrexCommand(Workspace workspace) {
        strings = new Strings(workspace);
    }

    public static void declare(Declarations all) {
        CounterCommands.counter(all.family("string", IncrexCommand::new, Category.STRING)
                        .add("increx", -2, IncrexCommand::increx))
                .since("8.8.0")
                .syntax(
                        "key [BYFLOAT float:double | BYINT integer:int] [SATURATE] [LBOUND lowerbound] [UBOUND upperbound] ["
                                + TimeForm.OPTIONS + " | PERSIST] [ENX]")
                .summary(
                        "Adds to a number within bounds, sets its deadline, and returns the result and what was added.");
    }

    private void increx(Call call) {
        parse(call.args());
        if (floatStep != null) {
            addFloat(call, floatStep);
        } else {
            addInteger(call, integerStep);
        }
    }

    private void parse(Arguments args) {
        lower = upper = time = ABSENT;
        integerStep = 1;
        floatStep = null;
        hasStep = saturate = onlyFirstDeadline = false;
        expiry = Expiry.NONE;
        for (int index = 2; index < args.count(); index++) {
            boolean hasOperand = index + 1 < args.count();
            if (hasOperand && !hasStep && (args.is(index, "BYINT") || args.is(index, "BYFLOAT"))) {
                parseStep(args, ++index);
            } else if (hasOperand && lower == ABSENT && args.is(index, "LBOUND")) {
                lower = ++index;
            } else if (hasOperand && upper == ABSENT && args.is(index, "UBOUND")) {
                upper = ++index;
            } else if (!saturate && args.is(index, "SATURATE")) {
                saturate = true;
            } else if (!onlyFirstDeadline && args.is(index, "ENX")) {
                onlyFirstDeadline = true;
            } else {
                require(expiry == Expiry.NONE);
                expiry = Expiry.at(args, index);
                time = expiry.takesTime() ? ++index : ABSENT;
            }
            require(expiry != Expiry.KEEPTTL && !(onlyFirstDeadline && expiry == Expiry.PERSIST));
        }
    }

    private void parseStep(Arguments args, int index) {
        hasStep = true;
        if (args.is(index - 1, "BYINT")) {
            integerStep = integer(args, index, 1, "ERR Increment is not an integer or out of range");
        } else {
            floatStep = real(args, index, LongDouble.ZERO, "ERR Increment is not a valid float");
            if (!floatStep.isFinite()) {
                throw new CommandException("ERR BYFLOAT increment cannot be Infinity");
            }
        }
    }

    private void addInteger(Call call, long step) {
        Arguments args = call.args();
        long min = integer(args, lower, Long.MIN_VALUE, "ERR LBOUND is not an integer or out of range");
        long max = integer(args, upper, Long.MAX_VALUE, "ERR UBOUND is not an integer or out of range");
        long deadline = checkRest(call, min > max);
        Entry entry = call.keys().write(args.get(1), Type.STRING);
        long before = entry == null ? 0 : strings.integer(entry);
        long sum = before + step;
        boolean overflows = ((before ^ sum) & (step ^ sum)) < 0;
        long bounded = overflows ? (step > 0 ? max : min) : Math.clamp(sum, min, max);
        boolean admitted = saturate || (!overflows && bounded == sum);
        long after = admitted ? bounded : before;
        if (((after ^ before) & (after ^ (after - before))) < 0) {
            throw new CommandException("ERR applied increment would overflow");
        }
        if (admitted) {
            store(call, entry, scratch.text(after), deadline);
        }
        call.reply().array(2);
        call.reply().integer(after);
        call.reply().integer(after - before);
    }

    private void addFloat(Call call, LongDouble step) {
        Arguments args = call.args();
        LongDouble min = real(args, lower, LongDouble.LARGEST.negated(), "ERR LBOUND is not a valid float");
        LongDouble max = real(args, upper, LongDouble.LARGEST, "ERR UBOUND is not a valid float");
        long deadline = checkRest(call, min.exceeds(max));
        Entry entry = call.keys().write(args.get(1), Type.STRING);
        LongDouble before = strings.real(entry);
        if (!before.isFinite()) {
            throw new CommandException("ERR value cannot be Infinity");
        }
        LongDouble sum = before.plus(step);
        boolean admitted = saturate || (sum.isFinite() && !sum.exceeds(max) && !min.exceeds(sum));
        LongDouble after = !admitted ? before : sum.exceeds(max) ? max : min.exceeds(sum) ? min : sum;
        LongDouble applied = after.plus(before.negated());
        if (!applied.isFinite()) {
            throw new CommandException("ERR applied increment would be Infinity");
        }
        Slice text = after.text(scratch);
        if (admitted) {
            store(call, entry, text, deadline);
        }
        call.reply().array(2);
        call.reply().numeral(',', text.toString());
        call.reply().numeral(',', applied.text(scratch).toString());
    }

    /** Returns the deadline that was asked for. */
    private long checkRest(Call call, boolean boundsAreReversed) {
        if (boundsAreReversed) {
            throw new CommandException("ERR LBOUND can't be greater than UBOUND");
        }
        if (onlyFirstDeadline && !expiry.takesTime()) {
            throw new CommandException("ERR ENX flag requires an expiration");
        }
        return expiry.deadline(call, time, "increx");
    }

    private void store(Call call, @Nullable Entry old, Slice number, long wanted) {
        Keyspace keys = call.keys();
        Slice key = call.args().get(1);
        boolean hadDeadline = Expiry.kept(old) != NO_DEADLINE;
        boolean expires = expiry.takesTime() && !(onlyFirstDeadline && hadDeadline);
        if (expires && keys.hasCome(wanted)) {
            if (old != null) {
                StringCommands.delete(call, old);
            }
            return;
        }
        boolean persists = expiry == Expiry.PERSIST && hadDeadline;
        long deadline = expires || persists ? wanted : Expiry.kept(old);
        if (floatStep != null) {
            strings.putText(key, old, number, deadline);
        } else {
            strings.put(key, old, number, deadline);
        }
        keys.changed(key, floatStep != null ? CounterCommands.INCRBYFLOAT : CounterCommands.INCRBY);
        if (expires || persists) {
            keys.announce(key, expires ? Event.EXPIRE : Event.PERSIST);
            strings.logSet(key, number, deadline);
        } else {
            strings.logSetKeepingDeadline(key, number);
        }
    }

    private static long integer(Arguments args, int index, long otherwise, String error) {
        return index == ABSENT ? otherwise : args.integer(index, error);
    }

    private static LongDouble real(Arguments args, int index, LongDouble otherwise, String error) {
        LongDouble value = index == ABSENT ? otherwise : LongDouble.parse(args.get(index));
        if (value == null) {
            throw new CommandException(error);
        }
        return value;
    }
}
