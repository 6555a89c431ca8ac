package dev.cinnabar.commands.hashes;

import static dev.cinnabar.commands.CommandFlag.DENYOOM;
import static dev.cinnabar.commands.CommandFlag.FAST;
import static dev.cinnabar.commands.CommandFlag.READONLY;
import static dev.cinnabar.commands.CommandFlag.WRITE;
import static dev.cinnabar.commands.KeyUse.ACCESS;
import static dev.cinnabar.commands.KeyUse.DELETE;
import static dev.cinnabar.commands.KeyUse.INSERT;
import static dev.cinnabar.commands.KeyUse.RO;
import static dev.cinnabar.commands.KeyUse.RW;
import static dev.cinnabar.commands.KeyUse.UPDATE;
import static dev.cinnabar.memory.Memory.NULL;

import dev.cinnabar.bytes.Integers;
import dev.cinnabar.bytes.LongDouble;
import dev.cinnabar.bytes.Scratch;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Call;
import dev.cinnabar.commands.Category;
import dev.cinnabar.commands.Declaration;
import dev.cinnabar.commands.Declarations;
import dev.cinnabar.commands.Effect;
import dev.cinnabar.commands.Family;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.keyspace.Entry;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.CommandException;
import dev.cinnabar.structures.Table;
import java.util.function.ToLongFunction;

/** Commands that read and write fields by name. */
public final class HashCommands {
    private final OpenHash open;
    private final FieldEvent written;
    private final FieldEvent deleted;
    private final FieldEvent incremented;
    private final FieldEvent incrementedByFloat;
    private final Scratch digits = new Scratch();

    private HashCommands(Workspace workspace) {
        open = new OpenHash(workspace);
        written = new FieldEvent(workspace, "hset");
        deleted = new FieldEvent(workspace, "hdel");
        incremented = new FieldEvent(workspace, "hincrby");
        incrementedByFloat = new FieldEvent(workspace, "hincrbyfloat");
    }

    /** Declares all commands on hashes. */
    public static void declare(Declarations all) {
        Family<HashCommands> family = all.family("hash", HashCommands::new, Category.HASH);
        declareReads(family);
        declareWrites(family);
        HashWalkCommands.declare(all);
        FieldDeadlineCommands.declare(all);
        HashLayout.declare(all);
    }

    private static void declareReads(Family<HashCommands> family) {
        read(family.add("hget", 3, HashCommands::hget))
                .key(1, RO, ACCESS)
                .syntax("key field")
                .summary("Returns a field's value.");
        read(family.add("hmget", -3, HashCommands::hmget))
                .key(1, RO, ACCESS)
                .syntax("key field...")
                .summary("Returns the values of several fields.");
        read(family.add("hexists", 3, HashCommands::hexists))
                .key(1, RO)
                .syntax("key field")
                .summary("Tells whether a hash has a field.");
        read(family.add("hstrlen", 3, HashCommands::hstrlen))
                .key(1, RO)
                .since("3.2.0")
                .syntax("key field")
                .summary("Returns the length of a field's value.");
        family.add("hlen", 2, HashCommands::hlen)
                .flags(READONLY, FAST)
                .key(1, RO)
                .since("2.0.0")
                .syntax("key")
                .summary("Counts a hash's fields.");
    }

    private static void declareWrites(Family<HashCommands> family) {
        write(family.add("hset", -4, HashCommands::hset))
                .key(1, RW, UPDATE)
                .syntax("key (field value)...")
                .summary("Sets fields, and counts the new ones.");
        write(family.add("hmset", -4, HashCommands::hmset))
                .key(1, RW, UPDATE)
                .syntax("key (field value)...")
                .deprecated("4.0.0", "HSET")
                .summary("Sets fields.");
        write(family.add("hsetnx", 4, HashCommands::hsetnx))
                .key(1, RW, INSERT)
                .syntax("key field value")
                .summary("Sets a field unless it exists.");
        write(family.add("hincrby", 4, HashCommands::hincrby))
                .key(1, RW, ACCESS, UPDATE)
                .syntax("key field increment:int")
                .summary("Adds to a field's integer, which starts at 0.");
        write(family.add("hincrbyfloat", 4, HashCommands::hincrbyfloat))
                .key(1, RW, ACCESS, UPDATE)
                .since("2.6.0")
                .syntax("key field increment:double")
                .summary("Adds to a field's floating-point number, which starts at 0.");
        family.add("hdel", -3, HashCommands::hdel)
                .flags(WRITE, FAST)
                .key(1, RW, DELETE)
                .member(2)
                .since("2.0.0")
                .syntax("key field...")
                .summary("Deletes fields.");
        family.add("hgetdel", -5, HashCommands::hgetdel)
                .flags(WRITE, FAST)
                .key(1, RW, ACCESS, DELETE)
                .member(4)
                .since("8.0.0")
                .syntax("key " + FieldArguments.SYNTAX)
                .summary("Returns the values of fields and deletes them.");
    }

    private static Declaration read(Declaration command) {
        return command.flags(READONLY, FAST).member(2).since("2.0.0");
    }

    private static Declaration write(Declaration command) {
        return command.flags(WRITE, DENYOOM, FAST).member(2).since("2.0.0");
    }

