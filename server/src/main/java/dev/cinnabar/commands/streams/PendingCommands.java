package dev.cinnabar.commands.streams;

import static dev.cinnabar.commands.CommandFlag.FAST;
import static dev.cinnabar.commands.CommandFlag.READONLY;
import static dev.cinnabar.commands.CommandFlag.WRITE;
import static dev.cinnabar.commands.KeyUse.ACCESS;
import static dev.cinnabar.commands.KeyUse.RO;
import static dev.cinnabar.commands.KeyUse.RW;
import static dev.cinnabar.commands.KeyUse.UPDATE;
import static dev.cinnabar.memory.Memory.NULL;
import static dev.cinnabar.structures.stream.PendingList.NOBODY;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Call;
import dev.cinnabar.commands.Category;
import dev.cinnabar.commands.Declarations;
import dev.cinnabar.commands.Family;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.CommandException;
import dev.cinnabar.resp.ReplyWriter;
import dev.cinnabar.structures.stream.Group;
import dev.cinnabar.structures.stream.PendingList;
import dev.cinnabar.structures.stream.StreamId;

/** Commands that list pending entries, and that give them back to their group. */
final class PendingCommands {
    /** What XNACK does to the count of deliveries. */
    private enum Blame {
        SILENT,
        FAIL,
        FATAL;

        long apply(long deliveries) {
            return switch (this) {
                case SILENT -> Math.max(0, deliveries - 1);
                case FAIL -> deliveries;
                case FATAL -> Long.MAX_VALUE;
            };
        }
    }

    private static final long NOT_GIVEN = -1;

    private record NackOptions(long deliveries, boolean force) {}

    private final Streams streams;
    private final EntryWriter writer;
    private final IdSyntax syntax = new IdSyntax();
    private final IdList ids = new IdList();
    private final StreamId id = new StreamId();
    private final StreamId end = new StreamId();

    private PendingCommands(Workspace workspace) {
        streams = new Streams(workspace);
        writer = new EntryWriter();
    }

    static void declare(Declarations all) {
        Family<PendingCommands> family = all.family("stream", PendingCommands::new, Category.STREAM);
        family.add("xpending", -3, PendingCommands::xpending)
                .flags(READONLY)
                .key(1, RO, ACCESS)
                .tips("nondeterministic_output")
                .since("5.0.0")
                .syntax("key group [[IDLE min-idle-time:int] start end count:int [consumer]]")
                .summary("Sums up or lists the entries that a group has been given and has not acknowledged.");
        family.add("xnack", -7, PendingCommands::xnack)
                .flags(WRITE, FAST)
                .key(1, RW, UPDATE)
                .since("8.8.0")
                .syntax("key group <SILENT | FAIL | FATAL> (IDS numids:int id...) [RETRYCOUNT count:int] [FORCE]")
                .summary("Takes pending entries from their consumers, so that anyone can claim them at once.");
    }

    private void xpending(Call call) {
        Arguments args = call.args();
        if (args.count() == 3) {
            summarise(call.reply(), Streams.group(streams.read(args.get(1)), args));
            return;
        }
        if (args.count() < 6 || args.count() > 9) {
            throw CommandException.syntax();
        }
        boolean filtered = args.is(3, "IDLE");
        long minIdleMillis = filtered ? args.integer(4) : 0;
        int range = filtered ? 5 : 3;
        if (args.count() < range + 3) {
            throw CommandException.syntax();
        }
        long limit = args.integer(range + 2);
        syntax.start(args.get(range), id);
        syntax.end(args.get(range + 1), end);
        Group group = Streams.group(streams.read(args.get(1)), args);
        long first;
        if (args.count() == range + 3) {
            first = group.pending().positionFrom(NOBODY, id);
        } else {
            long consumer = group.consumers().find(args.get(range + 3));
            first = consumer == NULL ? NULL : group.pending().positionFrom(consumer, id);
        }
        list(call.reply(), group, first, limit, minIdleMillis);
    }

