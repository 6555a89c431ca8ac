package dev.cinnabar.commands.streams;

import static dev.cinnabar.commands.CommandFlag.DENYOOM;
import static dev.cinnabar.commands.CommandFlag.FAST;
import static dev.cinnabar.commands.CommandFlag.WRITE;
import static dev.cinnabar.commands.KeyUse.RW;
import static dev.cinnabar.commands.KeyUse.UPDATE;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Call;
import dev.cinnabar.commands.Category;
import dev.cinnabar.commands.Declarations;
import dev.cinnabar.commands.Family;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.keyspace.Entry;
import dev.cinnabar.keyspace.Type;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.CommandException;
import dev.cinnabar.structures.stream.Producers;
import dev.cinnabar.structures.stream.Stream;
import dev.cinnabar.structures.stream.StreamId;

/** Commands on what a stream remembers for XADD's IDMP and IDMPAUTO. */
final class IdempotenceCommands {
    private static final int NOT_GIVEN = 0;

    private final Streams streams;
    private final IdSyntax ids = new IdSyntax();
    private final StreamId id = new StreamId();

    private IdempotenceCommands(Workspace workspace) {
        streams = new Streams(workspace);
    }

    static void declare(Declarations all) {
        Family<IdempotenceCommands> family = all.family("stream", IdempotenceCommands::new, Category.STREAM);
        family.add("xcfgset", -2, IdempotenceCommands::xcfgset)
                .flags(WRITE, FAST)
                .key(1, RW, UPDATE)
                .since("8.6.0")
                .syntax("key [IDMP-DURATION idmp-duration:int] [IDMP-MAXSIZE idmp-maxsize:int]")
                .summary(
                        "Sets how many idempotent messages a stream remembers, and for how long. A change forgets all.");
        family.add("xidmprecord", 5, IdempotenceCommands::xidmprecord)
                .flags(WRITE, DENYOOM, FAST)
                .key(1, RW, UPDATE)
                .since("8.6.2")
                .syntax("key pid iid stream-id")
                .summary(
                        "Remembers an existing entry as a producer's idempotent message. It is meant for restoring data.");
    }

    private void xcfgset(Call call) {
        Arguments args = call.args();
        Producers producers = streams.open(existing(call)).producers();
        int duration = NOT_GIVEN;
        int maxSize = NOT_GIVEN;
        for (int i = 2; i < args.count(); i += 2) {
            if (args.is(i, "IDMP-DURATION") && i + 1 < args.count()) {
                refuseRepeat(duration, "IDMP-DURATION");
                duration = within(args.integer(i + 1), "IDMP-DURATION", Producers.LONGEST_DURATION_SECONDS, "seconds");
            } else if (args.is(i, "IDMP-MAXSIZE") && i + 1 < args.count()) {
                refuseRepeat(maxSize, "IDMP-MAXSIZE");
                maxSize = within(args.integer(i + 1), "IDMP-MAXSIZE", Producers.LARGEST_MAX_SIZE, "entries");
            } else {
                throw CommandException.syntax();
            }
        }
        if (duration == NOT_GIVEN && maxSize == NOT_GIVEN) {
            throw new CommandException("ERR At least one parameter must be specified");
        }
        producers.configure(
                duration == NOT_GIVEN ? producers.durationSeconds() : duration,
                maxSize == NOT_GIVEN ? producers.maxSize() : maxSize);
        call.keys().countChanges(1);
        call.reply().ok();
    }

    private static void refuseRepeat(int earlier, String option) {
        if (earlier != NOT_GIVEN) {
            throw new CommandException("ERR " + option + " specified multiple times");
        }
    }

    private static int within(long value, String option, int most, String unit) {
        if (value < 1 || value > most) {
            throw new CommandException("ERR " + option + " must be between 1 and " + most + " " + unit);
        }
        return (int) value;
    }

    private void xidmprecord(Call call) {
        Slice producer = call.args().get(2);
        Slice message = call.args().get(3);
        ids.exact(call.args().get(4), id);
        if (producer.isEmpty() || message.isEmpty()) {
            throw new CommandException(
                    "ERR " + (producer.isEmpty() ? "producer" : "idempotent") + " ID must be non-empty");
        }
        Entry entry = existing(call);
        Stream stream = streams.open(entry);
        if (!stream.contains(id)) {
            throw new CommandException("ERR No such message in stream");
        }
        StreamId known = stream.producers().find(producer, message);
        if (known == null) {
            stream.producers().record(producer, message, id, call.keys().now());
            entry.notePartDeadline(stream.producers().nextDeadline());
            call.keys().countChanges(1);
        } else if (!known.equals(id)) {
            throw new CommandException("ERR IID already exists for this producer with a different stream ID");
        }
        call.reply().ok();
    }

    private static Entry existing(Call call) {
        Entry entry = call.keys().write(call.args().get(1), Type.STREAM);
        if (entry == null) {
            throw Streams.noSuchKey();
        }
        return entry;
    }
}
