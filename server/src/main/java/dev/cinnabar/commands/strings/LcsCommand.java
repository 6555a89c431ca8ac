package dev.cinnabar.commands.strings;

import static dev.cinnabar.commands.CommandFlag.READONLY;
import static dev.cinnabar.commands.KeyUse.ACCESS;
import static dev.cinnabar.commands.KeyUse.RO;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Call;
import dev.cinnabar.commands.Category;
import dev.cinnabar.commands.Declarations;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.keyspace.Entry;
import dev.cinnabar.keyspace.Type;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.CommandException;
import dev.cinnabar.resp.ReplyWriter;
import dev.cinnabar.structures.CommonSubsequence;
import dev.cinnabar.structures.CommonSubsequence.Match;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** LCS: the longest common subsequence of two strings. */
public final class LcsCommand {
    private final Strings strings;

    private LcsCommand(Workspace workspace) {
        strings = new Strings(workspace);
    }

    public static void declare(Declarations all) {
        all.family("string", LcsCommand::new, Category.STRING)
                .add("lcs", -3, LcsCommand::lcs)
                .flags(READONLY)
                .keys(1, 2, 1, RO, ACCESS)
                .since("7.0.0")
                .syntax("key1:key key2:key [LEN] [IDX] [MINMATCHLEN min-match-len:int] [WITHMATCHLEN]")
                .summary("Finds the longest run of bytes, with gaps allowed, that two strings share.");
    }

    private record Options(boolean length, boolean indexes, long minMatchLength, boolean withMatchLength) {
        static Options parse(Arguments args) {
            boolean length = false;
            boolean indexes = false;
            long minMatchLength = 0;
            boolean withMatchLength = false;
            for (int index = 3; index < args.count(); index++) {
                if (args.is(index, "LEN")) {
                    length = true;
                } else if (args.is(index, "IDX")) {
                    indexes = true;
                } else if (args.is(index, "WITHMATCHLEN")) {
                    withMatchLength = true;
                } else if (args.is(index, "MINMATCHLEN") && index + 1 < args.count()) {
                    minMatchLength = args.integer(++index);
                } else {
                    throw CommandException.syntax();
                }
            }
            if (length && indexes) {
                throw new CommandException("ERR If you want both the length and indexes, please just use IDX.");
            }
            return new Options(length, indexes, minMatchLength, withMatchLength);
        }
    }

    private void lcs(Call call) {
        Entry first = call.keys().read(call.args().get(1));
        Entry second = call.keys().read(call.args().get(2));
        if ((first != null && first.type() != Type.STRING) || (second != null && second.type() != Type.STRING)) {
            throw new CommandException("ERR The specified keys must contain string values");
        }
        Options options = Options.parse(call.args());
        // Redis's limit, for its four bytes a cell. Our table takes one bit for each.
        if ((strings.length(first) + 1L) * (strings.length(second) + 1L) > strings.maxLength() / Integer.BYTES) {
            throw new CommandException("ERR Insufficient memory, transient memory for LCS exceeds proto-max-bulk-len");
        }
        Slice text = copy(first);
        List<Match> matches = new CommonSubsequence(text, copy(second)).matches();
        int length = 0;
        for (Match match : matches) {
            length += match.length();
        }
        if (options.indexes) {
            replyIndexes(call.reply(), matches, length, options);
        } else if (options.length) {
            call.reply().integer(length);
        } else {
            call.reply().bulk(join(text, matches, length));
        }
    }

    private Slice copy(@Nullable Entry entry) {
        byte[] bytes = new byte[strings.length(entry)];
        if (entry != null) {
            strings.read(entry, 0, bytes, bytes.length);
        }
        return Slice.of(bytes);
    }

    private static Slice join(Slice first, List<Match> matches, int length) {
        byte[] joined = new byte[length];
        int at = length;
        for (Match match : matches) {
            at -= match.length();
            System.arraycopy(first.array(), match.firstStart(), joined, at, match.length());
        }
        return Slice.of(joined);
    }

    private static void replyIndexes(ReplyWriter reply, List<Match> matches, int length, Options options) {
        matches.removeIf(match -> match.length() < options.minMatchLength);
        reply.map(2);
        reply.bulk("matches");
        reply.array(matches.size());
        for (Match match : matches) {
            reply.array(options.withMatchLength ? 3 : 2);
            replyRange(reply, match.firstStart(), match.length());
            replyRange(reply, match.secondStart(), match.length());
            if (options.withMatchLength) {
                reply.integer(match.length());
            }
        }
        reply.bulk("len");
        reply.integer(length);
    }

    private static void replyRange(ReplyWriter reply, long start, int length) {
        reply.array(2);
        reply.integer(start);
        reply.integer(start + length - 1);
    }
}
