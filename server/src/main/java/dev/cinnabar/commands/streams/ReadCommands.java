package dev.cinnabar.commands.streams;

import static dev.cinnabar.commands.CommandFlag.BLOCKING;
import static dev.cinnabar.commands.CommandFlag.READONLY;
import static dev.cinnabar.commands.CommandFlag.WRITE;
import static dev.cinnabar.commands.KeyUse.ACCESS;
import static dev.cinnabar.commands.KeyUse.RO;
import static dev.cinnabar.commands.streams.ReadOptions.NOT_GIVEN;

import dev.cinnabar.bytes.Scratch;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Call;
import dev.cinnabar.commands.Category;
import dev.cinnabar.commands.Declarations;
import dev.cinnabar.commands.Family;
import dev.cinnabar.commands.KeySpec;
import dev.cinnabar.commands.Wait;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.keyspace.Type;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.CommandException;
import dev.cinnabar.resp.ReplyWriter;
import dev.cinnabar.structures.stream.Group;
import dev.cinnabar.structures.stream.Stream;
import dev.cinnabar.structures.stream.StreamId;
import org.jspecify.annotations.Nullable;

/** XREAD and XREADGROUP. Each checks all its keys and IDs first, and then reads one stream after another. */
final class ReadCommands {
    /** The reply for a single stream is not held back for its length, so it can be of any size. */
    private static final int NOT_OPENED = -1;

    private final Streams streams;
    private final EntryWriter writer;
    private final GroupReader groupReader;
    private final ReadOptions options = new ReadOptions();
    private final IdSyntax syntax = new IdSyntax();
    private final Scratch idText = new Scratch();
    private final StreamId id = new StreamId();

    /** For each stream, the ID after which to read. XREADGROUP's {@code >} is the greatest ID. */
    private final IdList positions = new IdList();

    private int opened;
    private int answered;

    private ReadCommands(Workspace workspace) {
        streams = new Streams(workspace);
        writer = new EntryWriter();
        groupReader = new GroupReader(workspace.keys(), streams, writer, options);
    }

    static void declare(Declarations all) {
        Family<ReadCommands> family = all.family("stream", ReadCommands::new, Category.STREAM);
        family.add("xread", -4, ReadCommands::xread)
                .flags(READONLY, BLOCKING)
                .keys(keysAfterStreams(1))
                .brief()
                .since("5.0.0")
                .syntax("[COUNT count:int] [BLOCK milliseconds:int] (STREAMS key... id...)")
                .summary("Returns the entries after the given IDs from streams, and can wait for some.");
        family.add("xreadgroup", -7, ReadCommands::xreadgroup)
                .flags(WRITE, BLOCKING)
                .keys(keysAfterStreams(4))
                .brief()
                .since("5.0.0")
                .syntax("(GROUP group consumer) [COUNT count:int] [BLOCK milliseconds:int] [CLAIM min-idle-time:int]"
                        + " [NOACK] (STREAMS key... id...)")
                .summary("Gives a consumer new or idle entries, and can wait for some; or repeats its pending ones.");
    }

    private static KeySpec keysAfterStreams(int from) {
        return new KeySpec(new KeySpec.Keyword("STREAMS", from), new KeySpec.Range(-1, 1, 2), RO, ACCESS);
    }

    private void xread(Call call) {
        Arguments args = call.args();
        start(call, false);
        for (int i = 0; i < options.keyCount; i++) {
            positions.add(position(streams.read(args.get(options.firstKey + i)), args.get(options.idIndex(i))));
        }
        for (int i = 0; i < options.keyCount; i++) {
            Slice key = args.get(options.firstKey + i);
            Stream stream = streams.read(key);
            if (stream != null && stream.cursor().after(positions.get(i))) {
                startAnswer(call.reply(), key);
                writer.entries(call.reply(), stream.cursor(), stream.cursor().countToEnd(options.limit));
            }
        }
        Wait wait = finish(call);
        for (int i = 0; wait != null && i < options.keyCount; i++) {
            if (args.is(options.idIndex(i), "$")) {
                wait.replacing(options.idIndex(i), positions.get(i).text(idText));
            }
        }
    }

