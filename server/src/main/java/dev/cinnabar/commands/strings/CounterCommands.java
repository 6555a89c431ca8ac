package dev.cinnabar.commands.strings;

import static dev.cinnabar.commands.CommandFlag.DENYOOM;
import static dev.cinnabar.commands.CommandFlag.FAST;
import static dev.cinnabar.commands.CommandFlag.WRITE;
import static dev.cinnabar.commands.KeyUse.ACCESS;
import static dev.cinnabar.commands.KeyUse.RW;
import static dev.cinnabar.commands.KeyUse.UPDATE;

import dev.cinnabar.bytes.LongDouble;
import dev.cinnabar.bytes.Scratch;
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
import dev.cinnabar.keyspace.Type;
import dev.cinnabar.resp.CommandException;

/** Commands that treat a string as a number. */
public final class CounterCommands {
    static final Event INCRBY = new Event(Flag.STRING, "incrby");
    static final Event INCRBYFLOAT = new Event(Flag.STRING, "incrbyfloat");

    private final Strings strings;
    private final Scratch scratch = new Scratch();

    private CounterCommands(Workspace workspace) {
        strings = new Strings(workspace);
    }

    public static void declare(Declarations all) {
        Family<CounterCommands> family = all.family("string", CounterCommands::new, Category.STRING);
        counter(family.add("incr", 2, (self, call) -> self.add(call, 1)))
                .syntax("key")
                .summary("Adds one to an integer, which starts at 0.");
        counter(family.add("decr", 2, (self, call) -> self.add(call, -1)))
                .syntax("key")
                .summary("Takes one from an integer, which starts at 0.");
        counter(family.add(
                        "incrby", 3, (self, call) -> self.add(call, call.args().integer(2))))
                .syntax("key increment:int")
                .summary("Adds to an integer, which starts at 0.");
        counter(family.add("decrby", 3, CounterCommands::decrby))
                .syntax("key decrement:int")
                .summary("Takes from an integer, which starts at 0.");
        counter(family.add("incrbyfloat", 3, CounterCommands::incrbyfloat))
                .since("2.6.0")
                .syntax("key increment:double")
                .summary("Adds to a decimal number, which starts at 0.");
    }

    static Declaration counter(Declaration command) {
        return command.flags(WRITE, DENYOOM, FAST).key(1, RW, ACCESS, UPDATE);
    }

    private void decrby(Call call) {
        long decrement = call.args().integer(2);
        if (decrement == Long.MIN_VALUE) {
            throw new CommandException("ERR decrement would overflow");
        }
        add(call, -decrement);
    }

    private void incrbyfloat(Call call) {
        Slice key = call.args().get(1);
        Entry entry = call.keys().write(key, Type.STRING);
        LongDouble increment = LongDouble.parse(call.args().get(2));
        if (increment == null) {
            throw CommandException.notAFloat();
        }
        LongDouble sum = strings.real(entry).plus(increment);
        if (!sum.isFinite()) {
            throw new CommandException("ERR increment would produce NaN or Infinity");
        }
        Slice text = sum.text(scratch);
        strings.putText(key, entry, text, Expiry.kept(entry));
        call.keys().changed(key, INCRBYFLOAT);
        strings.logSetKeepingDeadline(key, text); // Another machine's arithmetic may round otherwise.
        call.reply().bulk(text);
    }

    private void add(Call call, long increment) {
        Slice key = call.args().get(1);
        Entry entry = call.keys().write(key, Type.STRING);
        long before = entry == null ? 0 : strings.integer(entry);
        long after = before + increment;
        if (((before ^ after) & (increment ^ after)) < 0) {
            throw new CommandException("ERR increment or decrement would overflow");
        }
        strings.put(key, entry, after, Expiry.kept(entry));
        call.keys().changed(key, INCRBY);
        call.reply().integer(after);
    }
}
