package dev.cinnabar.commands.bitmaps;

import static dev.cinnabar.commands.CommandFlag.DENYOOM;
import static dev.cinnabar.commands.CommandFlag.FAST;
import static dev.cinnabar.commands.CommandFlag.READONLY;
import static dev.cinnabar.commands.CommandFlag.WRITE;
import static dev.cinnabar.commands.KeyUse.ACCESS;
import static dev.cinnabar.commands.KeyUse.RO;
import static dev.cinnabar.commands.KeyUse.RW;
import static dev.cinnabar.commands.KeyUse.UPDATE;
import static dev.cinnabar.commands.KeyUse.VARIABLE_FLAGS;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Call;
import dev.cinnabar.commands.Category;
import dev.cinnabar.commands.Declarations;
import dev.cinnabar.commands.Family;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.commands.strings.Strings;
import dev.cinnabar.keyspace.Entry;
import dev.cinnabar.keyspace.Type;
import dev.cinnabar.memory.Memory;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.CommandException;
import dev.cinnabar.structures.bits.Bitmaps;
import org.jspecify.annotations.Nullable;

/** BITFIELD and BITFIELD_RO. The operations are read twice: to check them all, and then to run them. */
public final class BitFieldCommands {
    private enum Overflow {
        WRAP,
        SAT,
        FAIL
    }

    private final Strings strings;
    private final Memory memory;
    private final Bits bits;
    private final BitField field = new BitField();

    private int operations;

    /** The length that the writes need; 0 if there are none. */
    private int bytesNeeded;

    private int acceptedWrites;

    private BitFieldCommands(Workspace workspace) {
        strings = new Strings(workspace);
        memory = workspace.memory();
        bits = new Bits(workspace, strings);
    }

    public static void declare(Declarations all) {
        Family<BitFieldCommands> family = all.family("bitmap", BitFieldCommands::new, Category.BITMAP);
        family.add("bitfield", -2, BitFieldCommands::bitfield)
                .flags(WRITE, DENYOOM)
                .brief()
                .key(1, RW, ACCESS, UPDATE, VARIABLE_FLAGS)
                .since("3.2.0")
                .syntax("key [GET encoding offset:int | [OVERFLOW <WRAP | SAT | FAIL>]"
                        + " <SET encoding offset:int value:int | INCRBY encoding offset:int increment:int>]...")
                .summary("Reads, sets and adds to integers of any width inside a string.");
        family.add("bitfield_ro", -2, BitFieldCommands::bitfieldRo)
                .flags(READONLY, FAST)
                .key(1, RO, ACCESS)
                .since("6.0.0")
                .syntax("key [GET encoding offset:int]...")
                .summary("Reads integers of any width inside a string.");
    }

    private void bitfieldRo(Call call) {
        check(call.args());
        if (bytesNeeded > 0) {
            throw new CommandException("ERR BITFIELD_RO only supports the GET subcommand");
        }
        run(call, call.keys().read(call.args().get(1), Type.STRING));
    }

    private void bitfield(Call call) {
        check(call.args());
        Slice key = call.args().get(1);
        if (bytesNeeded == 0) {
            run(call, call.keys().read(key, Type.STRING));
            return;
        }
        Entry found = call.keys().write(key, Type.STRING);
        boolean grows = bytesNeeded > strings.length(found);
        acceptedWrites = 0;
        if (run(call, strings.editable(key, found, bytesNeeded)) || grows) {
            call.keys().modified(key);
            if (acceptedWrites > 0) {
                call.keys().announce(key, BitCommands.SETBIT);
            }
        }
    }

    private void check(Arguments args) {
        operations = 0;
        bytesNeeded = 0;
        for (int index = 2, words; index < args.count(); index += words) {
            words = words(args, index);
            if (words == 2) {
                overflow(args, index + 1);
                continue;
            }
            operations++;
            field.parse(args.get(index + 1), args.get(index + 2), bits.maxOffset());
            if (words == 4) {
                args.integer(index + 3);
                bytesNeeded = Math.max(bytesNeeded, field.bytesNeeded());
            }
        }
    }

    /** Tells whether any bit changed. */
    private boolean run(Call call, @Nullable Entry entry) {
        Arguments args = call.args();
        Overflow overflow = Overflow.WRAP;
        boolean changed = false;
        call.reply().array(operations);
        try (Bits value = bits.open(entry)) {
            for (int index = 2, words; index < args.count(); index += words) {
                words = words(args, index);
                if (words == 2) {
                    overflow = overflow(args, index + 1);
                    continue;
                }
                field.parse(args.get(index + 1), args.get(index + 2), bits.maxOffset());
                long before = field.wrap(value.get(field.offset(), field.width()));
                long after = words == 3 ? get(call, before) : change(call, index, before, overflow);
                if (entry != null && after != before) {
                    Bitmaps.set(memory, entry.address(), field.offset(), field.width(), after);
                    changed = true;
                }
            }
        }
        return changed;
    }

    private static long get(Call call, long value) {
        call.reply().integer(value);
        return value;
    }

    /** Answers a SET or an INCRBY, and returns the field's new value. */
    private long change(Call call, int index, long before, Overflow overflow) {
        boolean replaces = call.args().is(index, "SET");
        long operand = call.args().integer(index + 3);
        long wanted = replaces ? operand : before + operand;
        long clamped = replaces ? field.clampValue(operand) : field.clampSum(before, operand);
        if (overflow == Overflow.FAIL && clamped != wanted) {
            call.reply().nil();
            return before;
        }
        acceptedWrites++;
        long after = overflow == Overflow.WRAP ? field.wrap(wanted) : clamped;
        call.reply().integer(replaces ? before : after);
        return after;
    }

    /** The number of words of the operation at this index: 2 for OVERFLOW, 3 for GET and 4 for a write. */
    private static int words(Arguments args, int index) {
        boolean writes = args.is(index, "SET") || args.is(index, "INCRBY");
        int words = writes ? 4 : args.is(index, "GET") ? 3 : args.is(index, "OVERFLOW") ? 2 : 0;
        if (words == 0 || index + words > args.count()) {
            throw CommandException.syntax();
        }
        return words;
    }

    private static Overflow overflow(Arguments args, int index) {
        if (args.is(index, "WRAP")) {
            return Overflow.WRAP;
        }
        if (args.is(index, "SAT")) {
            return Overflow.SAT;
        }
        if (args.is(index, "FAIL")) {
            return Overflow.FAIL;
        }
        throw new CommandException("ERR Invalid OVERFLOW type specified");
    }
}
