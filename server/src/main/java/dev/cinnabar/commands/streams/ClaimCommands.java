package dev.cinnabar.commands.streams;

import static dev.cinnabar.commands.CommandFlag.FAST;
import static dev.cinnabar.commands.CommandFlag.WRITE;
import static dev.cinnabar.commands.KeyUse.DELETE;
import static dev.cinnabar.commands.KeyUse.RW;
import static dev.cinnabar.commands.KeyUse.UPDATE;
import static dev.cinnabar.commands.streams.ReadOptions.anyInteger;
import static dev.cinnabar.memory.Memory.NULL;
import static dev.cinnabar.structures.stream.PendingList.NOBODY;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Call;
import dev.cinnabar.commands.Category;
import dev.cinnabar.commands.Declarations;
import dev.cinnabar.commands.Family;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.keyspace.Entry;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.CommandException;
import dev.cinnabar.resp.ReplyWriter;
import dev.cinnabar.structures.LongList;
import dev.cinnabar.structures.stream.EntryCursor;
import dev.cinnabar.structures.stream.Group;
import dev.cinnabar.structures.stream.PendingList;
import dev.cinnabar.structures.stream.StreamId;

/** Commands that move pending entries to a consumer. A pending entry that has been deleted is dropped instead. */
final class ClaimCommands {
    private static final long DEFAULT_COUNT = 100;
    private static final long LARGEST_COUNT = Long.MAX_VALUE / 16;

    /** XAUTOCLAIM looks at no more than this many entries for each that it may claim. */
    private static final int LOOKS_PER_CLAIM = 10;

    private static final long NOT_GIVEN = -1;

    private final Streams streams;
    private final EntryWriter writer;
    private final IdSyntax syntax = new IdSyntax();
    private final IdList ids = new IdList();
    private final StreamId id = new StreamId();
    private final StreamId lastId = new StreamId();
    private final LongList claimed = new LongList();

    // The terms of the running command.
    private long minIdleMillis;
    private long deliveryTime;
    private long deliveries;
    private boolean force;
    private boolean justIds;

    private ClaimCommands(Workspace workspace) {
        streams = new Streams(workspace);
        writer = new EntryWriter();
    }

    static void declare(Declarations all) {
        Family<ClaimCommands> family = all.family("stream", ClaimCommands::new, Category.STREAM);
        family.add("xclaim", -6, ClaimCommands::xclaim)
                .flags(WRITE, FAST)
                .key(1, RW, UPDATE)
                .tips("nondeterministic_output")
                .since("5.0.0")
                .syntax("key group consumer min-idle-time id... [IDLE ms:int] [TIME unix-time-milliseconds:time]"
                        + " [RETRYCOUNT count:int] [FORCE] [JUSTID] [LASTID lastid]")
                .summary("Moves the named pending entries to a consumer, if they have been idle long enough.");
        family.add("xautoclaim", -6, ClaimCommands::xautoclaim)
                .flags(WRITE, FAST)
                .key(1, RW, DELETE)
                .tips("nondeterministic_output")
                .since("6.2.0")
                .syntax("key group consumer min-idle-time start [COUNT count:int] [JUSTID]")
                .summary("Scans a pending list, and moves the entries that have been idle long enough to a consumer.");
    }

    private void xclaim(Call call) {
        Arguments args = call.args();
        Group group = Streams.group(streams.consume(args.get(1)), args);
        start(call, "ERR Invalid min-idle-time argument for XCLAIM");
        parseClaimOptions(args, ids.parseWhileValid(args, 5), call.keys().now());
        if (group.lastId().isBefore(lastId)) {
            group.moveTo(lastId, group.entriesRead());
            call.keys().countChanges(1);
            streams.groupEffects().moved(args.get(1), group);
        }
        long consumer = streams.meetConsumer(args.get(1), group, args.get(3));
        PendingList list = group.pending();
        for (int i = 0; i < ids.size(); i++) {
            StreamId wanted = ids.get(i);
            if (!streams.current().contains(wanted)) {
                if (list.remove(wanted)) {
                    streams.groupEffects().dropped(args.get(1), group, wanted);
                }
                continue;
            }
            long pending = list.find(wanted);
            if (pending == NULL && force) {
                pending = list.add(wanted);
                list.countDelivery(pending);
            }
            if (pending != NULL) {
                claimIfIdle(list, pending, consumer);
            }
        }
        if (claimed.size() > 0 && deliveryTime < call.keys().now()) {
            streams.wakeReaders(args.get(1));
        }
        finish(call, group, consumer);
    }

