package dev.cinnabar.engine;

import dev.cinnabar.commands.Command;
import dev.cinnabar.commands.CommandFlag;
import dev.cinnabar.commands.Server;
import dev.cinnabar.commands.Transaction;
import dev.cinnabar.log.Log;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.ReplyWriter;
import dev.cinnabar.stats.Counter;
import io.netty.buffer.Unpooled;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A client in the server's own process. One thread at a time sends a request and receives its whole reply, in RESP3.
 *
 * <p>It is an ordinary {@link Connection} on a {@link Pipe}, with a short cut: the caller borrows the loop's {@link Baton} and
 * dispatches a plain command itself. Whatever cannot end there and then carries on as a socket's request would: a command
 * that blocks, misses a lock or waits for a sync. The caller appends to the log's file, but does no other I/O for the server,
 * which an interrupt would break.
 */
public final class LocalClient {
    private static final Peer PEER = new Peer("in-process:0", "in-process:0", false, true);

    /** No limit on requests can be set lower, so only a longer one needs the parser's checks. */
    private static final int MOST_DIRECT_BYTES = 1 << 19;

    private final EventLoop loop;
    private final Server server;
    private final Log log;
    private final Consumer<LocalClient> whenClosed;
    private final Pipe pipe = new Pipe();
    private final ReplyWriter encoder = new ReplyWriter(_ -> {});

    /** Null until the loop has admitted it. */
    private volatile @Nullable ShortCut shortCut;

    private volatile boolean closed;
    private byte @Nullable [] directReply;

    LocalClient(EventLoop loop, Consumer<LocalClient> whenClosed) {
        this.loop = loop;
        this.whenClosed = whenClosed;
        server = loop.server();
        log = server.writeLog();
        loop.execute(this::admit);
    }

    /** The words may be reused when it returns. */
    public void send(@Nullable Command command, Arguments words) throws InterruptedException {
        ShortCut direct = shortCut;
        if (direct != null && command != null && isPlain(command, words) && direct.tryToRun(command, words)) {
            return;
        }
        encoder.array(words.count());
        for (int index = 0; index < words.count(); index++) {
            encoder.bulk(words.get(index));
        }
        byte[] request = encoder.take();
        loop.execute(() -> pipe.pipeline().fireChannelRead(Unpooled.wrappedBuffer(request)));
    }

    /** Waits for the next piece of output. Returns null once the client is closed. */
    public byte @Nullable [] receive() throws InterruptedException {
        byte[] piece = directReply;
        directReply = null;
        return piece != null ? piece : pipe.take();
    }

    public boolean isOpen() {
        ShortCut direct = shortCut;
        return !closed && (direct == null || !direct.connection.client.hasLeft());
    }

    /** Any thread may call it. */
    @SuppressWarnings("FutureReturnValueIgnored")
    public void close() {
        closed = true;
        ShortCut direct = shortCut;
        if (direct != null) {
            direct.connection.client.leave(); // At once, so that no blocking pop takes an element for it.
        }
        loop.execute(pipe::close);
        pipe.end();
        whenClosed.accept(this);
    }

    /** The others may need the loop's own sockets, or its deep stack. */
    private boolean isPlain(Command command, Arguments words) {
        return (command.has(CommandFlag.FAST) || !command.keySpecs().isEmpty())
                && (!command.isRoaming() || isLocalPublishing(command))
                && !command.has(CommandFlag.ADMIN)
                && !Transaction.isExec(command)
                && words.bytes() <= MOST_DIRECT_BYTES;
    }

    /** It only fills inboxes. In a cluster it also takes a turn of the node, which may write a file. */
    private boolean isLocalPublishing(Command command) {
        return command.has(CommandFlag.PUBSUB) && command.has(CommandFlag.MAY_REPLICATE) && !server.isCluster();
    }

    /** It keeps the rights that the server's own clients have. The loop does not inspect it, so it never times out. */
    @SuppressWarnings("FutureReturnValueIgnored") // On the loop, a pipe registers at once.
    private void admit() {
        loop.register(pipe);
        loop.readClock();
        Connection connection = new Connection(loop, pipe, PEER);
        connection.client.setResp3(true);
        server.clients().add(connection.client, Long.MAX_VALUE);
        pipe.pipeline().addLast(connection);
        shortCut = new ShortCut(connection);
    }

    /** Its connection and dispatcher are the loop's state, to be used with the baton. */
    private final class ShortCut {
        private final Connection connection;
        private final Dispatcher dispatcher = new Dispatcher(loop.workspace(), false);
        private final ReplyWriter reply = loop.workspace().newReplyWriter();

        ShortCut(Connection connection) {
            this.connection = connection;
        }

        /** Returns false if it has done nothing. */
        boolean tryToRun(Command command, Arguments words) throws InterruptedException {
            if (!loop.baton().tryBorrow()) {
                return false;
            }
            boolean done;
            try {
                done = isClear() && run(command, words);
            } catch (CancellationException stopping) {
                return false;
            } catch (RuntimeException | Error fault) {
                server.fail("Stopping, because a call in process failed", fault);
                return false;
            } finally {
                loop.baton().giveBack();
            }
            deliver(reply.take()); // If the heap has no room for this copy, only the caller fails.
            return done;
        }

        private boolean isClear() {
            return connection.isRunning()
                    && !connection.unflushed
                    && !connection.isHeld()
                    && pipe.isEmpty()
                    && !loop.isInsideScript()
                    && !server.store().isCapturing()
                    && !server.lifetime().isOver();
        }

        private boolean run(Command command, Arguments words) {
            long forwarded = forwardedBytes();
            dispatcher.readClock();
            connection.client.noteActivity(loop.workspace().keys().now());
            loop.workspace().counters().increment(Counter.TOTAL_READS_PROCESSED); // Or the server would seem idle.
            boolean done = dispatcher.dispatch(connection, command, words, reply);
            log.file().drain();
            if (loop.hasWork() || forwardedBytes() != forwarded || !isSafe()) {
                loop.wake();
            }
            return done;
        }

        /** Needs no baton: the log's positions are shared by all loops, and the client's moves only with its commands. */
        private void deliver(byte[] bytes) {
            if (bytes.length == 0) {
                return;
            }
            if (isSafe()) {
                directReply = bytes;
            } else {
                loop.execute(() -> connection.accept(bytes, bytes.length));
            }
        }

        private boolean isSafe() {
            return log.durability().allows(log.file().position(), connection.client.filePosition());
        }

        private long forwardedBytes() {
            return log.replicas().position() + log.departures().position();
        }
    }
}
