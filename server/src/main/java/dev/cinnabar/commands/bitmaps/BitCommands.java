package dev.cinnabar.commands.bitmaps;

import static dev.cinnabar.commands.CommandFlag.DENYOOM;
import static dev.cinnabar.commands.CommandFlag.FAST;
import static dev.cinnabar.commands.CommandFlag.READONLY;
import static dev.cinnabar.commands.CommandFlag.WRITE;
import static dev.cinnabar.commands.KeyUse.ACCESS;
import static dev.cinnabar.commands.KeyUse.RO;
import static dev.cinnabar.commands.KeyUse.RW;
import static dev.cinnabar.commands.KeyUse.UPDATE;

import dev.cinnabar.bytes.Integers;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Call;
import dev.cinnabar.commands.Category;
import dev.cinnabar.commands.Declarations;
import dev.cinnabar.commands.Family;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.commands.strings.Span;
import dev.cinnabar.commands.strings.Strings;
import dev.cinnabar.config.KeyspaceEvents.Flag;
import dev.cinnabar.keyspace.Entry;
import dev.cinnabar.keyspace.Event;
import dev.cinnabar.keyspace.Type;
import dev.cinnabar.memory.Memory;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.CommandException;
import dev.cinnabar.structures.bits.Bitmaps;
import org.jspecify.annotations.Nullable;

/** Commands that set, count and find single bits. */
public final class BitCommands {
    static final Event SETBIT = new Event(Flag.STRING, "setbit");

    private final Strings strings;
    private final Memory memory;
    private final Bits bits;

    private BitCommands(Workspace workspace) {
        strings = new Strings(workspace);
        memory = workspace.memory();
        bits = new Bits(workspace, strings);
    }

    public static void declare(Declarations all) {
        Family<BitCommands> family = all.family("bitmap", BitCommands::new, Category.BITMAP);
        family.add("setbit", 4, BitCommands::setbit)
                .flags(WRITE, DENYOOM)
                .brief()
                .key(1, RW, ACCESS, UPDATE)
                .offset(2, BitCommands::byteOf)
                .since("2.2.0")
                .syntax("key offset:int value:int")
                .summary("Sets or clears a bit, and returns what it was.");
        family.add("getbit", 3, BitCommands::getbit)
                .flags(READONLY, FAST)
                .key(1, RO, ACCESS)
                .offset(2, BitCommands::byteOf)
                .since("2.2.0")
                .syntax("key offset:int")
                .summary("Returns a bit. Those beyond the end are 0.");
        family.add("bitcount", -2, BitCommands::bitcount)
                .flags(READONLY)
                .brief()
                .key(1, RO, ACCESS)
                .since("2.6.0")
                .syntax("key [start:int end:int [BYTE | BIT]]")
                .summary("Counts the bits that are set.");
        family.add("bitpos", -3, BitCommands::bitpos)
                .flags(READONLY)
                .brief()
                .key(1, RO, ACCESS)
                .since("2.8.7")
                .syntax("key bit:int [start:int [end:int [BYTE | BIT]]]")
                .summary("Finds the first bit that is set, or the first that is clear.");
    }

    private void setbit(Call call) {
        long offset = offset(call);
        long bit = call.args().integer(3, 0, 1, "ERR bit is not an integer or out of range");
        Slice key = call.args().get(1);
        Entry found = call.keys().write(key, Type.STRING);
        int needed = (int) (offset / Byte.SIZE) + 1;
        boolean grows = needed > strings.length(found);
        long address = strings.editable(key, found, needed).address();
        long before = Bitmaps.get(memory, address, needed, offset, 1);
        if (grows || before != bit) {
            Bitmaps.set(memory, address, offset, 1, bit);
            call.keys().changed(key, SETBIT);
        }
        call.reply().integer(before);
    }

    private void getbit(Call call) {
        long offset = offset(call);
        try (Bits value = bits.open(read(call))) {
            call.reply().integer(value.get(offset, 1));
        }
    }

    private void bitcount(Call call) {
        Arguments args = call.args();
        if (args.count() == 3 || args.count() > 5) {
            throw CommandException.syntax();
        }
        long start = args.count() > 2 ? args.integer(2) : 0;
        long end = args.count() > 2 ? args.integer(3) : -1;
        int unit = unit(args, 4);
        try (Bits value = bits.open(read(call))) {
            Span span = span(value, start, end, unit);
            call.reply().integer(span.isEmpty() || Span.isReversed(start, end) ? 0 : value.count(span));
        }
    }

    private void bitpos(Call call) {
        Arguments args = call.args();
        long bit = args.integer(2);
        if (bit != 0 && bit != 1) {
            throw new CommandException("ERR The bit argument must be 1 or 0.");
        }
        if (args.count() > 6) {
            throw CommandException.syntax();
        }
        long start = args.count() > 3 ? args.integer(3) : 0;
        int unit = unit(args, 5);
        boolean hasEnd = args.count() > 4;
        long end = hasEnd ? args.integer(4) : -1;
        Entry entry = read(call);
        try (Bits value = bits.open(entry)) {
            Span span = span(value, start, end, unit);
            if (span.isEmpty()) {
                call.reply().integer(entry == null && bit == 0 ? 0 : -1);
            } else {
                long position = value.find(span, (int) bit);
                // With no end given, clear bits go on beyond the string.
                call.reply().integer(position < 0 && bit == 0 && !hasEnd ? value.size() : position);
            }
        }
    }

    private static long byteOf(Slice bitOffset) {
        return Integers.parse(bitOffset) / Byte.SIZE;
    }

    private long offset(Call call) {
        return call.args().integer(2, 0, bits.maxOffset(), Bits.BAD_OFFSET);
    }

    private static @Nullable Entry read(Call call) {
        return call.keys().read(call.args().get(1), Type.STRING);
    }

    /** The number of bits in the unit of the offsets. */
    private static int unit(Arguments args, int index) {
        if (index >= args.count() || args.is(index, "BYTE")) {
            return Byte.SIZE;
        }
        if (args.is(index, "BIT")) {
            return 1;
        }
        throw CommandException.syntax();
    }

    private static Span span(Bits value, long start, long end, int unit) {
        long total = unit == 1 ? value.size() : value.size() / Byte.SIZE;
        Span units = Span.of(Math.min(start, total), end, total);
        return new Span(units.first() * unit, (units.last() + 1) * unit - 1);
    }
}
