package dev.cinnabar.commands;

import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.CommandException;

/** Options on how much to count or to sample, which the commands of several types share. */
public final class CountOptions {
    private CountOptions() {}

    /** Reads the {@code [LIMIT limit]} that ends SINTERCARD and ZINTERCARD. No limit is the largest number. */
    public static long intersectionLimit(Arguments args, int first) {
        long limit = 0;
        for (int index = first; index < args.count(); index += 2) {
            if (!args.is(index, "LIMIT") || index + 1 == args.count()) {
                throw CommandException.syntax();
            }
            limit = args.integer(index + 1, 0, Long.MAX_VALUE, "ERR LIMIT can't be negative");
        }
        return limit == 0 ? Long.MAX_VALUE : limit;
    }

    /** Whether {@code key count} is followed by the word that asks HRANDFIELD or ZRANDMEMBER for pairs. */
    public static boolean samplesPairs(Arguments args, long count, String word) {
        boolean pairs = args.is(3, word);
        if (args.count() > (pairs ? 4 : 3)) {
            throw CommandException.syntax();
        }
        if (pairs && Math.abs(count) > Long.MAX_VALUE / 2) {
            throw new CommandException("ERR value is out of range");
        }
        return pairs;
    }
}
