package dev.cinnabar.commands.keys;

import static dev.cinnabar.commands.CommandFlag.READONLY;

import dev.cinnabar.bytes.Glob;
import dev.cinnabar.bytes.Scratch;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Call;
import dev.cinnabar.commands.Category;
import dev.cinnabar.commands.Declarations;
import dev.cinnabar.commands.Family;
import dev.cinnabar.commands.Scan;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.keyspace.Databases;
import dev.cinnabar.keyspace.Entry;
import dev.cinnabar.keyspace.Type;
import dev.cinnabar.resp.CommandException;
import dev.cinnabar.resp.ReplyWriter;
import java.util.EnumSet;
import java.util.Set;
import java.util.function.Consumer;

/** Commands that look for keys without being told their names. */
public final class KeySearchCommands {
    private final Databases databases;
    private final Scan request = new Scan();

    /** Where SCAN's keys wait, as the cursor that precedes them is known only afterwards. */
    private final ReplyWriter page;

    private final Slice pageView = new Slice();
    private final Scratch name = new Scratch();
    private final Set<Type> types = EnumSet.allOf(Type.class);
    private final Consumer<Entry> collect = this::collect;
    private long found;

    private KeySearchCommands(Workspace workspace) {
        databases = new Databases(workspace.keys());
        page = workspace.newReplyWriter();
    }

    public static void declare(Declarations all) {
        Family<KeySearchCommands> family = all.family("generic", KeySearchCommands::new, Category.KEYSPACE);
        family.add("keys", 2, KeySearchCommands::keys)
                .flags(READONLY)
                .categories(Category.KEYSPACE, Category.DANGEROUS)
                .roaming()
                .tips("request_policy:all_shards", "nondeterministic_output_order")
                .syntax("pattern:pattern")
                .summary("Lists all keys that match a pattern.");
        family.add("scan", -2, KeySearchCommands::scan)
                .flags(READONLY)
                .roaming()
                .tips("nondeterministic_output", "request_policy:special", "response_policy:special")
                .since("2.8.0")
                .syntax("cursor:int [MATCH pattern:pattern] [COUNT count:int] [TYPE type]")
                .summary("Lists keys a few at a time.");
        family.add("randomkey", 1, KeySearchCommands::randomkey)
                .flags(READONLY)
                .roaming()
                .tips("request_policy:all_shards", "response_policy:special", "nondeterministic_output")
                .summary("Picks a key, each as likely as any other.");
    }

    private void keys(Call call) {
        Slice pattern = call.args().get(1);
        found = 0;
        int opened = call.reply().open();
        databases.forEach(entry -> {
            Slice key = entry.key(name);
            if (Glob.selects(pattern, key)) {
                call.reply().bulk(key);
                found++;
            }
        });
        call.reply().closeArray(opened, found);
    }

    private void scan(Call call) {
        long cursor = Scan.cursor(call.args(), 1);
        request.parseOptions(call.args(), 2, Scan.Extra.TYPE);
        Slice wanted = request.type();
        if (wanted != null) {
            types.clear();
            EnumSet.allOf(Type.class).stream()
                    .filter(type -> type.label().equalsIgnoreCase(wanted.toString()))
                    .forEach(types::add);
        }
        found = 0;
        try {
            long next = databases.scan(cursor, request.count(), collect);
            if (page.hasOverflowed()) {
                throw CommandException.replyTooLarge();
            }
            Scan.replyCursor(call.reply(), next);
            call.reply().array(found);
            call.reply().raw(page.view(pageView).array(), 0, pageView.length());
        } finally {
            page.reset();
            pageView.clear();
        }
    }

    private void collect(Entry entry) {
        Slice key = entry.key(name);
        if ((request.type() == null || types.contains(entry.type())) && request.selects(key)) {
            page.bulk(key);
            found++;
        }
    }

    private void randomkey(Call call) {
        Slice key = databases.randomKey(call.workspace().random());
        if (key == null) {
            call.reply().nil();
        } else {
            call.reply().bulk(key);
        }
    }
}
