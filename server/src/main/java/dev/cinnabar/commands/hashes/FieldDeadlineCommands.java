package dev.cinnabar.commands.hashes;

import static dev.cinnabar.commands.CommandFlag.DENYOOM;
import static dev.cinnabar.commands.CommandFlag.FAST;
import static dev.cinnabar.commands.CommandFlag.READONLY;
import static dev.cinnabar.commands.CommandFlag.WRITE;
import static dev.cinnabar.commands.KeyUse.ACCESS;
import static dev.cinnabar.commands.KeyUse.RO;
import static dev.cinnabar.commands.KeyUse.RW;
import static dev.cinnabar.commands.KeyUse.UPDATE;
import static dev.cinnabar.memory.Memory.NULL;
import static dev.cinnabar.structures.Table.NEVER;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Call;
import dev.cinnabar.commands.Category;
import dev.cinnabar.commands.Declaration;
import dev.cinnabar.commands.Declarations;
import dev.cinnabar.commands.Effect;
import dev.cinnabar.commands.Effects;
import dev.cinnabar.commands.Family;
import dev.cinnabar.commands.TimeForm;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.keyspace.Keyspace;
import dev.cinnabar.resp.Arguments;

/** Commands that set, clear and show the deadlines of fields. */
final class FieldDeadlineCommands {
    // What a reply says of each field.
    private static final int NO_FIELD = -2;
    private static final int NO_DEADLINE = -1;
    private static final int CONDITION_NOT_MET = 0;
    private static final int CHANGED = 1;
    private static final int DELETED = 2;

    private final Keyspace keys;
    private final Effects effects;
    private final OpenHash open;
    private final FieldArguments parsed;
    private final FieldEvent written;
    private final FieldEvent timed;
    private final FieldEvent persisted;
    private final FieldEvent deleted;

    private FieldDeadlineCommands(Workspace workspace) {
        keys = workspace.keys();
        parsed = new FieldArguments(keys);
        effects = workspace.effects();
        open = new OpenHash(workspace);
        written = new FieldEvent(workspace, "hset");
        timed = new FieldEvent(workspace, "hexpire");
        persisted = new FieldEvent(workspace, "hpersist");
        deleted = new FieldEvent(workspace, "hdel");
    }

    static void declare(Declarations all) {
        Family<FieldDeadlineCommands> family = all.family("hash", FieldDeadlineCommands::new, Category.HASH);
        setter(family, "hexpire", TimeForm.EX).summary("Gives fields so many seconds to live.");
        setter(family, "hpexpire", TimeForm.PX).summary("Gives fields so many milliseconds to live.");
        setter(family, "hexpireat", TimeForm.EXAT).summary("Gives fields a deadline in Unix seconds.");
        setter(family, "hpexpireat", TimeForm.PXAT).summary("Gives fields a deadline in Unix milliseconds.");
        getter(family, "httl", TimeForm.EX)
                .tips("nondeterministic_output")
                .summary("Returns the seconds that fields have left.");
        getter(family, "hpttl", TimeForm.PX)
                .tips("nondeterministic_output")
                .summary("Returns the milliseconds that fields have left.");
        getter(family, "hexpiretime", TimeForm.EXAT).summary("Returns the deadlines of fields in Unix seconds.");
        getter(family, "hpexpiretime", TimeForm.PXAT).summary("Returns the deadlines of fields in Unix milliseconds.");
        plain(family.add("hpersist", -5, FieldDeadlineCommands::hpersist))
                .flags(WRITE)
                .key(1, RW, UPDATE)
                .summary("Clears the deadlines of fields.");
        family.add("hgetex", -5, FieldDeadlineCommands::hgetex)
                .flags(WRITE, FAST)
                .key(1, RW, ACCESS, UPDATE)
                .member(6)
                .since("8.0.0")
                .syntax("key [" + TimeForm.OPTIONS + " | PERSIST] " + FieldArguments.SYNTAX)
                .summary("Returns the values of fields, and may set or clear their deadlines.");
        family.add("hsetex", -6, FieldDeadlineCommands::hsetex)
                .flags(WRITE, DENYOOM, FAST)
                .key(1, RW, UPDATE)
                .member(6)
                .since("8.0.0")
                .syntax("key [FNX | FXX] [" + TimeForm.OPTIONS + " | KEEPTTL] FIELDS (numfields:int (field value)...)")
                .summary("Sets fields and their deadline, perhaps only if none or all of them exist.");
    }

    private static Declaration setter(Family<FieldDeadlineCommands> family, String name, TimeForm form) {
        return family.add(name, -6, (self, call) -> self.expire(call, form))
                .flags(WRITE, FAST)
                .key(1, RW, UPDATE)
                .member(5)
                .since("7.4.0")
                .syntax("key " + form.syntax + " [NX | XX | GT | LT] " + FieldArguments.SYNTAX);
    }

    private static Declaration getter(Family<FieldDeadlineCommands> family, String name, TimeForm form) {
        return plain(family.add(name, -5, (self, call) -> self.show(call, form)))
                .flags(READONLY)
                .key(1, RO, ACCESS);
    }

    private static Declaration plain(Declaration command) {
        return command.flags(FAST)
                .member(FieldArguments.FIRST_PLAIN)
                .since("7.4.0")
                .syntax("key " + FieldArguments.SYNTAX);
    }

