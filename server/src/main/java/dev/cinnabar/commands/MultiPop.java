package dev.cinnabar.commands;

import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.CommandException;

/** The arguments that LMPOP, ZMPOP and their blocking forms share: {@code numkeys key... end [COUNT count]}. */
public record MultiPop(int firstKey, int keyCount, boolean atFirstEnd, long count) {
    /** The words for the two ends are given in upper case. */
    public static MultiPop parse(Arguments args, int countIndex, String firstEnd, String secondEnd) {
        long claimedKeys = args.integer(countIndex, 1, Long.MAX_VALUE, "ERR numkeys should be greater than 0");
        int keyCount = (int) Math.min(claimedKeys, args.count());
        int end = countIndex + 1 + keyCount;
        if (!args.is(end, firstEnd) && !args.is(end, secondEnd)) {
            throw CommandException.syntax();
        }
        return new MultiPop(countIndex + 1, keyCount, args.is(end, firstEnd), parseCount(args, end + 1));
    }

    private static long parseCount(Arguments args, int index) {
        if (index == args.count()) {
            return 1;
        }
        if (args.is(index, "COUNT") && index + 1 < args.count()) {
            long count = args.integer(index + 1, 1, Long.MAX_VALUE, "ERR count should be greater than 0");
            if (index + 2 == args.count()) {
                return count;
            }
        }
        throw CommandException.syntax();
    }
}
