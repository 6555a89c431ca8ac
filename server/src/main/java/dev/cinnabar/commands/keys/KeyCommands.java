package dev.cinnabar.commands.keys;

import static dev.cinnabar.commands.CommandFlag.FAST;
import static dev.cinnabar.commands.CommandFlag.READONLY;
import static dev.cinnabar.commands.CommandFlag.WRITE;
import static dev.cinnabar.commands.KeyUse.DELETE;
import static dev.cinnabar.commands.KeyUse.RM;
import static dev.cinnabar.commands.KeyUse.RO;

import dev.cinnabar.commands.Call;
import dev.cinnabar.commands.Category;
import dev.cinnabar.commands.Declaration;
import dev.cinnabar.commands.Declarations;
import dev.cinnabar.commands.Family;
import dev.cinnabar.commands.KeyUse;
import dev.cinnabar.keyspace.Entry;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.CommandException;
import java.util.function.BiConsumer;

/** Commands that find, describe and delete keys. */
public final class KeyCommands {
    private static final String POLICY_NOTE =
            " Please note that when switching between policies at runtime LRU and LFU data will take some time to adjust.";

    private KeyCommands() {}

    public static void declare(Declarations all) {
        Family<KeyCommands> family = all.family("generic", _ -> new KeyCommands(), Category.KEYSPACE);
        counting(family.add("del", -2, KeyCommands::del), RM, DELETE)
                .flags(WRITE)
                .brief()
                .summary("Deletes keys.");
        counting(family.add("unlink", -2, KeyCommands::del), RM, DELETE)
                .flags(WRITE, FAST)
                .since("4.0.0")
                .summary("Deletes keys, just as DEL does: neither waits for a large value to be freed.");
        counting(family.add("exists", -2, KeyCommands::exists), RO)
                .flags(READONLY, FAST)
                .summary("Counts how many of the keys exist.");
        counting(family.add("touch", -2, KeyCommands::touch), RO)
                .flags(READONLY, FAST)
                .since("3.2.1")
                .summary("Marks keys as just used, and counts those that exist.");
        family.add("type", 2, KeyCommands::type)
                .flags(READONLY, FAST)
                .key(1, RO)
                .syntax("key")
                .summary("Names the type of a value.");

        family.container("object").since("2.2.3").summary("Shows how a key is stored.");
        family.help("object").since("6.2.0");
        object(
                        family,
                        "encoding",
                        (call, entry) -> call.reply().bulk(entry.kind().encoding()))
                .summary("Names the form of a value.");
        object(family, "idletime", KeyCommands::idletime).summary("Tells how many seconds ago a key was last used.");
        object(family, "refcount", (call, _) -> call.reply().integer(1))
                .summary("Tells how many keys share a value, which is always one.");
        object(family, "freq", KeyCommands::freq)
                .since("4.0.0")
                .summary("Tells how often a key is used, under an LFU eviction policy.");
    }

    private static Declaration counting(Declaration command, KeyUse... uses) {
        return command.keys(1, -1, 1, uses)
                .tips("request_policy:multi_shard", "response_policy:agg_sum")
                .syntax("key...");
    }

    private static Declaration object(Family<KeyCommands> family, String name, BiConsumer<Call, Entry> describe) {
        return family.add("object|" + name, 3, (_, call) -> {
                    Entry entry = call.keys().inspectSilently(call.args().get(2));
                    if (entry == null) {
                        call.reply().nil();
                    } else {
                        describe.accept(call, entry);
                    }
                })
                .flags(READONLY)
                .key(2, RO)
                .tips("nondeterministic_output")
                .since("2.2.3")
                .syntax("key");
    }

    private static void idletime(Call call, Entry entry) {
        if (call.keys().usage().countsFrequency()) {
            throw new CommandException("ERR An LFU maxmemory policy is selected, idle time not tracked." + POLICY_NOTE);
        }
        call.reply().integer(call.keys().usage().idleSeconds(entry));
    }

    private static void freq(Call call, Entry entry) {
        if (!call.keys().usage().countsFrequency()) {
            throw new CommandException(
                    "ERR An LFU maxmemory policy is not selected, access frequency not tracked." + POLICY_NOTE);
        }
        call.reply().integer(call.keys().usage().frequency(entry));
    }

    private void del(Call call) {
        Arguments args = call.args();
        int deleted = 0;
        for (int index = 1; index < args.count(); index++) {
            Entry entry = call.keys().write(args.get(index));
            if (entry != null) {
                call.keys().deleteAndReport(args.get(index), entry);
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

    private void touch(Call call) {
        int found = 0;
        for (int index = 1; index < call.args().count(); index++) {
            Entry entry = call.keys().inspect(call.args().get(index));
            if (entry != null) {
                call.keys().touch(entry);
                found++;
            }
        }
        call.reply().integer(found);
    }

    private void type(Call call) {
        Entry entry = call.keys().inspect(call.args().get(1));
        call.reply().status(entry == null ? "none" : entry.type().label());
    }
}