    private void parseClaimOptions(Arguments args, int first, long now) {
        lastId.set(0, 0);
        for (int i = first; i < args.count(); i++) {
            boolean hasValue = i + 1 < args.count();
            if (args.is(i, "FORCE")) {
                force = true;
            } else if (args.is(i, "JUSTID")) {
                justIds = true;
            } else if (args.is(i, "IDLE") && hasValue) {
                deliveryTime = now - anyInteger(args, ++i, "ERR Invalid IDLE option argument for XCLAIM");
            } else if (args.is(i, "TIME") && hasValue) {
                deliveryTime = anyInteger(args, ++i, "ERR Invalid TIME option argument for XCLAIM");
            } else if (args.is(i, "RETRYCOUNT") && hasValue) {
                deliveries = anyInteger(args, ++i, "ERR Invalid RETRYCOUNT option argument for XCLAIM");
            } else if (args.is(i, "LASTID") && hasValue) {
                syntax.exact(args.get(++i), lastId);
            } else {
                throw new CommandException("ERR Unrecognized XCLAIM option '" + args.text(i) + "'");
            }
        }
        if (deliveryTime < 0 || deliveryTime > now) { // The client's clock may be wrong, which is no reason to fail.
            deliveryTime = now;
        }
    }

    private void xautoclaim(Call call) {
        Arguments args = call.args();
        Entry entry = call.keys().read(args.get(1));
        start(call, "ERR Invalid min-idle-time argument for XAUTOCLAIM");
        syntax.start(args.get(5), id);
        long limit = DEFAULT_COUNT;
        for (int i = 6; i < args.count(); i++) {
            if (args.is(i, "COUNT") && i + 1 < args.count()) {
                limit = args.integer(++i, 1, LARGEST_COUNT, "ERR COUNT must be > 0");
            } else if (args.is(i, "JUSTID")) {
                justIds = true;
            } else {
                throw CommandException.syntax();
            }
        }
        Group group = Streams.group(entry == null ? null : streams.write(args.get(1)), args);
        long consumer = streams.meetConsumer(args.get(1), group, args.get(3));
        StreamId next = scan(args.get(1), group, consumer, limit);
        ReplyWriter reply = call.reply();
        reply.array(3);
        writer.id(reply, next);
        finish(call, group, consumer);
        reply.array(ids.size());
        for (int i = 0; i < ids.size(); i++) {
            writer.id(reply, ids.get(i));
        }
    }

    /** Claims from {@code id} on and collects the deleted entries in {@code ids}. Returns where to go on, or zero. */
    private StreamId scan(Slice key, Group group, long consumer, long limit) {
        PendingList list = group.pending();
        ids.clear();
        long position = list.positionFrom(NOBODY, id);
        for (long looks = LOOKS_PER_CLAIM * limit;
                position != NULL && looks > 0 && claimed.size() + ids.size() < limit;
                looks--) {
            long pending = list.pendingAt(position);
            if (streams.current().contains(list.id(pending, id))) {
                claimIfIdle(list, pending, consumer);
                position = list.nextPosition(position);
            } else {
                ids.add(id);
                list.remove(id);
                streams.groupEffects().dropped(key, group, id);
                position = list.positionFrom(NOBODY, id);
            }
        }
        return position == NULL ? id.set(0, 0) : list.id(list.pendingAt(position), id);
    }

    private void start(Call call, String badIdleError) {
        minIdleMillis = anyInteger(call.args(), 4, badIdleError);
        deliveryTime = call.keys().now();
        deliveries = NOT_GIVEN;
        force = false;
        justIds = false;
        claimed.clear();
        call.effects().omitCommand();
    }

    private void claimIfIdle(PendingList list, long pending, long consumer) {
        if (streams.isIdleFor(minIdleMillis, list, pending)) {
            list.assign(pending, consumer, deliveryTime);
            if (deliveries >= 0) {
                list.setDeliveries(pending, deliveries);
            } else if (!justIds) {
                list.countDelivery(pending);
            }
            claimed.accept(pending);
        }
    }

    /** Credits the consumer with what was claimed, and answers with it. */
    private void finish(Call call, Group group, long consumer) {
        if (claimed.size() > 0) {
            group.consumers().setActiveTime(consumer, call.keys().now());
            call.keys().countChanges(claimed.size());
        }
        EntryCursor cursor = streams.current().cursor();
        call.reply().array(claimed.size());
        for (int i = 0; i < claimed.size(); i++) {
            streams.groupEffects().delivered(call.args().get(1), group, claimed.get(i));
            group.pending().id(claimed.get(i), id);
            if (justIds) {
                writer.id(call.reply(), id);
            } else {
                cursor.seek(id);
                writer.entry(call.reply(), cursor);
            }
        }
    }
}
