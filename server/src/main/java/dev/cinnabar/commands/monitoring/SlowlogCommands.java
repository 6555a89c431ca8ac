package dev.cinnabar.commands.monitoring;

import static dev.cinnabar.commands.CommandFlag.ADMIN;
import static dev.cinnabar.commands.CommandFlag.LOADING;
import static dev.cinnabar.commands.CommandFlag.STALE;

import dev.cinnabar.commands.Call;
import dev.cinnabar.commands.Declaration;
import dev.cinnabar.commands.Declarations;
import dev.cinnabar.commands.Family;
import dev.cinnabar.commands.Timing;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.CommandException;
import dev.cinnabar.resp.ReplyWriter;
import dev.cinnabar.stats.SlowLog;
import java.util.List;

/** SLOWLOG. */
final class SlowlogCommands {
    private static final long DEFAULT_COUNT = 10;

    private final SlowLog log;

    private SlowlogCommands(Workspace workspace) {
        log = Timing.of(workspace.server()).slowLog();
    }

    static void declare(Declarations all) {
        Family<SlowlogCommands> family = all.family("server", SlowlogCommands::new);
        family.container("slowlog").since("2.2.12").summary("Commands about the log of slow commands.");
        family.help("slowlog").since("6.2.0");
        usual(family.add("slowlog|get", -2, SlowlogCommands::get))
                .tips("request_policy:all_nodes", "nondeterministic_output")
                .syntax("[count:int]")
                .summary("Returns the newest entries: 10, so many, or with -1 all.");
        usual(family.add("slowlog|len", 2, SlowlogCommands::length))
                .tips("request_policy:all_nodes", "response_policy:agg_sum", "nondeterministic_output")
                .summary("Returns the number of entries.");
        usual(family.add("slowlog|reset", 2, SlowlogCommands::reset))
                .tips("request_policy:all_nodes", "response_policy:all_succeeded")
                .summary("Removes all entries.");
    }

    private static Declaration usual(Declaration subcommand) {
        return subcommand.flags(ADMIN, LOADING, STALE).since("2.2.12");
    }

    private void get(Call call) {
        Arguments args = call.args();
        if (args.count() > 3) {
            throw CommandException.badSubcommand(args, "SLOWLOG");
        }
        long count = args.count() == 2
                ? DEFAULT_COUNT
                : args.integer(2, -1, Long.MAX_VALUE, "ERR count should be greater than or equal to -1");
        List<SlowLog.Entry> entries = log.newest(count < 0 ? Long.MAX_VALUE : count);
        ReplyWriter reply = call.reply();
        reply.array(entries.size());
        for (SlowLog.Entry entry : entries) {
            reply.array(6);
            reply.integer(entry.id());
            reply.integer(entry.unixSeconds());
            reply.integer(entry.micros());
            reply.array(entry.request().words().size());
            entry.request().words().forEach(reply::bulk);
            reply.bulk(entry.request().address());
            reply.bulk(entry.request().clientName());
        }
    }

    private void length(Call call) {
        call.reply().integer(log.size());
    }

    private void reset(Call call) {
        log.clear();
        call.reply().ok();
    }
}
