package dev.cinnabar.commands.keys;

import static dev.cinnabar.commands.CommandFlag.FAST;
import static dev.cinnabar.commands.CommandFlag.READONLY;
import static dev.cinnabar.commands.CommandFlag.WRITE;
import static dev.cinnabar.commands.KeyUse.DELETE;
import static dev.cinnabar.commands.KeyUse.RM;
import static dev.cinnabar.commands.KeyUse.RO;

import dev.cinnabar.commands.Call;
import dev.cinnabar.commands.Category;
import dev.cinnabar.commands.Declarations;
import dev.cinnabar.commands.Family;
import dev.cinnabar.keyspace.Entry;
import dev.cinnabar.keyspace.Event;
import dev.cinnabar.resp.Arguments;

/** Commands that find, describe and delete keys. */
public final class KeyCommands {
    private KeyCommands() {}

    public static void declare(Declarations all) {
        Family<KeyCommands> family = all.family("generic", _ -> new KeyCommands(), Category.KEYSPACE);
        family.add("del", -2, KeyCommands::del)
                .flags(WRITE)
                .brief()
                .keys(1, -1, 1, RM, DELETE)
                .tips("request_policy:multi_shard", "response_policy:agg_sum")
                .syntax("key...")
                .summary("Deletes keys.");
        family.add("exists", -2, KeyCommands::exists)
                .flags(READONLY, FAST)
                .keys(1, -1, 1, RO)
                .tips("request_policy:multi_shard", "response_policy:agg_sum")
                .syntax("key...")
                .summary("Counts how many of the keys exist.");
        family.container("object").since("2.2.3").summary("Shows how a key is stored.");
        family.help("object").since("6.2.0");
        family.add("object|encoding", 3, KeyCommands::encoding)
                .flags(READONLY)
                .key(2, RO)
                .tips("nondeterministic_output")
                .since("2.2.3")
                .syntax("key")
                .summary("Names the form of a value.");
    }

    private void del(Call call) {
        Arguments args = call.args();
        int deleted = 0;
        for (int index = 1; index < args.count(); index++) {
            Entry entry = call.keys().write(args.get(index));
            if (entry != null) {
                call.keys().delete(entry);
                call.keys().changed(args.get(index), Event.DEL);
                deleted++;
            }
        }
        call.reply().integer(deleted);
    }

    private void exists(Call call) {
        int found = 0;
        for (int index = 1; index < call.args().count(); index++) {
            found += call.keys().inspect(call.args().get(index)) == null ? 0 : 1;
        }
        call.reply().integer(found);
    }

    private void encoding(Call call) {
        Entry entry = call.keys().inspect(call.args().get(2));
        if (entry == null) {
            call.reply().nil();
        } else {
            call.reply().bulk(entry.kind().encoding());
        }
    }
}