    private void hget(Call call) {
        open.replyValue(readField(call), call.reply());
    }

    private void hexists(Call call) {
        call.reply().flag(readField(call) != NULL);
    }

    private void hstrlen(Call call) {
        long found = readField(call);
        call.reply().integer(found == NULL ? 0 : open.hash().valueLength(found));
    }

    private long readField(Call call) {
        open.read(call.args().get(1));
        return open.findOnly(call.args().get(2));
    }

    private void hmget(Call call) {
        Arguments args = call.args();
        open.read(args.get(1));
        call.reply().array(args.count() - 2L);
        for (int index = 2; index < args.count(); index++) {
            open.replyValue(open.findLive(args.get(index)), call.reply());
        }
        open.finishReading();
    }

    /** Tells the size of a hash that was met in a walk over the keys. */
    public static ToLongFunction<Entry> fieldCounter(Workspace workspace) {
        OpenHash view = new OpenHash(workspace);
        Slice nameless = new Slice();
        return entry -> view.open(nameless, entry) ? view.hash().size() : 0;
    }

    private void hlen(Call call) {
        call.reply().integer(open.read(call.args().get(1)) ? open.hash().size() : 0);
    }

    private void hset(Call call) {
        call.reply().integer(setFields(call.args(), "hset"));
    }

    private void hmset(Call call) {
        setFields(call.args(), "hmset");
        call.reply().ok();
    }

    private int setFields(Arguments args, String command) {
        if (args.count() % 2 == 1) {
            throw CommandException.wrongArity(command);
        }
        open.write(args.get(1));
        open.expect(args.count() / 2 - 1);
        int added = 0;
        for (int index = 2; index < args.count(); index += 2) {
            Slice field = args.get(index);
            long found = open.find(field);
            added += found == NULL ? 1 : 0;
            open.persist(open.put(found, field, args.get(index + 1)), field);
            written.add(field);
        }
        open.finish(written);
        return added;
    }

    private void hsetnx(Call call) {
        boolean isNew = writeField(call) == NULL;
        if (isNew) {
            putField(call, NULL, call.args().get(3), written);
        }
        call.reply().flag(isNew);
    }

    private void hincrby(Call call) {
        long increment = call.args().integer(3);
        long found = writeField(call);
        long before = found == NULL ? 0 : integer(open.hash().value(found));
        long after = before + increment;
        if (((before ^ after) & (increment ^ after)) < 0) {
            throw new CommandException("ERR increment or decrement would overflow");
        }
        putField(call, found, digits.text(after), incremented);
        call.reply().integer(after);
    }

    private static long integer(Slice value) {
        long number = Integers.parse(value);
        if (!Integers.isValid(number, value)) {
            throw new CommandException("ERR hash value is not an integer");
        }
        return number;
    }

    private void hincrbyfloat(Call call) {
        LongDouble increment = LongDouble.parse(call.args().get(3));
        if (increment == null) {
            throw CommandException.notAFloat();
        }
        if (!increment.isFinite()) {
            throw new CommandException("ERR value is NaN or Infinity");
        }
        long found = writeField(call);
        LongDouble before =
                found == NULL ? LongDouble.ZERO : LongDouble.parse(open.hash().value(found));
        if (before == null) {
            throw new CommandException("ERR hash value is not a float");
        }
        LongDouble after = before.plus(increment);
        if (!after.isFinite()) {
            throw new CommandException("ERR increment would produce NaN or Infinity");
        }
        Slice text = after.text(digits);
        if (found == NULL || open.hash().deadline(found) == Table.NEVER) {
            call.effects().instead("HSET").add(call.args(), 1, 3).add(text).log();
        } else {
            Effect set = call.effects().instead("HSETEX").add(open.key()).add("KEEPTTL");
            set.add("FIELDS").add(1).add(call.args().get(2)).add(text).log();
        }
        putField(call, found, text, incrementedByFloat);
        call.reply().bulk(text);
    }

    private long writeField(Call call) {
        open.write(call.args().get(1));
        return open.findOnly(call.args().get(2));
    }

    private void putField(Call call, long found, Slice value, FieldEvent event) {
        open.put(found, call.args().get(2), value);
        event.add(call.args().get(2));
        open.finish(event);
    }

    private void hdel(Call call) {
        Arguments args = call.args();
        open.write(args.get(1));
        for (int index = 2; index < args.count(); index++) {
            delete(open.find(args.get(index)), args.get(index));
        }
        call.reply().integer(deleted.count());
        open.finish(deleted);
    }

    private void hgetdel(Call call) {
        Arguments args = call.args();
        open.write(args.get(1));
        call.reply().array(FieldArguments.countPlain(args));
        for (int index = FieldArguments.FIRST_PLAIN; index < args.count(); index++) {
            long found = open.findLive(args.get(index));
            open.replyValue(found, call.reply());
            delete(found, args.get(index));
        }
        if (deleted.count() > 0) {
            call.effects()
                    .instead("HDEL")
                    .add(open.key())
                    .add(args, FieldArguments.FIRST_PLAIN, args.count())
                    .log();
        }
        open.finish(deleted);
    }

    private void delete(long found, Slice field) {
        if (found != NULL) {
            open.hash().remove(found, field);
            deleted.add(field);
        }
    }
}
