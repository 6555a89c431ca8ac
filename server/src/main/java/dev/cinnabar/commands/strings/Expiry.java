package dev.cinnabar.commands.strings;

import static dev.cinnabar.keyspace.Entry.NO_DEADLINE;

import dev.cinnabar.commands.Call;
import dev.cinnabar.commands.TimeForm;
import dev.cinnabar.keyspace.Entry;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.CommandException;
import org.jspecify.annotations.Nullable;

/** The options by which a string command sets, keeps or drops its key's deadline. */
enum Expiry {
    /** No option was given. */
    NONE(null),
    EX(TimeForm.EX),
    PX(TimeForm.PX),
    EXAT(TimeForm.EXAT),
    PXAT(TimeForm.PXAT),
    KEEPTTL(null),
    PERSIST(null);

    private static final Expiry[] OPTIONS = {EX, PX, EXAT, PXAT, KEEPTTL, PERSIST};

    private final @Nullable TimeForm form;

    Expiry(@Nullable TimeForm form) {
        this.form = form;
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
        return form != null;
    }

    /** Whether the log must state the deadline otherwise: in Unix milliseconds, which mean the same at any time. */
    boolean needsRestating() {
        return form != null && form != TimeForm.PXAT;
    }

    /** The deadline that the time at this index gives, or none if the option takes no time. */
    long deadline(Call call, int index, String command) {
        if (form == null) {
            return NO_DEADLINE;
        }
        long time = call.args().integer(index);
        long start = form.origin(call.keys().now());
        if (time <= 0 || time > (Long.MAX_VALUE - start) / form.millisPerUnit) {
            throw CommandException.invalidExpireTime(command);
        }
        return start + time * form.millisPerUnit;
    }
}
