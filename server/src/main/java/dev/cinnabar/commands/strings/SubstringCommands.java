package dev.cinnabar.commands.strings;

import static dev.cinnabar.commands.CommandFlag.DENYOOM;
import static dev.cinnabar.commands.CommandFlag.FAST;
import static dev.cinnabar.commands.CommandFlag.READONLY;
import static dev.cinnabar.commands.CommandFlag.WRITE;
import static dev.cinnabar.commands.KeyUse.ACCESS;
import static dev.cinnabar.commands.KeyUse.INSERT;
import static dev.cinnabar.commands.KeyUse.RO;
import static dev.cinnabar.commands.KeyUse.RW;
import static dev.cinnabar.commands.KeyUse.UPDATE;
import static dev.cinnabar.keyspace.Entry.NO_DEADLINE;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Call;
import dev.cinnabar.commands.Category;
import dev.cinnabar.commands.Declaration;
import dev.cinnabar.commands.Declarations;
import dev.cinnabar.commands.Family;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.config.KeyspaceEvents.Flag;
import dev.cinnabar.keyspace.Entry;
import dev.cinnabar.keyspace.Event;
import dev.cinnabar.keyspace.Kind;
import dev.cinnabar.keyspace.Type;
import dev.cinnabar.memory.Memory;
import dev.cinnabar.resp.CommandException;
import org.jspecify.annotations.Nullable;

/** Commands on parts of a string. */
public final class SubstringCommands {
    private static final Event APPEND = new Event(Flag.STRING, "append");
    private static final Event SETRANGE = new Event(Flag.STRING, "setrange");

    private final Strings strings;
    private final Memory memory;

    private SubstringCommands(Workspace workspace) {
        strings = new Strings(workspace);
        memory = workspace.memory();
    }

    public static void declare(Declarations all) {
        Family<SubstringCommands> family = all.family("string", SubstringCommands::new, Category.STRING);
        family.add("strlen", 2, SubstringCommands::strlen)
                .flags(READONLY, FAST)
                .key(1, RO)
                .since("2.2.0")
                .syntax("key")
                .summary("Counts the bytes of a string.");
        range(family, "getrange").since("2.4.0").summary("Returns part of a string.");
        range(family, "substr").deprecated("2.0.0", "GETRANGE").summary("The old name of GETRANGE.");
        family.add("append", 3, SubstringCommands::append)
                .flags(WRITE, DENYOOM, FAST)
                .key(1, RW, INSERT)
                .since("2.0.0")
                .syntax("key value")
                .summary("Adds bytes to the end of a string.");
        family.add("setrange", 4, SubstringCommands::setrange)
                .flags(WRITE, DENYOOM)
                .brief()
                .key(1, RW, UPDATE)
                .since("2.2.0")
                .syntax("key offset:int value")
                .summary("Overwrites part of a string, and fills any gap with zero bytes.");
    }

    private static Declaration range(Family<SubstringCommands> family, String name) {
        return family.add(name, 4, SubstringCommands::getrange)
                .flags(READONLY)
                .brief()
                .key(1, RO, ACCESS)
                .syntax("key start:int end:int");
    }

    private void strlen(Call call) {
        call.reply().integer(strings.length(call.keys().read(call.args().get(1), Type.STRING)));
    }

    private void getrange(Call call) {
        long start = call.args().integer(2);
        long end = call.args().integer(3);
        Entry entry = call.keys().read(call.args().get(1), Type.STRING);
        Span span = Span.of(start, end, strings.length(entry));
        int count = (int) (span.last() - span.first() + 1);
        if (entry == null || span.isEmpty() || Span.isReversed(start, end)) {
            call.reply().bulk("");
        } else if (entry.kind() == Kind.STRING_INTEGER) {
            call.reply().bulk(strings.text(entry).array(), (int) span.first(), count);
        } else {
            call.reply().bulk(memory, entry.address() + span.first(), count);
        }
    }

    private void append(Call call) {
        Slice key = call.args().get(1);
        Slice value = call.args().get(2);
        Entry entry = call.keys().write(key, Type.STRING);
        int oldLength = strings.length(entry);
        if (entry == null) {
            strings.put(key, null, value, NO_DEADLINE);
        } else {
            write(key, entry, oldLength, value);
        }
        call.keys().changed(key, APPEND);
        call.reply().integer((long) oldLength + value.length());
    }

    private void setrange(Call call) {
        long offset = call.args().integer(2);
        if (offset < 0) {
            throw new CommandException("ERR offset is out of range");
        }
        Slice key = call.args().get(1);
        Slice value = call.args().get(3);
        Entry entry = call.keys().write(key, Type.STRING);
        if (!value.isEmpty()) {
            entry = write(key, entry, offset, value);
            call.keys().changed(key, SETRANGE);
        }
        call.reply().integer(strings.length(entry));
    }

    private Entry write(Slice key, @Nullable Entry found, long offset, Slice value) {
        if (offset > strings.maxLength() - value.length()) {
            throw new CommandException("ERR string exceeds maximum allowed size (proto-max-bulk-len)");
        }
        Entry entry = strings.editable(key, found, (int) offset + value.length());
        memory.write(entry.address() + offset, value);
        return entry;
    }
}
