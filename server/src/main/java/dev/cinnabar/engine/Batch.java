package dev.cinnabar.engine;

import dev.cinnabar.commands.Command;
import dev.cinnabar.commands.CommandTable;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.config.Config;
import dev.cinnabar.config.Settings;
import dev.cinnabar.keyspace.LoadAhead;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.ProtocolException;
import dev.cinnabar.resp.ReplyWriter;
import dev.cinnabar.resp.RequestParser;
import java.util.Arrays;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * About a hundred requests, from any number of connections, that are parsed together, loaded ahead together and then run in
 * order.
 *
 * <p>A request stays in its connection's input until it has run. So if a connection stops short, because it blocks or
 * cannot get a lock, the rest of its share is simply dropped here and parsed again later.
 */
final class Batch {
    private static final int CAPACITY = 128;

    private static final class Request {
        final Arguments args = new Arguments();
        int wireBytes;
        int firstLookup;

        @Nullable
        Command command;
    }

    /** What was left in a connection's input after its share had been parsed. */
    private enum Rest {
        NOTHING_COMPLETE,
        MORE
    }

    private final EventLoop loop;
    private final Workspace workspace;
    private final Config config;
    private final CommandTable commands;
    private final Dispatcher dispatcher;
    private final LoadAhead loadAhead;
    private final ReplyWriter reply;
    private final Muffler muffler;
    private final IntConsumer keyLoader = this::loadKey;

    private final Request[] requests = new Request[CAPACITY];
    private int size;
    private int parsingDatabase;

    // Each connection's share: the requests from the end of the share before it up to its own end.
    private final Connection[] connections = new Connection[CAPACITY];
    private final int[] shareEnds = new int[CAPACITY];
    private final Rest[] rests = new Rest[CAPACITY];
    private int shares;

    private int runningShare;
    private int runningRequest;

    /** A nested batch is for the requests that arrive while the loop is inside a long script. */
    Batch(EventLoop loop, Workspace workspace, boolean nested) {
        this.loop = loop;
        this.workspace = workspace;
        config = workspace.config();
        commands = workspace.server().commands();
        loadAhead = workspace.keys().loadAhead();
        dispatcher = new Dispatcher(workspace, nested);
        reply = workspace.newReplyWriter();
        muffler = new Muffler(dispatcher, workspace.newReplyWriter(), reply);
        Arrays.setAll(requests, _ -> new Request());
    }

    /** Leaves room for a worthwhile share, so that a short pipeline is not cut in two. */
    boolean isFull() {
        return size > CAPACITY * 3 / 4 || loadAhead.size() > LoadAhead.CAPACITY / 2;
    }

    /** Parses as many of the connection's requests as fit. It must not be in the batch already. */
    void add(Connection connection) {
        int first = size;
        Rest rest;
        try {
            rest = parse(connection);
        } catch (ProtocolException e) {
            connection.parser.forgetProgress();
            if (size == first) {
                refuse(connection, e);
                return;
            }
            rest = Rest.MORE; // The requests before it come first, and may lift the limit that it broke.
        } catch (OutOfMemoryError e) {
            requests[size].args.release();
            size = first;
            connection.drop(Excess.REQUEST_HEAP);
            return;
        }
        if (size == first) {
            connection.ranDry();
            return;
        }
        connection.client.traffic().notePipeline(size - first);
        connections[shares] = connection;
        shareEnds[shares] = size;
        rests[shares++] = rest;
    }

    /** Runs and empties the batch, and returns the number of requests that were in it. */
    int run() {
        loadAhead.run();
        dispatcher.readClock();
        for (runningShare = 0; runningShare < shares; runningShare++) {
            runShare(runningShare);
        }
        loadAhead.clear();
        int count = size;
        size = 0;
        shares = 0;
        return count;
    }

