package dev.cinnabar.commands.hashes;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.CommandException;
import dev.cinnabar.structures.hash.Hash;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The four ways in which commands give and show a field's deadline, named after the options that choose them. */
enum TimeForm {
    EX(1000, true),
    PX(1, true),
    EXAT(1000, false),
    PXAT(1, false);

    private static final TimeForm[] ALL = values();

    private final int millisPerUnit;
    private final boolean relative;

    TimeForm(int millisPerUnit, boolean relative) {
        this.millisPerUnit = millisPerUnit;
        this.relative = relative;
    }

    static @Nullable TimeForm named(Slice word) {
        for (TimeForm form : ALL) {
            if (word.is(form.name())) {
                return form;
            }
        }
        return null;
    }

    /** Reads an argument as a deadline in Unix milliseconds. */
    long parse(Arguments args, int index, long now) {
        long amount = args.integer(index);
        if (amount < 0) {
            throw new CommandException("ERR invalid expire time, must be >= 0");
        }
        long base = relative ? now : 0;
        if (amount > (Hash.LATEST_DEADLINE - base) / millisPerUnit) {
            throw CommandException.invalidExpireTime(args.text(0).toLowerCase(Locale.ROOT));
        }
        return base + amount * millisPerUnit;
    }

    long show(long deadline, long now) {
        return Math.ceilDiv(relative ? deadline - now : deadline, millisPerUnit);
    }
}