    private void expire(Call call, TimeForm form) {
        Arguments args = call.args();
        open.write(args.get(1));
        parsed.parseExpire(args, form, keys.now());
        open.allowDeadlines();
        call.reply().array(parsed.end - parsed.first);
        for (int index = parsed.first; index < parsed.end; index++) {
            long found = open.find(args.get(index));
            if (found == NULL) {
                call.reply().integer(NO_FIELD);
            } else if (parsed.condition.allows(open.hash().deadline(found), parsed.deadline)) {
                call.reply().integer(applyDeadline(found, args.get(index)));
            } else {
                call.reply().integer(CONDITION_NOT_MET);
            }
        }
        if (timed.count() > 0) {
            effects.instead("HPEXPIREAT")
                    .add(open.key())
                    .add(parsed.deadline)
                    .add(args, 3, args.count())
                    .log();
        }
        finish();
    }

    private void show(Call call, TimeForm form) {
        Arguments args = call.args();
        open.read(args.get(1));
        call.reply().array(FieldArguments.countPlain(args));
        for (int index = FieldArguments.FIRST_PLAIN; index < args.count(); index++) {
            long found = open.find(args.get(index));
            long deadline = found == NULL ? 0 : open.hash().deadline(found);
            if (deadline == NEVER) {
                call.reply().integer(NO_DEADLINE);
            } else {
                long shown = Math.ceilDiv(deadline - form.origin(keys.now()), form.millisPerUnit);
                call.reply().integer(found == NULL || keys.hasCome(deadline) ? NO_FIELD : shown);
            }
        }
    }

    private void hpersist(Call call) {
        Arguments args = call.args();
        open.write(args.get(1));
        call.reply().array(FieldArguments.countPlain(args));
        for (int index = FieldArguments.FIRST_PLAIN; index < args.count(); index++) {
            long found = open.findLive(args.get(index)); // A dead field must go now, or a replay would revive it.
            call.reply().integer(found == NULL ? NO_FIELD : persist(found, args.get(index)));
        }
        finish();
    }

    private void hgetex(Call call) {
        Arguments args = call.args();
        open.write(args.get(1));
        parsed.parseGet(args, keys.now());
        if (parsed.deadline != NEVER || parsed.hasDeadlineWord) {
            open.allowDeadlines();
        }
        call.reply().array(parsed.end - parsed.first);
        for (int index = parsed.first; index < parsed.end; index++) {
            long found = open.findLive(args.get(index));
            open.replyValue(found, call.reply());
            if (found != NULL && parsed.hasDeadlineWord) {
                persist(found, args.get(index));
            } else if (found != NULL && parsed.deadline != NEVER) {
                applyDeadline(found, args.get(index));
            }
        }
        if (persisted.count() > 0) {
            logWithFields(effects.instead("HPERSIST").add(open.key()), args);
        } else if (timed.count() > 0) {
            logWithFields(effects.instead("HPEXPIREAT").add(open.key()).add(parsed.deadline), args);
        }
        finish();
    }

    private void hsetex(Call call) {
        Arguments args = call.args();
        parsed.parseSet(args, keys.now());
        open.write(args.get(1));
        boolean allowed = presenceHolds(args);
        if (allowed) {
            setFields(args);
        }
        if (timed.count() > 0) {
            logWithFields(effects.instead("HSETEX").add(open.key()).add("PXAT").add(parsed.deadline), args);
        }
        call.reply().flag(allowed);
        finish();
    }

    private boolean presenceHolds(Arguments args) {
        if (parsed.presence != FieldArguments.Presence.ANY) {
            for (int index = parsed.first; index < parsed.end; index += 2) {
                if ((open.findLive(args.get(index)) == NULL) == (parsed.presence == FieldArguments.Presence.FXX)) {
                    return false;
                }
            }
        }
        return true;
    }

    private void setFields(Arguments args) {
        open.expect((parsed.end - parsed.first) / 2);
        if (parsed.deadline != NEVER) {
            open.allowDeadlines();
        }
        for (int index = parsed.first; index < parsed.end; index += 2) {
            Slice field = args.get(index);
            long found = open.put(open.find(field), field, args.get(index + 1));
            written.add(field);
            if (parsed.deadline != NEVER) {
                applyDeadline(found, field);
            } else if (!parsed.hasDeadlineWord) {
                open.persist(found, field);
            }
        }
    }

    private void logWithFields(Effect start, Arguments args) {
        start.add("FIELDS").add(args, parsed.first - 1, parsed.end).log();
    }

    /** A deadline that has come deletes the field. */
    private int applyDeadline(long found, Slice field) {
        if (keys.hasCome(parsed.deadline)) {
            effects.instead("HDEL").add(open.key()).add(field).log();
            open.hash().remove(found, field);
            deleted.add(field);
            return DELETED;
        }
        open.setDeadline(found, field, parsed.deadline);
        timed.add(field);
        return CHANGED;
    }

    private int persist(long found, Slice field) {
        if (!open.persist(found, field)) {
            return NO_DEADLINE;
        }
        persisted.add(field);
        return CHANGED;
    }

    private void finish() {
        open.announce(written);
        open.announce(timed);
        open.announce(persisted);
        open.finish(deleted);
    }
}