    /**
     * Drops all that follows the request that is running, to be parsed again, so that the loop can read and serve in the
     * middle of that request. Returns its connection.
     */
    Connection cutShort() {
        requests[runningRequest].args.detach();
        loadAhead.clear(); // The nested batch uses it too.
        shareEnds[runningShare] = runningRequest + 1;
        rests[runningShare] = Rest.MORE;
        for (int share = runningShare; share < shares; share++) {
            connections[share].parser.forgetProgress();
            loop.serveLater(connections[share]);
        }
        shares = runningShare + 1;
        return connections[runningShare];
    }

    /** Lets go of the buffers and connections of past requests. */
    @SuppressWarnings("NullAway") // Places past the number of shares are never read.
    void release() {
        for (Request request : requests) {
            request.args.release();
        }
        Arrays.fill(connections, null);
    }

    private Rest parse(Connection connection) throws ProtocolException {
        RequestParser parser = connection.parser;
        QueryBuffer input = connection.input;
        long longest = connection.replayer == null ? config.get(Settings.PROTO_MAX_BULK_LEN) : QueryBuffer.MOST_BYTES;
        parser.setLimits(longest, connection.isAuthenticated());
        parsingDatabase = connection.client.database();
        int first = size;
        int to = input.start() + Math.min(input.size(), connection.allowedInputBytes());
        for (int at = input.start(); at < to; size++) {
            if (size == CAPACITY || loadAhead.size() >= LoadAhead.CAPACITY) {
                return Rest.MORE;
            }
            Request request = requests[size];
            int end = parser.parse(input.array(), at, to, request.args);
            if (end == RequestParser.INCOMPLETE) {
                break;
            }
            request.wireBytes = end - at;
            connection.noteRequest(request.wireBytes);
            request.firstLookup = loadAhead.size();
            at = end;
            resolve(request);
        }
        return to < input.end() && size > first ? Rest.MORE : Rest.NOTHING_COMPLETE;
    }

    @SuppressWarnings("ReferenceEquality")
    private void resolve(Request request) {
        Command command = request.args.count() == 0 ? null : commands.find(request.args);
        if (request.command != command) { // Skips the write barrier.
            request.command = command;
        }
        if (command != null) {
            command.forEachKeyIndex(request.args, keyLoader);
        }
    }

    private void loadKey(int index) {
        Request request = requests[size];
        loadAhead.add(parsingDatabase, request.args.get(index));
        if (request.command != null) {
            request.command.describePlace(request.args, loadAhead);
        }
    }

    private void runShare(int share) {
        Connection connection = connections[share];
        reply.switchTo(connection);
        connection.client.noteActivity(workspace.keys().now());
        int next = share == 0 ? 0 : shareEnds[share - 1];
        for (; next < shareEnds[share] && connection.isRunning(); next++) {
            runningRequest = next;
            Request request = requests[next];
            loadAhead.expect(request.firstLookup);
            if (request.args.count() > 0 && !dispatch(connection, request)) {
                connection.setbacks.add();
                break;
            }
            connection.setbacks.clear();
            connection.input.consume(request.wireBytes);
        }
        reply.switchTo(null);
        connection.input.trim();
        if (next < shareEnds[share]) {
            connection.parser.forgetProgress();
        }
        if (connection.setbacks.any()) {
            loop.retryLater(connection);
        } else if (next < shareEnds[share] || rests[share] == Rest.MORE) {
            loop.serveLater(connection);
        } else if (connection.isRunning()) {
            connection.ranDry();
        }
    }

    private boolean dispatch(Connection connection, Request request) {
        if (!connection.client.preferences().isMuted()) {
            return dispatcher.dispatch(connection, request.command, request.args, reply);
        }
        return connection.replayer == null
                ? muffler.dispatch(connection, request.command, request.args)
                : connection.replayer.dispatch(dispatcher, request.command, request.args, request.wireBytes);
    }

    private void refuse(Connection connection, ProtocolException cause) {
        workspace
                .server()
                .log()
                .log(System.Logger.Level.DEBUG, cause.getMessage() + " from " + connection.remoteAddress());
        reply.switchTo(connection);
        reply.error("ERR " + cause.getMessage());
        reply.switchTo(null);
        connection.closeAfterReply();
    }
}