    private StreamId position(@Nullable Stream stream, Slice text) {
        if (text.is("$")) {
            return stream == null ? id.set(0, 0) : stream.lastId();
        }
        if (text.is("+")) {
            return stream != null && stream.cursor().last()
                    ? id.set(stream.cursor().id()).decrement()
                    : id.set(0, 0);
        }
        if (text.is(">")) {
            throw new CommandException("ERR The > ID can be specified only when calling XREADGROUP using the GROUP"
                    + " <group> <consumer> option.");
        }
        return syntax.exact(text, id);
    }

    private void xreadgroup(Call call) {
        Arguments args = call.args();
        start(call, true);
        for (int i = 0; i < options.keyCount; i++) {
            group(streams.read(args.get(options.firstKey + i)), args, i);
            positions.add(groupPosition(args.get(options.idIndex(i))));
        }
        groupReader.start();
        call.effects().omitCommand();
        for (int i = 0; i < options.keyCount; i++) {
            Slice key = args.get(options.firstKey + i);
            Group group = group(streams.write(key), args, i);
            long consumer = streams.meetConsumer(key, group, args.get(options.groupIndex + 1));
            if (!positions.get(i).isMax()) {
                startAnswer(call.reply(), key);
                groupReader.repeat(
                        call.reply(), key, group, consumer, positions.get(i).increment());
            } else if (groupReader.gather(group)) {
                startAnswer(call.reply(), key);
                groupReader.deliver(call.reply(), key, group, consumer);
            }
        }
        Wait wait = finish(call);
        if (wait != null) {
            wait.orLoss();
            if (options.claimIdleMillis != NOT_GIVEN) {
                wait.orRetryIn(groupReader.millisUntilClaimable());
            }
        }
    }

    private Group group(@Nullable Stream stream, Arguments args, int streamNumber) {
        Group group = stream == null ? null : stream.groups().find(args.get(options.groupIndex));
        if (group == null) {
            throw new CommandException(Streams.noGroup(args, options.firstKey + streamNumber, options.groupIndex)
                    + " in XREADGROUP with GROUP option");
        }
        return group;
    }

    private StreamId groupPosition(Slice text) {
        if (text.is(">")) {
            return id.set(StreamId.MAX, StreamId.MAX);
        }
        if (text.is("$") || text.is("+")) {
            throw new CommandException("ERR The " + text + " ID is meaningless in the context of XREADGROUP: you want"
                    + " to read the history of this consumer by specifying a proper ID, or use the > ID to get new"
                    + " messages. The " + text + " ID would just return an empty result set.");
        }
        return syntax.exact(text, id);
    }

    private void start(Call call, boolean forGroup) {
        options.parse(call.args(), forGroup, call.keys().now());
        positions.clear();
        opened = NOT_OPENED;
        answered = 0;
    }

    /** The reply is a map from keys to entries, which RESP2 has as an array of pairs. */
    private void startAnswer(ReplyWriter reply, Slice key) {
        if (options.keyCount > 1) {
            opened = answered == 0 ? reply.open() : opened;
        } else if (reply.isResp3()) {
            reply.map(1);
        } else {
            reply.array(1);
        }
        answered++;
        if (!reply.isResp3()) {
            reply.array(2);
        }
        reply.bulk(key);
    }

    /** Ends the reply, or returns what the command now waits for. */
    private @Nullable Wait finish(Call call) {
        ReplyWriter reply = call.reply();
        if (answered == 0 && options.timeoutMillis != NOT_GIVEN && call.mayWait()) {
            Wait wait = new Wait(Type.STREAM, options.firstKey, options.keyCount, options.timeoutMillis);
            call.await(wait);
            return wait;
        }
        if (answered == 0) {
            reply.nilArray();
        } else if (opened != NOT_OPENED && reply.isResp3()) {
            reply.closeMap(opened, answered);
        } else if (opened != NOT_OPENED) {
            reply.closeArray(opened, answered);
        }
        return null;
    }
}
