package dev.cinnabar.commands.streams;

import dev.cinnabar.commands.Wait;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.CommandException;

/** The options of one XREAD or XREADGROUP, and where its keys and IDs stand. */
final class ReadOptions {
    static final long NOT_GIVEN = -1;

    /** The most entries to take from each stream. */
    long limit;

    long timeoutMillis;
    long claimIdleMillis;
    boolean needsAck;

    /** The consumer's name follows the group's. */
    int groupIndex;

    int firstKey;
    int keyCount;

    void parse(Arguments args, boolean forGroup, long now) {
        limit = Long.MAX_VALUE;
        timeoutMillis = NOT_GIVEN;
        claimIdleMillis = NOT_GIVEN;
        needsAck = true;
        groupIndex = 0;
        int index = 1;
        while (!args.is(index, "STREAMS") || index + 1 == args.count()) {
            index = accept(args, index, forGroup, now);
        }
        firstKey = index + 1;
        keyCount = (args.count() - firstKey) / 2;
        if ((args.count() - firstKey) % 2 != 0) {
            throw new CommandException(
                    "ERR Unbalanced '%s' list of streams: for each stream key an %s must be specified."
                            .formatted(forGroup ? "xreadgroup" : "xread", forGroup ? "ID or '>'" : "ID, '+', or '$'"));
        }
        if (forGroup && groupIndex == 0) {
            throw new CommandException("ERR Missing GROUP option for XREADGROUP");
        }
    }

    int idIndex(int stream) {
        return firstKey + keyCount + stream;
    }

    /** Reads one option, and returns the index after it. */
    private int accept(Arguments args, int index, boolean forGroup, long now) {
        int following = args.count() - index - 1;
        if (args.is(index, "GROUP") && following >= 2) {
            requireGroup(forGroup, "GROUP");
            groupIndex = index + 1;
            return index + 3;
        }
        if (args.is(index, "NOACK")) {
            requireGroup(forGroup, "NOACK");
            needsAck = false;
            return index + 1;
        }
        if (args.is(index, "COUNT") && following >= 1) {
            long count = args.integer(index + 1);
            limit = count > 0 ? count : Long.MAX_VALUE;
        } else if (args.is(index, "BLOCK") && following >= 1) {
            timeoutMillis =
                    Wait.checkMillis(anyInteger(args, index + 1, "ERR timeout is not an integer or out of range"), now);
        } else if (args.is(index, "CLAIM") && following >= 1) {
            requireGroup(forGroup, "CLAIM");
            claimIdleMillis = anyInteger(args, index + 1, "ERR min-idle-time is not an integer or out of range");
            if (claimIdleMillis < 0) {
                throw new CommandException("ERR min-idle-time must be a positive integer");
            }
        } else {
            throw CommandException.syntax();
        }
        return index + 2;
    }

    static long anyInteger(Arguments args, int index, String error) {
        return args.integer(index, error);
    }

    private static void requireGroup(boolean forGroup, String option) {
        if (!forGroup) {
            throw new CommandException(
                    "ERR The " + option + " option is only supported by XREADGROUP. You called XREAD instead.");
        }
    }
}