    private void summarise(ReplyWriter reply, Group group) {
        PendingList list = group.pending();
        reply.array(4);
        reply.integer(list.count());
        if (list.count() == 0) {
            reply.nil();
            reply.nil();
            reply.nilArray();
            return;
        }
        writer.id(reply, list.id(list.first(), id));
        writer.id(reply, list.id(list.last(), id));
        long[] owners = group.consumers().allWithPending();
        reply.array(owners.length);
        for (long owner : owners) {
            reply.array(2);
            reply.bulk(group.consumers().name(owner));
            reply.bulk(group.consumers().pendingCount(owner));
        }
    }

    private void list(ReplyWriter reply, Group group, long first, long limit, long minIdleMillis) {
        PendingList list = group.pending();
        int opened = reply.open();
        long count = 0;
        for (long position = first; position != NULL && count < limit; position = list.nextPosition(position)) {
            long pending = list.pendingAt(position);
            if (end.isBefore(list.id(pending, id))) {
                break;
            }
            if (streams.isIdleFor(minIdleMillis, list, pending)) {
                count++;
                reply.array(4);
                writer.id(reply, id);
                reply.bulk(group.ownerName(pending));
                reply.integer(list.owner(pending) == NOBODY ? -1 : streams.idleMillis(list, pending));
                reply.integer(list.deliveries(pending));
            }
        }
        reply.closeArray(opened, count);
    }

    private void xnack(Call call) {
        Arguments args = call.args();
        PendingList list = Streams.group(streams.write(args.get(1)), args).pending();
        Blame blame = blame(args.get(3));
        NackOptions options = nackOptions(args);
        int released = 0;
        for (int i = 0; i < ids.size(); i++) {
            StreamId wanted = ids.get(i);
            long pending =
                    options.force && streams.current().contains(wanted) ? list.findOrAdd(wanted) : list.find(wanted);
            if (pending != NULL) {
                list.release(pending);
                list.setDeliveries(
                        pending,
                        options.deliveries == NOT_GIVEN ? blame.apply(list.deliveries(pending)) : options.deliveries);
                released++;
            }
        }
        if (released > 0) {
            call.keys().countChanges(released);
            streams.wakeReaders(args.get(1));
        }
        call.reply().integer(released);
    }

    private static Blame blame(Slice word) {
        if (word.is("SILENT")) {
            return Blame.SILENT;
        }
        if (!word.is("FAIL") && !word.is("FATAL")) {
            throw new CommandException("ERR mode must be SILENT, FAIL, or FATAL");
        }
        return word.is("FAIL") ? Blame.FAIL : Blame.FATAL;
    }

    /** Also reads the IDs. */
    private NackOptions nackOptions(Arguments args) {
        long deliveries = NOT_GIVEN;
        boolean force = false;
        int firstId = 0;
        long idCount = 0;
        for (int i = 4; i < args.count(); i++) {
            if (args.is(i, "IDS") && i + 1 < args.count()) {
                idCount = args.integer(i + 1, 1, Integer.MAX_VALUE, "ERR numids must be a positive integer");
                firstId = i + 2;
                if (idCount > args.count() - firstId) {
                    throw new CommandException("ERR number of IDs doesn't match numids");
                }
                i = firstId + (int) idCount - 1;
            } else if (args.is(i, "RETRYCOUNT") && i + 1 < args.count()) {
                deliveries = args.integer(++i);
                if (deliveries < 0) {
                    throw new CommandException("ERR Invalid RETRYCOUNT value, must be >= 0");
                }
            } else if (args.is(i, "FORCE")) {
                force = true;
            } else {
                throw new CommandException("ERR Unrecognized XNACK option '" + args.text(i) + "'");
            }
        }
        if (idCount == 0) {
            throw new CommandException("ERR syntax error, expected IDS keyword");
        }
        ids.parse(args, firstId, (int) idCount);
        return new NackOptions(deliveries, force);
    }
}
