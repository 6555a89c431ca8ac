package dev.cinnabar.commands.hashes;

import static dev.cinnabar.structures.Table.NEVER;

import dev.cinnabar.commands.TimeForm;
import dev.cinnabar.keyspace.Keyspace;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.CommandException;
import dev.cinnabar.structures.hash.Hash;
import java.util.Locale;

/**
 * Reads the commands whose fields follow FIELDS and their number. Where there are options, these may stand on either side
 * of the fields. The commands differ a little in their errors, and so must we.
 */
final class FieldArguments {
    static final String SYNTAX = "FIELDS (numfields:int field...)";

    /** The index of the first field in a command without options. */
    static final int FIRST_PLAIN = 4;

    /** When HEXPIRE and its kin replace a deadline. */
    enum Condition {
        ALWAYS,
        NX,
        XX,
        GT,
        LT;

        boolean allows(long current, long wanted) {
            return switch (this) {
                case ALWAYS -> true;
                case NX -> current == NEVER;
                case XX -> current != NEVER;
                case GT -> wanted > current;
                case LT -> wanted < current;
            };
        }
    }

    /** Which fields must exist for HSETEX to set any. */
    enum Presence {
        ANY,
        FNX,
        FXX
    }

    private static final Condition[] CONDITIONS = {Condition.NX, Condition.XX, Condition.GT, Condition.LT};

    /** The index of the first field, or 0 until FIELDS is read. */
    int first;

    /** The index after the last field, or after its value. */
    int end;

    /** NEVER if none was given. */
    long deadline;

    /** PERSIST for HGETEX, KEEPTTL for HSETEX. */
    boolean hasDeadlineWord;

    Condition condition = Condition.ALWAYS;
    Presence presence = Presence.ANY;

    private final Keyspace keys;

    FieldArguments(Keyspace keys) {
        this.keys = keys;
    }

    /** Checks a command without options, and returns its number of fields. */
    static int countPlain(Arguments args) {
        if (!args.is(2, "FIELDS")) {
            throw new CommandException("ERR Mandatory argument FIELDS is missing or not at the right position");
        }
        long count = args.integer(3, 1, Long.MAX_VALUE, "ERR Number of fields must be a positive integer");
        if (count != args.count() - FIRST_PLAIN) {
            throw new CommandException("ERR The `numfields` parameter must match the number of arguments");
        }
        return (int) count;
    }

    void parseExpire(Arguments args, TimeForm form, long now) {
        reset();
        deadline = parseDeadline(form, args, 2, now);
        boolean conflict = false;
        for (int index = 3; index < args.count(); index++) {
            if (startsFields(args, index)) {
                if (index + 2 >= args.count()) {
                    throw new CommandException("ERR FIELDS requires at least numfields and one field argument");
                }
                index = readFields(args, index, 1, "ERR Parameter `numFields` should be greater than 0");
            } else {
                Condition named = condition(args, index);
                conflict |= condition != Condition.ALWAYS && condition != named;
                condition = named;
            }
        }
        requireFields();
        if (conflict) {
            throw new CommandException("ERR Multiple condition flags specified");
        }
    }

    void parseGet(Arguments args, long now) {
        reset();
        for (int index = 2; index < args.count(); index++) {
            index = startsFields(args, index)
                    ? readCountedFields(args, index, 1, "hgetex")
                    : readDeadline(args, index, "PERSIST", now);
        }
        requireFields();
    }

    void parseSet(Arguments args, long now) {
        reset();
        for (int index = 2; index < args.count(); index++) {
            if (startsFields(args, index)) {
                index = readCountedFields(args, index, 2, "hsetex");
            } else if (args.is(index, "FNX") || args.is(index, "FXX")) {
                if (presence != Presence.ANY) {
                    throw new CommandException("ERR Only one of FXX or FNX arguments can be specified");
                }
                presence = args.is(index, "FNX") ? Presence.FNX : Presence.FXX;
            } else {
                index = readDeadline(args, index, "KEEPTTL", now);
            }
        }
        requireFields();
    }

    private void reset() {
        first = 0;
        deadline = NEVER;
        hasDeadlineWord = false;
        condition = Condition.ALWAYS;
        presence = Presence.ANY;
    }

    /** Reads an argument as a deadline in Unix milliseconds. */
    private long parseDeadline(TimeForm form, Arguments args, int index, long now) {
        long amount = args.integer(index);
        if (amount < 0) {
            throw new CommandException("ERR invalid expire time, must be >= 0");
        }
        if (amount > (Hash.LATEST_DEADLINE - form.origin(now)) / form.millisPerUnit) {
            if (keys.isReplaying()) {
                return Hash.LATEST_DEADLINE; // Valkey allows later ones, and its replica must not lose the write.
            }
            throw CommandException.invalidExpireTime(args.text(0).toLowerCase(Locale.ROOT));
        }
        return form.origin(now) + amount * form.millisPerUnit;
    }

    private boolean startsFields(Arguments args, int index) {
        boolean starts = args.is(index, "FIELDS");
        if (starts && first != 0) {
            throw new CommandException("ERR FIELDS keyword specified multiple times");
        }
        return starts;
    }

    // Each of these returns the index of the last word that it has read.

    private int readCountedFields(Arguments args, int index, int wordsEach, String command) {
        if (index + 1 == args.count()) {
            throw CommandException.wrongArity(command);
        }
        return readFields(args, index, wordsEach, "ERR invalid number of fields");
    }

    private int readFields(Arguments args, int index, int wordsEach, String badCount) {
        long words = wordsEach * args.integer(index + 1, 1, Integer.MAX_VALUE, badCount);
        first = index + 2;
        if (words > args.count() - first) {
            throw new CommandException("ERR wrong number of arguments");
        }
        end = first + (int) words;
        return end - 1;
    }

    private int readDeadline(Arguments args, int index, String word, long now) {
        TimeForm form = TimeForm.named(args.get(index));
        if (form == null && !args.is(index, word)) {
            throw unknown(args, index);
        }
        if (hasDeadlineWord || deadline != NEVER) {
            throw new CommandException("ERR Only one of EX, PX, EXAT, PXAT or " + word + " arguments can be specified");
        }
        if (form == null) {
            hasDeadlineWord = true;
            return index;
        }
        if (index + 1 == args.count()) {
            throw new CommandException("ERR missing expire time");
        }
        deadline = parseDeadline(form, args, index + 1, now);
        return index + 1;
    }

    private void requireFields() {
        if (first == 0) {
            throw new CommandException("ERR missing FIELDS argument");
        }
    }

    private static Condition condition(Arguments args, int index) {
        for (Condition each : CONDITIONS) {
            if (args.is(index, each.name())) {
                return each;
            }
        }
        throw unknown(args, index);
    }

    private static CommandException unknown(Arguments args, int index) {
        return new CommandException("ERR unknown argument: " + args.text(index));
    }
}
