package dev.cinnabar.commands.strings;

import static dev.cinnabar.keyspace.Entry.NO_DEADLINE;

import dev.cinnabar.commands.Call;
import dev.cinnabar.keyspace.Entry;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.CommandException;
import org.jspecify.annotations.Nullable;

/** The options by which a string command sets, keeps or drops its key's deadline. */
enum Expiry {
    /** No option was given. */
    NONE(0),
    EX(1000),
    PX(1),
    EXAT(1000),
    PXAT(1),
    KEEPTTL(0),
    PERSIST(0);

    static final String TIMES =
            "EX seconds:int | PX milliseconds:int | EXAT unix-time-seconds:time | PXAT unix-time-milliseconds:time";

    private static final Expiry[] OPTIONS = {EX, PX, EXAT, PXAT, KEEPTTL, PERSIST};

    private final int unitMillis;

    Expiry(int unitMillis) {
        this.unitMillis = unitMillis;
    }

    /** The option at this index. Throws a syntax error if there is none, or if its time is missing. */
    static Expiry at(Arguments args, int index) {
        for (Expiry option : OPTIONS) {
            if (args.is(index, option.name()) && (!option.takesTime() || index + 1 < args.count())) {
                return option;
            }
        }
        throw CommandException.syntax();
    }

    static long kept(@Nullable Entry entry) {
        return entry == null ? NO_DEADLINE : entry.deadline();
    }

    boolean takesTime() {
        return unitMillis > 0;
    }

    /** The deadline that the time at this index gives, or none if the option takes no time. */
    long deadline(Call call, int index, String command) {
        if (!takesTime()) {
            return NO_DEADLINE;
        }
        long time = call.args().integer(index);
        long start = this == EX || this == PX ? call.keys().now() : 0;
        if (time <= 0 || time > (Long.MAX_VALUE - start) / unitMillis) {
            throw CommandException.invalidExpireTime(command);
        }
        return start + time * unitMillis;
    }
}
