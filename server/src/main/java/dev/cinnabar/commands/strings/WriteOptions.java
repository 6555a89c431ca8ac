package dev.cinnabar.commands.strings;

import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.CommandException;

/** The options of SET, of which GETEX and MSETEX take some. One may be repeated, but excludes others of its kind. */
final class WriteOptions {
    /** NX or XX. */
    Condition existence = Condition.ALWAYS;

    Condition comparison = Condition.ALWAYS;
    Expiry expiry = Expiry.NONE;
    boolean get;

    /** The index of the comparison's operand. */
    int operand;

    /** The index of the expiry's time. */
    int time;

    /** Reads to the end of the arguments. The command then refuses the options that it does not have. */
    void parse(Arguments args, int from) {
        existence = comparison = Condition.ALWAYS;
        expiry = Expiry.NONE;
        get = false;
        operand = 0;
        for (int index = from; index < args.count(); index++) {
            Condition wanted = Condition.at(args, index);
            if (wanted.compares()) {
                // Redis refuses a comparison after NX or XX, but not before.
                require(existence == Condition.ALWAYS && (comparison == Condition.ALWAYS || comparison == wanted));
                comparison = wanted;
                operand = ++index;
                require(operand < args.count());
            } else if (wanted != Condition.ALWAYS) {
                require(existence == Condition.ALWAYS || existence == wanted);
                existence = wanted;
            } else if (args.is(index, "GET")) {
                get = true;
            } else {
                Expiry option = Expiry.at(args, index);
                require(expiry == Expiry.NONE || expiry == option);
                expiry = option;
                time = option.takesTime() ? ++index : 0;
            }
        }
    }

    boolean isConditional() {
        return existence != Condition.ALWAYS || comparison != Condition.ALWAYS;
    }

    static void require(boolean allowed) {
        if (!allowed) {
            throw CommandException.syntax();
        }
    }
}
